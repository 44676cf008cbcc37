/** Checks that Python reads chat messages the same way as Node. */

import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { loadProgram } from "../../src/api/program.js";
import { chatNeedsOf } from "../../src/compiler/chat.js";
import { expandMessages } from "../../src/runtime/chat/messages.js";
import { BadRecord } from "../../src/runtime/episodes/record.js";
import { pythonOf } from "./environment.js";

export const READS_EVERYTHING = `
  use agent
  input prompt: episode text?
  input completion: episode text
  input reply: episode text
  input tool: step text
  input arguments: step text
  input tool_calls: step number
  reward texts = chars(default(prompt, "")) + chars(completion) + chars(reply)
  reward turns = chars(agent.action) + chars(agent.observation) + chars(agent.feedback)
  reward calls = chars(tool) + chars(arguments) + tool_calls`;

export function runPython(args: string[], input = ""): string {
  const env = { ...process.env, PYTHONPATH: "python" };
  return execFileSync(pythonOf("core"), args, { input, env, encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** Expects the same fields or the same error for each episode, and returns them. */
export function expectSameExpansions(cases: { recipe: string; rollouts: object[] }[]) {
  const pairs = cases.flatMap(({ recipe, rollouts }) => {
    const needs = chatNeedsOf(loadProgram({ path: "recipe.reward", text: recipe }));
    return rollouts.map((episode) => [JSON.parse(JSON.stringify(episode)), needs] as const);
  });
  const inNode = pairs.map(([episode, needs]) => {
    try {
      return expandMessages(episode, needs);
    } catch (thrown) {
      if (thrown instanceof BadRecord) return thrown.message;
      throw thrown;
    }
  });
  const input = JSON.stringify(pairs.map(([episode, needs]) => [episode, Object.values(needs)]));
  const inPython = JSON.parse(runPython(["test/python/expand_messages.py"], input));
  expect(inPython).toHaveLength(inNode.length);
  inNode.forEach((expanded, at) => expect(inPython[at]).toEqual(expanded));
  return inPython;
}
