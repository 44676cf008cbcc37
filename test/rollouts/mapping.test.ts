import { describe, expect, test } from "vitest";
import { refusal } from "../support/scoring.js";
import { csv, jsonl, parquet, scoreFiles } from "./reading.js";

const scoreLines = (source: string, records: object[], map = {}) =>
  scoreFiles(source, { "a.jsonl": jsonl(records) }, { map });

describe("a path", () => {
  const RECORD = {
    a: { b: 2 },
    all: [3, 4, 5],
    turns: [{ b: 6 }, { b: 7 }],
    text: '{"b": 8}',
    "c.d": 9,
  };

  test.each([
    ["a.b", 2],
    ["all[0]", 3],
    ["all[-1]", 5],
    ["turns[1].b", 7],
    ["turns[*].b", 13],
    ["text.b", 8],
    ["c.d", 9],
    ["a.b>=2", 1],
    ["a.b > 2", 0],
    ["all[*]!=4", 2],
  ])("%s gives %d", async (path, total) => {
    const source = "input x: step number reward r = x";
    const table = csv([RECORD], {
      cell: (value) => (typeof value === "object" ? JSON.stringify(value) : String(value)),
    });
    for (const files of [{ "a.jsonl": jsonl([RECORD]) }, { "a.csv": table }]) {
      expect((await scoreFiles(source, files, { map: { x: path } })).totals).toEqual([total]);
    }
  });

  test("reads the record as it came, so two fields can swap", async () => {
    const source = "input a: episode number input b: episode number reward r = a - b";
    expect((await scoreLines(source, [{ a: 1, b: 3 }], { a: "b", b: "a" })).totals).toEqual([2]);
  });

  test("starts at the step for a step's input, and at the token for a token's", async () => {
    const source = "input s: step number input t: token number reward r = s reward u = t";
    const turns = [
      { info: { gain: 1 }, pieces: [{ p: 10 }, { p: 20 }] },
      { info: { gain: 2 }, pieces: [{ p: 30 }] },
    ];
    const map = { steps: "turns", tokens: "pieces", s: "info.gain", t: "p" };
    expect((await scoreLines(source, [{ turns }], map)).rows[0].step_total).toEqual([31, 32]);
  });

  test("gives the group and the training step", async () => {
    const records = [1, 2, 2].map((at) => ({ id: at, meta: { task: "t", at } }));
    const { rows } = await scoreLines("reward r = train.step metric size = group.size", records, {
      group: "meta.task",
      train_step: "meta.at",
    });
    expect(rows.map(({ group, total, metrics }) => [group, total, metrics.size])).toEqual([
      ["t", 1, 1],
      ["t", 2, 2],
      ["t", 2, 2],
    ]);
  });
});

test.each([
  [{}, ["a.jsonl:1: `success` is missing", "`reward`", "`sucess`", "--map success=sucess"]],
  [{ success: "rewrd" }, ["a.jsonl:1: there is no `rewrd` for `success`", "`reward`"]],
  [{ succes: "reward" }, ["no input `succes`", "did you mean `success`?"]],
  [{ success: "reward..a" }, ["is not a path"]],
  [{ success: "reward" }, ["a.jsonl:1: `success` is 0.5"]],
  [{ success: "reward>0", judge: "jugde" }, ["no episode has `jugde` for `judge`"]],
])("%j is refused", async (map, words) => {
  const source =
    "input success: episode bool input judge: episode number? reward r = success + default(judge, 0)";
  const { message } = await refusal(scoreLines(source, [{ reward: 0.5, sucess: 1 }], map));
  for (const word of words) expect(message).toContain(word);
});

test("where `observation` is the feedback, a step saw the one before it", async () => {
  const source =
    "use agent metric saw = chars(agent.observation) reward got = chars(agent.feedback)";
  const record = { start: "a", steps: [{ observation: "bb" }, { observation: "ccc" }] };
  const [row] = (await scoreLines(source, [record], { feedback: "observation", prompt: "start" }))
    .rows;
  expect([row.metrics.saw, row.step_total]).toEqual([
    [1, 2],
    [2, 3],
  ]);
});

