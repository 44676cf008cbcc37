/** A log is scored on what the policy wrote, at the step that sampled it. */

import { describe, expect, test } from "vitest";
import { refusal } from "../support/scoring.js";
import { csv, jsonl, parquet, scoreFiles } from "./reading.js";

const totals = async (source: string, records: object[], map = {}) =>
  (await scoreFiles(source, { "a.jsonl": jsonl(records) }, { map })).totals;
const completionIs = (text: string) =>
  `input completion: episode text reward r = completion == ${JSON.stringify(text)}`;

describe("the columns of our TRL adapters", () => {
  const row = (step: number, fields: object) => ({ step, prompt: "p", completion: "c", ...fields });

  test("give the step of an evaluation and of a reused batch, which is no larger group", async () => {
    const log = [5, 5, 6, 6, 4].map((step) => row(step, { "solve/train_step": 4 }));
    const source = "reward r = 10 * train.step + group.size";
    for (const files of [{ "a.csv": csv(log) }, { "a.parquet": parquet(log) }]) {
      expect((await scoreFiles(source, files)).totals).toEqual([42, 42, 42, 42, 41]);
    }
    expect(await totals("reward r = train.step", log, { train_step: "step" })).toEqual([
      5, 5, 6, 6, 4,
    ]);
  });

  test("give the judged text, while the parsed messages give the steps", async () => {
    const completion = [{ role: "assistant", content: "", tool_calls: [{ name: "add" }] }];
    const log = [
      row(1, { completion, "solve/completion": "raw", "solve/metrics/completion": 1 }),
      row(1, { completion: [{ role: "assistant", content: "raw" }], "solve/completion": null }),
    ];
    const source = `${completionIs("raw")} input tool_calls: step number reward c = 10 * tool_calls`;
    expect(await totals(source, log)).toEqual([11, 1]);
    expect(await totals(source, log, { completion: "completion" })).toEqual([10, 1]);
  });
});

describe("in a dump of verl's tool loop", () => {
  const CALL = '<tool_call>{"name": "add"}</tool_call>';
  const RESULT = "\nuser\n<tool_response>\n\\boxed{7}\n</tool_response>\nassistant\n";
  const SOURCE = `use math use agent
    reward correct = math.correct reward fed = 10 * contains(agent.feedback, "7")`;
  const row = (output: string, fields = {}) => ({ input: "p", output, gts: "7", ...fields });

  test("a tool's result is feedback, and no part of the reply", async () => {
    const outputs = [`${CALL}${RESULT}No idea`, `${CALL}${RESULT}${CALL}${RESULT}\\boxed{7}`];
    const dump = [...outputs, CALL + RESULT.slice(0, 33)].map((output) => row(output));
    expect(await totals(SOURCE, dump)).toEqual([10, 21, 10]);
    expect((await scoreFiles(SOURCE, { "a.csv": csv(dump) })).totals).toEqual([10, 21, 10]);
  });

  test("a result without a call, or in a single turn, is the policy's own text", async () => {
    for (const record of [row(`So${RESULT}`), row(CALL + RESULT, { num_turns: 2 })]) {
      expect(await totals(completionIs(record.output), [record])).toEqual([1]);
    }
  });
});

describe("a response of OpenAI's API", () => {
  const whole = (message: object) => [
    { choices: [{ message: { role: "assistant", ...message } }] },
  ];
  const streamed = (deltas: object[]) =>
    [...deltas, {}].map((delta, at) => ({
      id: "x",
      choices: [
        {
          index: 0,
          delta: { role: "assistant", ...delta },
          finish_reason: at === deltas.length ? "stop" : null,
        },
      ],
    }));
  const detail = (text: string) => [{ type: "reasoning.text", text }];
  const part = (thinking: string) => [{ type: "thinking", thinking }];

  test.each(
    [
      whole({ thinking: "ab", content: "c" }),
      whole({ reasoning_details: detail("ab"), content: [{ type: "text", text: "c" }] }),
      whole({ reasoning_content: null, reasoning: "ab", content: null, refusal: "c" }),
      streamed([{ thinking: "a" }, { thinking: "b" }, { content: "c" }]),
      streamed([
        { reasoning_details: detail("a") },
        { reasoning_details: detail("b"), refusal: "c" },
      ]),
      streamed([{ content: part("a") }, { content: part("b") }, { content: "c" }]),
    ].map((records) => [records]),
  )("keeps its thought and its text, case %#", async (records) => {
    expect(await totals(completionIs("<think>ab</think>c"), records)).toEqual([1]);
  });

  const call = (index: number, id: string | undefined, fields: object) => ({
    tool_calls: [{ index, id, function: fields }],
  });
  test.each([
    [1, whole({ function_call: { name: "f", arguments: "[1, 1]" } })],
    [
      1,
      streamed(
        ["[1", ",", "1]"].map((text) => ({ function_call: { name: "f", arguments: text } })),
      ),
    ],
    [
      2,
      streamed([
        call(0, "a", { name: "f", arguments: "[1," }),
        call(1, "b", { name: "g" }),
        call(0, undefined, { arguments: "1]" }),
      ]),
    ],
    [2, streamed([call(0, "a", { name: "f", arguments: "[1,1]" }), call(0, "b", { name: "g" })])],
  ])("keeps its %i calls, case %#", async (count, records) => {
    const source = `input tool: step text input arguments: step text input tool_calls: step number
      reward r = tool_calls * (tool == "f" and arguments == "[1,1]")`;
    expect(await totals(source, records)).toEqual([count]);
  });

  test("is refused if it holds a part that cannot be read", async () => {
    const records = whole({ content: [{ type: "hologram" }] });
    expect((await refusal(totals(completionIs(""), records))).message).toContain("hologram");
  });
});

test("a step's path starts at the policy's turns, which few-shot examples are not", async () => {
  const prompt = ["user", "model", "user"].map((role) => ({ role, content: role, gain: 100 }));
  const chat = [...prompt, { role: "model", content: "a", gain: 1 }];
  const source = "input x: step number reward r = x";
  expect(await totals(source, [{ prompt, messages: chat }], { x: "gain" })).toEqual([1]);
  expect(await totals(source, [{ prompt, chat }], { x: "gain", messages: "chat" })).toEqual([1]);
});

describe("a bare `step`", () => {
  const sizes = (steps: number[]) =>
    totals(
      "reward r = group.size",
      steps.map((step) => ({ task_id: 7, step })),
    );

  test("that falls and rises within a task counts turns", async () => {
    expect(await sizes([12, 30, 5, 30])).toEqual([4, 4, 4, 4]);
  });

  test("that is the length of `steps` counts turns", async () => {
    const log = [[{}], [{}, {}]].map((steps) => ({ task_id: 7, step: steps.length, steps }));
    expect(await totals("reward r = group.size", log)).toEqual([2, 2]);
  });

  test("that only rises, or that several rollouts share, is the training step", async () => {
    expect(await sizes([1, 2, 3])).toEqual([1, 1, 1]);
    expect(await sizes([2, 1, 2, 1])).toEqual([2, 2, 2, 2]);
  });

  test("leaves the line numbers of errors as they are", async () => {
    const log = Array.from({ length: 300 }, (_, x) => ({ step: 1, x }));
    for (const x of [3, 280]) {
      const source = `input x: episode number reward r = 1 / (x - ${x})`;
      expect((await refusal(totals(source, log))).message).toContain(`a.jsonl:${x + 1}:`);
    }
  });
});
