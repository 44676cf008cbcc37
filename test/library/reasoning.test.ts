import { describe, expect, test } from "vitest";
import { BACKENDS, expectClose, score } from "../support/scoring.js";

/** A completion, its `think_format`, its `answer_format` and its `tag_count`. */
const FORMATS: [string, boolean, boolean, number][] = [
  ["<think>\nadd\n</think>\n<answer>\n4\n</answer>", true, true, 1],
  ["<think>add</think><answer>4</answer>", true, true, 1],
  ["\n <think>one\ntwo</think> <answer>4\n5</answer>\n", true, true, 1],
  ["<think>add</think><answer><1, 2></answer>", true, true, 1],
  ["<think>use <answer> tags</think><answer>4</answer>", true, true, 0.75],
  // The template wrote the opening tag.
  ["add\n</think>\n<answer>4</answer>", true, true, 1],
  ["add</think>4", true, false, 0.5],
  ["</think><answer>4</answer>", false, false, 0.5],
  // Something is missing, or empty.
  ["", false, false, 0],
  ["4", false, false, 0],
  ["<think>", false, false, 0],
  ["<think>cut off", false, false, 0.25],
  ["<think>add</think>", false, false, 0.5],
  ["<think>add</think>It is 4.", true, false, 0.5],
  ["<think>add</think><answer>4", true, false, 0.75],
  ["<think>add</think><answer> </answer>", true, false, 0.5],
  ["<answer>4</answer>", false, false, 0.5],
  ["<think>\n\n</think>\n<answer>\n\n</answer>", false, false, 0],
  ["<think>\u00a0</think><answer>\u3000</answer>", false, false, 0],
  ["<think><answer></think></answer>", true, false, 0],
  // Something is repeated, or out of place.
  ["Well. <think>add</think><answer>4</answer>", false, false, 1],
  ["<think>a<think>b</think><answer>4</answer>", false, false, 0.75],
  ["<think>a</think>b</think><answer>4</answer>", false, false, 0.75],
  ["<think>a</think>4<think>b", false, false, 0.25],
  ["<think>a</think><answer>4</answer><answer>5</answer>", true, false, 0.5],
  ["<think>a</think><answer>4</answer> or 5", true, false, 1],
];

describe.each(BACKENDS)("%s", (backend) => {
  const read = async (completion: string, ...names: string[]) => {
    const metrics = names.map((name) => `metric ${name} = reasoning.${name}`).join("\n");
    const [row] = await score(`use reasoning reward none = 0 ${metrics}`, [{ completion }], {
      backend,
    });
    return names.map((name) => row.metrics[name]);
  };

  test.each(FORMATS)("the format of %j", async (completion, ...expected) => {
    expect(await read(completion, "think_format", "answer_format", "tag_count")).toEqual(expected);
  });

  test.each([
    ["<think> a\nb </think> c\nd ", "a\nb", "c\nd"],
    ["a</think>b</think>c", "a", "c"],
    ["<think>cut off", "", ""],
    ["", "", ""],
  ])("the parts of %j", async (completion, thought, conclusion) => {
    const source = `use reasoning
      reward thought = reasoning.thought == ${JSON.stringify(thought)}
      reward conclusion = reasoning.conclusion == ${JSON.stringify(conclusion)}`;
    const [row] = await score(source, [{ completion }], { backend });
    expect(row.terms).toEqual({ thought: 1, conclusion: 1 });
  });

  test.each([
    ["", 0],
    ["3.14 is close\n-5 is not\n**Done**", 0],
    ["Step 12: add", 1 / 3],
    ["So:\n1. add\n2. halve", 2 / 3],
    ["- add\n* halve", 2 / 3],
    ["First, add. Second, halve.", 2 / 3],
    ["Next, add. Finally, stop.", 2 / 3],
    ["- again\n".repeat(5), 1],
  ])("the step markers of %j", async (completion, expected) => {
    expectClose(await read(completion, "step_markers"), [expected]);
  });

  test.each([
    ["", 0],
    ["no no", 0],
    ["all of these differ", 0],
    ["a b c A B\nC", 1 / 4],
    ["no no no no no", 2 / 3],
  ])("the repeated trigrams of %j", async (completion, expected) => {
    expectClose(await read(completion, "repeated_trigrams"), [expected]);
  });
});
