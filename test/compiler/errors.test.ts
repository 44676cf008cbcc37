import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { folderWith, refusal } from "../support/scoring.js";

const RECIPES = {
  syntax: String.raw`
rewrd a = 1
reward b = 1 +
reward c = 0 < pi < 4
let d = (1 + 2
input total: episode number
input e: epsode number
let f = 1 + if true then 1 else 0
let g = "\frac" == "\d"
let h = true && false
let i = if true then 1
let j = 1e999
let k = "open
test "escapes" { a = {"t": "\boxed{1}"} }
reward uses_broken = d + e + f + terms.b`,

  names: `
use math
use maths
let a = correct + math.corect + maths.anything
let b = episode.step + math + grpo
let a = 2
let mean = 3
reward r = mean(a per group) + b(1)
reward s = r + terms.t
metric m = sum(terms.r per episode) + lenght
fn f(x, x) = 1
fn g(x) = x + y
fn h(x) = i(x)
fn i(x) = h(x)
let c = d
let d = c`,

  types: `
input n: episode number
input t: episode text in [0, 1]
input u: episode text
input o: episode number?
input l: token logits
input words_: episode list
reward a = if n then u else 1
reward b = u < "a" or words_ == words_
reward c = o + l
reward d = grpo(u)
reward e = count(n per group) + first(l per episode)
reward f = matches(u, "(a") + matches(u, lower("A")) + repetition(u, 1.5)
metric g = u
primitive h: good = u
assume n`,

  levels: `
input s: step number
input k: token number
input e: episode number in [0, 1]
input l: episode list
reward a = mean(s per step) + rank(e per episode)
reward b = each_step(k) + discounted(s, s) + previous(s, k) + running_sum(e)
reward c = sum(mean(s per episode) for x in l) + rank(1 for x in l)
reward d = max(s) + sum(s, k per episode)
goal = e + 1
keep = k > 0
forecast(e) = k`,

  verdicts: `
input hindsight: step number
input k: token number
reward r = hindsight
advantage(hindsight) = k
advantage(hindsight) = 1
advantage(hindsite) = 1
advantage(assessment) = "high"`,

  "unread-verdicts": `
input assessment: step text
input hindsight: episode number
reward r = hindsight
advantage(assessment) = 1
advantage(hindsight) = 1`,

  calls: `
param low = 3
param w = 1 in [2, 1]
fn f(a, b = 1) where a <= b = a + b
reward a = f() + f(1, 2, 3) + f(b = 1, 2) + f(1, a = 1) + f(1, c = 2)
reward b = f(low) + cosine_decay(80, 40) + abs(1, 2)
forecast(0.5) = 1`,

  graders: `
use agent
input success: episode number
input s: step text
input a: episode number? from judge(s)
input b: episode number? from judge(1)
input c: episode number? from judge(default(b, 0))
input d: token logits from model()
reward r = 1`,
};

test.each(Object.entries(RECIPES))("reports all errors of %s in one run", async (name, text) => {
  const source = text.trimStart();
  const { message } = await refusal(compile(source, { path: `${name}.reward` }));
  await expect(`${source}\n\n${"=".repeat(40)}\n\n${message}\n`).toMatchFileSnapshot(
    `__snapshots__/errors/${name}.txt`,
  );
});

test("an error in a module names the module's file", async () => {
  const folder = folderWith({ "lib/base.reward": "\nlet x = nothing" });
  const path = join(folder, "a.reward");
  const { diagnostics } = await refusal(
    compile('use "./lib/base.reward" as base reward r = base.x', { path }),
  );
  expect(diagnostics).toMatchObject([
    { file: join(folder, "lib/base.reward"), line: 2, column: 9 },
  ]);
});

test("files that use each other are refused", async () => {
  const source = 'use "./b.reward" as b reward r = 1';
  const folder = folderWith({ "a.reward": source, "b.reward": 'use "./a.reward" as a' });
  const { diagnostics } = await refusal(compile(source, { path: join(folder, "a.reward") }));
  expect(diagnostics).toMatchObject([{ rule: "cycle" }]);
});

test("a module cannot be scored", async () => {
  expect((await refusal(compile("let a = 1"))).message).toContain("no `reward`");
});

test("control codes in a recipe stay text in its errors", async () => {
  const { message } = await refusal(compile('reward r = "\u001b[2J" + 1'));
  expect(message).toContain("\\u001b[2J");
  expect(message).not.toContain("\u001b");
});
