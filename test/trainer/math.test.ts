/** Math problems as an environment, and how parts are named. */

import { join } from "node:path";
import { expect, test } from "vitest";
import { parsePluginSpec, storedNameOf } from "../../src/experiment/plugin-spec.js";
import { Plugins } from "../../src/trainer/plugins.js";
import { folderWith } from "../support/scoring.js";

function problems(rows: object[]) {
  const folder = folderWith({ "a.jsonl": rows.map((row) => JSON.stringify(row)).join("\n") });
  return new Plugins().environment(`math:${join(folder, "a.jsonl")}`, 0);
}

test.each([
  { question: "Half of 1?", answer: "1 / 2 = 0.5\n#### 0.5" },
  { problem: "Half of 1?", solution: "It is $\\boxed{\\frac12}$." },
  { problem: "Half of 1?", solution: "Halve it.", answer: 0.5 },
])("%j is a problem", async (row) => {
  const environment = await problems([row]);
  const game = await environment.reset(environment.splits.train[0], 0);
  expect(game.instruction).toMatch(/^Half of 1\?\n.*boxed/);
  expect(await game.step("\\boxed{2/4}")).toMatchObject({ done: true, success: true, score: 1 });
  expect(await game.step("0.5, no: \\boxed{2}")).toMatchObject({ done: true, success: false });
});

test("problems are dealt alike in any order, unless they name their split", async () => {
  const rows = Array.from({ length: 30 }, (_, at) => ({ question: `${at} + 1?`, answer: at + 1 }));
  const { splits } = await problems(rows);
  expect(Object.values(splits).map(({ length }) => length)).toEqual([24, 3, 3]);
  expect((await problems(rows.toReversed())).splits).toEqual(splits);
  const named = await problems(rows.map((row, at) => ({ ...row, split: at ? "train" : "hard" })));
  expect(named.splits.hard).toEqual([{ question: "0 + 1?", answer: "1" }]);
});

test.each([
  [[], /holds no problem/],
  [[{ question: "a", answer: 1 }, { question: "b" }], /a.jsonl:2: .*`answer` or `solution`/],
  [
    [
      { question: "a", answer: 1 },
      { question: "b", answer: 1, split: "test" },
    ],
    /:2: either every/,
  ],
])("%j is refused", (rows, message) => expect(problems(rows)).rejects.toThrow(message));

test("a name has a kind, and perhaps options", () => {
  expect(parsePluginSpec("hf:org/a,b,rank=4,free=true,params=x=1+y=2")).toEqual({
    kind: "hf",
    name: "org/a,b",
    options: { rank: 4, free: true, params: "x=1+y=2" },
  });
  const names = [
    "hf:org/a,batch=9,rank=4",
    "../my/world.py,level=2",
    "./my/world.js",
    "math:d/a.py",
  ];
  expect(names.map(storedNameOf)).toEqual([
    "hf:org/a,rank=4",
    "world.py,level=2",
    "world.js",
    "math:d/a.py",
  ]);
});

test.each([
  ["hf", /name the model/],
  ["hf:a,rnak=2", /did you mean `rank`/],
  ["hf:a,rank=0", /whole number from 1/],
  ["hf:a,free=yes", /should be a boolean/],
  ["embedded,rank=2", /no option `rank`/],
])("the policy %s is refused before Python starts", (name, message) =>
  expect(new Plugins().policy(name, 0)).rejects.toThrow(message),
);
