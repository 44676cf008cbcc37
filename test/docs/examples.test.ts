/**
 * Runs the examples of the README and the manual. A page's blocks run in order, in one folder:
 *
 * - with `file=NAME`, a block is saved there;
 * - `reward` compiles, unless it is marked `refused`. Two `jsonl` blocks after it are rollouts, and
 *   part of their rows;
 * - `console` is a command and all that it prints;
 * - `js` is a program, and the `text` block after it what it prints.
 */

import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "../../src/parser/parse.js";
import { jsonLines, node, rewardc } from "../support/command.js";
import { BACKENDS, expectClose, folderWith, score } from "../support/scoring.js";

const PAGES = ["README.md", ...readdirSync("docs").map((page) => `docs/${page}`)];

function blocksOf(page: string) {
  const fenced = readFileSync(page, "utf8").matchAll(/^(`{3,})(\w*)(.*)\n([^]*?)^\1$/gm);
  return [...fenced].map(([, , language, marks, text]) => ({
    language,
    marks,
    text,
    file: /file=(\S+)/.exec(marks)?.[1],
  }));
}

function workFolder(): string {
  const folder = folderWith();
  for (const name of ["recipes", "examples"]) cpSync(name, join(folder, name), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules", "rewardc"), "junction");
  return folder;
}

async function runRecipe(text: string, cwd: string, [rollouts, expected]: string[]) {
  for (const backend of BACKENDS) {
    const rows = await score(text, rollouts ? jsonLines(rollouts) : [], {
      backend,
      path: join(cwd, "example.reward"),
    });
    if (!rollouts) continue;
    const parts = jsonLines(expected);
    const shown = rows.map((row, at) =>
      Object.fromEntries(Object.keys(parts[at]).map((key) => [key, row[key]])),
    );
    expectClose(shown, parts);
  }
}

describe.each(PAGES)("%s", (page) => {
  test("its examples do what it says", async () => {
    const cwd = workFolder();
    const blocks = blocksOf(page);
    for (let block; (block = blocks.shift());) {
      const { language, marks, text, file } = block;
      if (file) writeFileSync(join(cwd, file), text);

      if (language === "reward" && !marks.includes("refused")) {
        const data = blocks[0]?.language === "jsonl" ? blocks.splice(0, 2) : [];
        await runRecipe(
          text,
          cwd,
          data.map((found) => found.text),
        );
      } else if (language === "console") {
        const [, command, printed] = /^\$ npx rewardc (.*)\n([^]*)$/.exec(text)!;
        const { stdout, stderr } = rewardc(command.split(" "), { cwd });
        expect(stdout + stderr).toBe(printed);
      } else if (language === "js" && !file) {
        const { stdout, stderr } = node(["--input-type=module"], { cwd, input: text });
        expect(stdout + stderr).toBe(blocks.shift()!.text);
      } else if (!file) {
        // All that is left is the npm scripts, which CI calls.
        expect(text).toMatch(/^(?:(?:\w+=\S+ )?npm .*\n)+$/);
      }
    }
  });

  test("its links lead somewhere", () => {
    const links = [
      ...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([\w./-]+)(?:#[\w-]+)?\)/g),
    ];
    expect(
      links.map(([, link]) => link).filter((link) => !existsSync(join(dirname(page), link))),
    ).toEqual([]);
  });
});

function rowsOf(heading: string): string[][] {
  const [table] = new RegExp(`^\\| ${heading} .*\\n(?:\\|.*\\n)+`, "m").exec(
    readFileSync("docs/language.md", "utf8"),
  )!;
  return table
    .trim()
    .split("\n")
    .slice(2)
    .map((row) =>
      row
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim().slice(1, -1)),
    );
}

test.each(rowsOf("Example"))("%s is %s", async (expression, value) => {
  const [row] = await score(`reward holds = (${expression}) == (${value})`, [{}]);
  expect(row.total).toBe(1);
});

test.each(rowsOf("Declaration").map(([text]) => text))("%s parses", (text) => {
  const filled = text.replace("{ … }", "{}").replace("…", "1");
  expect(parse({ path: "example.reward", text: filled }).diagnostics).toEqual([]);
});
