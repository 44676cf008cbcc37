import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { declarationsOf, MODULES, RECIPES } from "./shipped.js";

const page = readFileSync("docs/reference/recipes.md", "utf8");

/** The table rows under a heading, each with the name that its first cell starts with. */
function rowsUnder(heading: string): Map<string, string> {
  const section = page.split(/^## /m).find((part) => part.startsWith(`${heading}\n`))!;
  return new Map([...section.matchAll(/^\| `(\w+).*$/gm)].map(([row, name]) => [name, row]));
}

const namesOf = (module: string) =>
  declarationsOf(`primitives/${module}.reward`).flatMap((declaration) =>
    "name" in declaration && declaration.kind !== "use" ? [declaration.name!.value] : [],
  );

const sorted = (names: Iterable<string>) => [...names].sort();
const modules = MODULES.filter((name) => name !== "core");

test("lists the recipes", () => {
  const variants = [...rowsUnder("Hazards").keys()].filter((name) => name.endsWith("_guarded"));
  expect(sorted([...rowsUnder("Recipes").keys(), ...variants])).toEqual(sorted(RECIPES));
});

test("lists the modules", () => {
  expect(sorted(rowsUnder("Modules").keys())).toEqual(sorted(modules));
});

test.each(modules)("lists the names of %s", (module) => {
  const [, ...listed] = rowsUnder("Modules")
    .get(module)!
    .matchAll(/`(\w+)`/g);
  expect(sorted(listed.map(([, name]) => name))).toEqual(sorted(namesOf(module)));
});

test("lists core's functions", () => {
  expect(sorted(rowsUnder("Core functions").keys())).toEqual(sorted(namesOf("core")));
});
