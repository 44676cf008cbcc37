/** What an episode says, whatever its form. Nothing here refuses: scoring has done that where it matters. */

import { isObject, type JsonObject } from "../base/json.js";
import { joinTexts } from "../runtime/chat/chat-json.js";
import { Chat, promptOf } from "../runtime/chat/chat.js";
import {
  opensWithMessage,
  textOf,
  textWithReasoning,
  type Message,
} from "../runtime/chat/message-list.js";
import { firstToolCall, toolCallsIn } from "../runtime/chat/tool-calls.js";
import { BadRecord } from "../runtime/episodes/record.js";

export interface Speech {
  /** The agent's own words. */
  readonly reply: string | undefined;
  readonly steps: number;
  readonly callsTools: boolean;
}

function unlessMalformed<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (thrown) {
    if (thrown instanceof BadRecord) return undefined;
    throw thrown;
  }
}

function chatOf(episode: JsonObject): Chat | undefined {
  const source = ["completion", "messages", "traj"].find((name) => opensWithMessage(episode[name]));
  return source === undefined ? undefined : unlessMalformed(() => new Chat(episode, source));
}

/** Each step's text under that name, from `steps` or from an array on the episode. */
function ofSteps(episode: JsonObject, name: string): string[] {
  const { steps, [name]: own } = episode;
  const items =
    Array.isArray(steps) && own === undefined
      ? steps.map((step) => isObject(step) && step[name])
      : [own].flat();
  return items.map((item) => (typeof item === "string" ? item : ""));
}

/** `fields` are those that may hold a reply, the likeliest first. */
export function speechOf(episode: JsonObject, fields: readonly string[]): Speech {
  const listed = Array.isArray(episode.steps) ? episode.steps.length : undefined;
  for (const field of fields) {
    const reply = episode[field];
    if (typeof reply === "string") return { reply, steps: listed ?? 1, callsTools: false };
  }
  const turns = chatOf(episode)?.turns;
  if (turns) {
    return {
      reply: unlessMalformed(() => joinTexts(turns.map(textWithReasoning))),
      steps: turns.length,
      callsTools:
        unlessMalformed(() => turns.some((turn) => toolCallsIn(turn).length > 0)) ?? false,
    };
  }
  const actions = ofSteps(episode, "action");
  return {
    reply: joinTexts(actions) || undefined,
    steps: listed ?? actions.length,
    callsTools: false,
  };
}

export function promptIn(episode: JsonObject): string {
  return unlessMalformed(() => promptOf(episode)) ?? "";
}

function lineOf(message: Message): string {
  const { name, arguments: given } = firstToolCall(message);
  const text = message.role === "assistant" ? textWithReasoning(message) : textOf(message);
  return `${message.role}: ${joinTexts([text, name && `${name}(${given})`])}`;
}

/** For a reader: with what the environment answered, but without the prompt. */
export function transcriptOf(episode: JsonObject, fields: readonly string[]): string {
  const chat = chatOf(episode);
  const messages = chat?.turns.flatMap((turn, at) => [turn, ...chat.between[at + 1]!]) ?? [];
  if (messages.length > 1 || speechOf(episode, fields).callsTools) {
    return unlessMalformed(() => messages.map(lineOf).join("\n")) ?? "";
  }
  const [actions, feedback] = [ofSteps(episode, "action"), ofSteps(episode, "feedback")];
  if (!actions.some(Boolean) || !feedback.some(Boolean)) {
    return speechOf(episode, fields).reply ?? "";
  }
  return actions.map((action, at) => joinTexts([`> ${action}`, feedback[at] ?? ""])).join("\n");
}

/** The prompt of a chat that holds its own is what comes before the assistant. */
export function openingOf(episode: JsonObject): string {
  return unlessMalformed(() => chatOf(episode)?.observation(0)) ?? promptIn(episode);
}
