/** The tool calls of a chat message, with arguments that are the same text as in Python. */

import { quote } from "../../parser/wording.js";
import { isAbsent, isObject, own } from "../values.js";
import { badField, type Message } from "./chat.js";
import { BadRecord } from "./record.js";

const MAX_ARGUMENTS_DEPTH = 64;

export function toolCallsIn({ fields, path }: Message): readonly unknown[] {
  const calls = own(fields, "tool_calls");
  if (isAbsent(calls)) return [];
  return Array.isArray(calls) ? calls : badField(`${path}.tool_calls`, calls, "an array");
}

export function firstToolCall(message: Message): { name: string; arguments: string } {
  const calls = toolCallsIn(message);
  if (calls.length === 0) return { name: "", arguments: "" };
  const [raw] = calls;
  const outerPath = `${message.path}.tool_calls[0]`;
  const outer = typeof raw === "string" ? attempt((): unknown => JSON.parse(raw)) : raw;
  if (!isObject(outer)) badField(outerPath, raw, "an object, or the JSON of one");
  const [call, path] = isObject(outer.function)
    ? [outer.function, `${outerPath}.function`]
    : [outer, outerPath];

  const { name } = call;
  if (typeof name !== "string") badField(`${path}.name`, name, "a text");
  return { name, arguments: spellArguments(call.arguments, path) };
}

/** A text that is not JSON is the model's mistake and not the rollouts', so it is kept. */
function spellArguments(raw: unknown, path: string): string {
  if (isAbsent(raw)) return "";
  if (typeof raw === "string") return attempt(() => spellSorted(JSON.parse(raw))) ?? raw;
  const spelled = attempt(() => spellSorted(raw));
  if (spelled !== undefined) return spelled;
  const field = quote(`${path}.arguments`);
  throw new BadRecord(`${field} is nested too deeply, or holds what JSON cannot`);
}

/** An object lists keys such as "10" in the order of their numbers, so this spells objects itself. */
function spellSorted(raw: unknown, depth = MAX_ARGUMENTS_DEPTH): string {
  if (!Array.isArray(raw) && !isObject(raw)) return JSON.stringify(raw) ?? "null";
  if (depth === 0) throw new RangeError("nested too deeply");
  if (Array.isArray(raw)) return `[${raw.map((item) => spellSorted(item, depth - 1)).join()}]`;
  const keys = Object.keys(raw).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${spellSorted(raw[key], depth - 1)}`).join()}}`;
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
