/** Finds the messages of a chat that the policy was given, such as few-shot examples. */

import type { JsonObject } from "../../base/json.js";
import { trim } from "../../builtins/text/words.js";
import { attempt } from "./chat-json.js";
import { messagesIn, opensWithMessage, textOf, type Message } from "./message-list.js";

interface Line {
  readonly role: string;
  readonly text: string;
  /** How many messages there are up to and including this one. */
  readonly end: number;
}

/** Inspect, LangChain and Mistral each mark a message of the assistant that no model wrote. */
export function isMarkedAsGiven({ fields: { source, example, prefix } }: Message): boolean {
  return source === "input" || source === "operator" || example === true || prefix === true;
}

/** How many of the first messages stand for the episode's `prompt`, where that affects any turn. */
export function historyLength(episode: JsonObject, source: string, messages: Message[]): number {
  const { prompt } = episode;
  const isText = typeof prompt === "string";
  if (messages.every(isAssistant) || !(isText || opensWithMessage(prompt))) return 0;
  const given = isText ? [] : (attempt(() => messagesIn(episode, "prompt")) ?? []);
  // A `completion` follows its prompt, unless it repeats all of it.
  const holdsPrompt = source !== "completion";
  if (!given.some(isAssistant) && (!holdsPrompt || messages.filter(isAssistant).length < 2)) {
    return 0;
  }

  const lines = linesOf(messages);
  const wanted = isText ? [{ role: "user", text: trim(prompt), end: 1 }] : linesOf(given);
  if (!wanted.some(({ role, text }) => role !== "assistant" && text !== "")) return 0;
  const shared = sharedLength(lines, 0, wanted);
  if (shared === wanted.length) return lines[shared - 1]!.end;
  if (!holdsPrompt) return 0;

  // The last turn is the policy's, unless the whole prompt says otherwise.
  const earlier = lines.slice(0, Math.max(lines.findLastIndex(isAssistant), 0));
  const start = earlier.findIndex((_, at) => sharedLength(earlier, at, wanted) === wanted.length);
  const count =
    start >= 0 ? start + wanted.length : isText ? renderedLength(earlier, prompt) : shared;
  return earlier.slice(0, count).at(-1)?.end ?? 0;
}

function isAssistant({ role }: { role: string }): boolean {
  return role === "assistant";
}

/** A template may add or drop the system message. A fault in a text is left to whatever reads it. */
function linesOf(messages: readonly Message[]): Line[] {
  return messages.flatMap((message, at) => {
    const { role } = message;
    if (role === "system" || role === "developer") return [];
    return { role, text: trim(attempt(() => textOf(message)) ?? ""), end: at + 1 };
  });
}

/** How many of the wanted lines follow one another from `start` on. */
function sharedLength(lines: readonly Line[], start: number, wanted: readonly Line[]): number {
  const differing = wanted.findIndex(
    ({ role, text }, at) => lines[start + at]?.role !== role || lines[start + at]!.text !== text,
  );
  return differing < 0 ? wanted.length : differing;
}

/** How many lines, up to one of the user, a chat template has written into the prompt. */
function renderedLength(lines: readonly Line[], prompt: string): number {
  let [count, from] = [0, 0];
  for (const [at, { role, text }] of lines.entries()) {
    const found = text === "" ? -1 : prompt.indexOf(text, from);
    if (found < 0) break;
    from = found + text.length;
    if (role === "user") count = at + 1;
  }
  return count;
}