describe("a known format", () => {
  const CORRECT = "use math reward correct = math.correct metric at = train.step";

  test("verl's dump, whose defaults a mapping overrides", async () => {
    const dump = ["\\boxed{4}", "\\boxed{5}"].map((output) => ({
      input: "2+2?",
      output,
      gts: "4",
      other: "5",
      score: 0,
      step: 3,
    }));
    const { rows, notes } = await scoreLines(CORRECT, dump);
    expect(rows.map(({ group, total, metrics }) => [group, total, metrics.at])).toEqual([
      ["prompt 0", 1, 2],
      ["prompt 0", 0, 2],
    ]);
    expect(notes).toEqual([
      "guessed a verl dump (completion=output, prompt=input, answer=gts) and verl's training, since there is no `reward` column (train_step is step - 1)",
    ]);
    expect((await scoreLines(CORRECT, dump, { answer: "other" })).totals).toEqual([0, 1]);
    expect((await refusal(scoreLines(CORRECT, dump, { answer: "" }))).message).toContain(
      "`answer` is missing",
    );
  });

  test("TRL's completions, where a prompt is a new group at each step", async () => {
    const log = [2n, 2n, 3n].map((step) => ({ step, group: "a", prompt: "p", completion: "c" }));
    const { rows } = await scoreFiles("reward r = train.step * group.size", {
      "a.parquet": parquet(log),
    });
    expect(rows.map(({ total }) => total)).toEqual([2, 2, 2]);
  });

  test("tau-bench, also as a table that pandas wrote", async () => {
    const traj = [
      { role: "user", content: "Hi" },
      { role: "assistant", content: "It's me" },
    ];
    const source = "use agent reward r = agent.success reward said = 10 * chars(agent.action)";
    const files = {
      "a.json": JSON.stringify([1, 0.5].map((reward) => ({ task_id: 0, reward, traj }))),
      "b.csv": `task_id,reward,traj\n1,1.0,"[{'role': 'assistant', 'content': ""It's"", 'tool_calls': None}]"\n`,
    };
    expect((await scoreFiles(source, files)).totals).toEqual([71, 70, 41]);
  });

  test("flat log-probabilities", async () => {
    const source = "input logprobs: token number reward r = logprobs metric n = episode.tokens";
    const [row] = (await scoreLines(source, [{ logprobs: [-1, -2, -0.5] }])).rows;
    expect([row.total, row.metrics.n]).toEqual([-3.5, 3]);
  });
});

describe("OpenAI's responses", () => {
  const SOURCE = `
    input completion: episode text
    input logprob: token number
    input logits: token logits?
    reward likely = logprob
    metric length = chars(completion)
    metric ranked = count(present(logits) per episode)`;
  const token = (logprob: number, ...top: number[]) => ({
    token: "t",
    logprob,
    top_logprobs: top.map((value) => ({ token: "u", logprob: value })),
  });
  const shown = ({ rows }) =>
    rows.map(({ group, total, metrics }) => [group, total, metrics.length, metrics.ranked]);
  const chunk = (id: string, content: string, tokens: object[], finish_reason = null) => ({
    id,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta: { content }, logprobs: { content: tokens }, finish_reason }],
  });

  test("each choice is an episode, and empty `top_logprobs` are missing", async () => {
    const choices = [[token(-1, -1, -2), token(-2)], [token(-4)]].map((content, index) => ({
      index,
      message: { role: "assistant", content: "ab".slice(index) },
      logprobs: { content },
    }));
    expect(shown(await scoreLines(SOURCE, [{ id: "x", choices }]))).toEqual([
      ["response 0", -3, 2, 1],
      ["response 0", -4, 1, 0],
    ]);
  });

  test("streams are joined, even where they interleave", async () => {
    const chunks = [
      chunk("x", "a", [token(-1)]),
      chunk("y", "b", [token(-2)]),
      chunk("x", "cd", [token(-4, -4)], "stop"),
      chunk("y", "", [], "stop"),
    ];
    expect(shown(await scoreLines(SOURCE, chunks))).toEqual([
      ["response 0", -5, 3, 1],
      ["response 1", -2, 1, 0],
    ]);
    const { message } = await refusal(scoreLines(SOURCE, chunks.slice(0, 3)));
    expect(message).toContain("a.jsonl:2: this response has no `finish_reason`");
  });
});
