import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compile, readRollouts } from "../../src/api/index.js";
import { expectSameExpansions, READS_EVERYTHING } from "../python/expanding.js";
import { dataPath, readDataLines } from "./published.js";

const verifiers = (run: string) => `verifiers-vf-eval/${run}/results.jsonl`;
const MATH = verifiers("math-python--gpt-4.1-mini--578769a7");
const TOOLS = verifiers("tool-test--gpt-4.1-mini--5cde0948");
const WORDLE = verifiers("wordle--gpt-4.1-mini--816ec3b0");

const tauBench = () =>
  JSON.parse(readFileSync(dataPath("tau-bench-airline/gpt-4o-airline.json"), "utf8"));

async function scoreFile(recipe: string, name: string) {
  const scores = await (await compile(recipe)).score(readRollouts(dataPath(name)));
  return { rows: scores.rows(), published: readDataLines<Record<string, unknown>>(name) };
}

test("tau-bench has a step for each turn, and four trials of each task", async () => {
  const recipe = await compile(`
    use agent
    input tool_calls: step number
    reward calls = tool_calls
    reward turns = episode.steps
    metric trials = group.size
    metric opens = contains(first(agent.observation per episode), "# Airline Agent Policy")
    metric chained = all(agent.observation == previous(agent.feedback, "") per episode where step.index > 0)`);
  const rows = (await recipe.score(tauBench())).rows();
  const sumOf = (term: string) => rows.reduce((sum, { terms }) => sum + terms[term], 0);
  expect([rows.length, sumOf("turns"), sumOf("calls")]).toEqual([200, 2454, 1164]);
  for (const { metrics } of rows) {
    expect(metrics).toEqual({ trials: 4, opens: true, chained: true });
  }
});

test("counts the calls that verifiers counted", async () => {
  const recipe = "input tool_calls: step number\nreward calls = tool_calls";
  const { rows, published } = await scoreFile(recipe, MATH);
  expect(rows.map(({ total }) => total)).toEqual(published.map((row) => row.total_tool_calls));
});

test("a run that saved empty completions has no steps", async () => {
  const { rows } = await scoreFile("reward steps = episode.steps", TOOLS);
  expect(rows.map(({ total }) => total)).toEqual(Array(15).fill(0));
});

test("grades the solutions that use Python as verifiers did", async () => {
  const { rows, published } = await scoreFile("use math\nreward correct = math.correct", MATH);
  expect(rows.map(({ total }) => total)).toEqual(
    published.map((row) => row.correct_answer_reward_func),
  );
});

test("tells Wordle's five tasks apart by their answers, since they share a prompt", async () => {
  const recipe = await compile(`
    input reply: episode text
    input answer: episode text
    reward solved = contains(lower(extract(reply, r"<guess>(.*?)</guess>")), answer)`);
  const published = readDataLines<Record<string, unknown>>(WORDLE);
  const rows = (await recipe.score(published.map((row) => ({ ...row, example_id: null })))).rows();
  expect(rows.map(({ group, total }) => [group, total])).toEqual(
    published.map((row) => [`prompt ${row.example_id}`, row.check_answer_reward_func]),
  );
});

test("Python reads every trajectory as Node does", () => {
  const rollouts = [...tauBench(), ...[MATH, TOOLS, WORDLE].flatMap(readDataLines)];
  const expanded = expectSameExpansions([{ recipe: READS_EVERYTHING, rollouts }]);
  expect(expanded.filter(({ action }) => Array.isArray(action))).toHaveLength(245);
});
