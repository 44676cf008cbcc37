import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { format, formatWithCursor } from "prettier";
import { expect, test } from "vitest";
import plugin from "../../src/api/prettier.js";
import { node } from "../support/command.js";
import { folderWith } from "../support/scoring.js";

const OPTIONS = { filepath: "a.reward", plugins: [plugin] };

test("prettier's width, indent and line ending apply", async () => {
  const options = { ...OPTIONS, printWidth: 16, tabWidth: 4, endOfLine: "crlf" } as const;
  expect(await format("let x=first+second+third # c", options)).toBe(
    "let x =\r\n    first\r\n    + second\r\n    + third # c\r\n",
  );
});

test("an editor's cursor stays with its token", async () => {
  const { formatted, cursorOffset } = await formatWithCursor("let x=a+name", {
    ...OPTIONS,
    cursorOffset: 10,
  });
  expect(formatted.slice(cursorOffset)).toBe("me\n");
});

test("a syntax error has its place", async () => {
  await expect(format("let x = 1\nlet y = )", OPTIONS)).rejects.toMatchObject({
    name: "SyntaxError",
    loc: { start: { line: 2, column: 9 } },
  });
});

test("blocks in Markdown are formatted, unless they do not parse", async () => {
  const page = (first: string, second: string) =>
    ["```reward", first, "```", "", "- An item.", "", "  ```reward", second, "  ```", ""]
      .concat("```reward", "let  x = )", "```", "")
      .join("\n");
  const source = page("# a\nlet x=1 # b", "  let y=if a then 1 else if b then 2 else 3");
  expect(await format(source, { ...OPTIONS, filepath: "a.md" })).toBe(
    page("# a\nlet x = 1 # b", "  let y =\n    if a then 1\n    else if b then 2\n    else 3"),
  );
});

test("a user's own prettier finds the plugin as rewardc/prettier", () => {
  const cwd = folderWith({
    ".prettierrc": '{"plugins": ["rewardc/prettier"]}',
    "a.reward": "goal=x",
  });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules", "rewardc"), "junction");
  const prettier = resolve("node_modules/prettier/bin/prettier.cjs");
  expect(node([prettier, "--write", "."], { cwd })).toMatchObject({ status: 0, stderr: "" });
  expect(readFileSync(join(cwd, "a.reward"), "utf8")).toBe("goal = x\n");
});
