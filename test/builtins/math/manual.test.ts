import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { finalAnswer, mathEqual, toNumber } from "../../../src/builtins/math/index.js";

const manual = readFileSync("docs/reference/answers.md", "utf8");

/** The rows of the manual's table whose last column has this heading. */
function examples(heading: string): string[][] {
  const tables = manual
    .split("\n\n")
    .filter((block) => block.startsWith("|"))
    .map((block) => block.trim().split("\n").map(cells));
  const table = tables.find(([headings]) => headings!.at(-1) === heading);
  if (table === undefined) throw new Error(`docs/reference/answers.md has no column "${heading}".`);
  return table.slice(2);
}

function cells(row: string): string[] {
  const texts = row.split("|").slice(1, -1);
  return texts.map((text) => text.trim().replace(/^`(.*)`$/, "$1"));
}

test.each(examples("Final answer"))("final_answer of %s", (text, answer) => {
  expect(finalAnswer(text)).toBe(answer);
});

test.each(examples("Equal"))("%s", (_, reply, reference, verdict) => {
  expect(mathEqual(reply, reference)).toBe(verdict === "yes");
});

test.each(examples("Number"))("to_number of %s", (text, number) => {
  expect(toNumber(text)).toBe(parseFloat(number));
});
