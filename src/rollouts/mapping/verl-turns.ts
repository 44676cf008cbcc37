/** Separates the policy's turns from the tools' results, which verl's tool loop joins into one `output`. */

import type { JsonObject } from "../../base/json.js";

/** verl's default tool format, `hermes`, without special tokens. The verl adapter splits at the same places. */
const TOOL_TURN = /\n?user\n<tool_response>.*?(?:<\/tool_response>\nassistant\n|$)/gs;

/** verl counts the prompt as a turn, so an episode in which no tool ran has this many. */
const SINGLE_TURN = 2;

/**
 * Returns the output as chat messages, or `undefined` if no tool ran. A dump has no token mask, so
 * a result counts as a tool's only if the turn before it holds a call, and `num_turns` does not
 * show that no tool ran.
 */
export function verlMessagesOf({ output, num_turns: turns }: JsonObject): JsonObject[] | undefined {
  if (typeof output !== "string" || !output.includes("<tool_response>")) return undefined;
  if (turns && Number(turns) <= SINGLE_TURN) return undefined;
  const messages: JsonObject[] = [];
  let start = 0;
  for (const { 0: result, index } of output.matchAll(TOOL_TURN)) {
    const turn = output.slice(start, index);
    if (!turn.includes("</tool_call>")) continue;
    messages.push({ role: "assistant", content: turn }, { role: "tool", content: result });
    start = index + result.length;
  }
  if (messages.length === 0) return undefined;
  return [...messages, { role: "assistant", content: output.slice(start) }];
}
