/** Keeps a few numbers of each episode's texts as it passes, so that the texts can go. */

import { isObject, type JsonObject } from "../base/json.js";
import type { Program } from "../compiler/program.js";
import { fieldsOf } from "../compiler/sources.js";
import { TEXT } from "../compiler/types/type.js";
import { GrowingColumn } from "../runtime/episodes/growing.js";
import { promptIn, speechOf } from "./texts.js";

/** Each is a bit. */
export const MARKS = {
  emptyReply: 1,
  emptyAnswer: 2,
  holdsPrompt: 4,
  closesUnopenedTag: 8,
  leavesTagOpen: 16,
} as const;

export interface Observations {
  /** The fields that may hold a reply, the likeliest first. */
  readonly replyFields: readonly string[];
  readonly marks: Uint8Array;
  /** By their unit. One is NaN where an episode does not have it. */
  readonly lengths: Readonly<Record<"tokens" | "characters" | "steps", Float64Array>>;
}

const REPLY = /completion|reply|response|output|generation|^text$/;
/** Only closing tags and special tokens may follow. */
const ENDS_EMPTY =
  /(?:^$|<(\w+)>\s*<\/\1>|\\boxed\{\s*\})(?:[\s$.\\\])]|<\/\w+>|<\|\w+\|>|<eos>|<end_of_turn>)*$/;
/** How the common chat templates begin a turn that is not the assistant's. */
const BEGINS_AS_PROMPT =
  /^\s*(?:<\|begin_of_text\|>|<s>|<bos>)?\s*(?:(?:<\|im_start\|>|<\|start_header_id\|>|<start_of_turn>|<\|)(?:system|user)\b|\[INST\])/;
/** A shorter prompt may be repeated by chance. */
const LEAST_PROMPT = 12;
const EDGE = 80;

function marksOf(episode: JsonObject, reply: string, callsTools: boolean): number {
  const text = reply.trim();
  const prompt = promptIn(episode).trim();
  const [opens, closes] = [text.includes("<think>"), text.includes("</think>")];
  const isEmpty = !callsTools && ENDS_EMPTY.test(text.slice(-EDGE));
  const holdsPrompt =
    BEGINS_AS_PROMPT.test(text.slice(0, EDGE)) ||
    (prompt.length >= LEAST_PROMPT && text.startsWith(prompt));
  return (
    (isEmpty ? MARKS.emptyReply : 0) |
    (holdsPrompt ? MARKS.holdsPrompt : 0) |
    (closes && !opens ? MARKS.closesUnopenedTag : 0) |
    (opens && !closes ? MARKS.leavesTagOpen : 0)
  );
}

function tokensOf({ tokens, steps }: JsonObject): number {
  if (typeof tokens === "number") return tokens;
  if (Array.isArray(tokens)) return tokens.length;
  if (!Array.isArray(steps)) return NaN;
  return steps.reduce<number>(
    (sum, step) => sum + (isObject(step) ? tokensOf({ tokens: step.tokens }) : NaN),
    0,
  );
}

export class Observer {
  private readonly marks = new GrowingColumn(Uint8Array);
  private readonly tokens = new GrowingColumn(Float64Array);
  private readonly characters = new GrowingColumn(Float64Array);
  private readonly steps = new GrowingColumn(Float64Array);

  private readonly replyFields: readonly string[];

  constructor(program: Program) {
    const { read } = fieldsOf(program);
    const texts = [...program.inputs.values()].filter(
      ({ name, level, type }) => read.has(name) && level === "episode" && type === TEXT,
    );
    const named = texts.map(({ name }) => name).filter((name) => REPLY.test(name));
    this.replyFields = [...new Set(["completion", "reply", ...named])];
  }

  add(episode: JsonObject): void {
    const { reply, steps, callsTools } = speechOf(episode, this.replyFields);
    const { answer } = episode;
    const ofAnswer = typeof answer === "string" && answer.trim() === "" ? MARKS.emptyAnswer : 0;
    this.marks.push(ofAnswer | (reply === undefined ? 0 : marksOf(episode, reply, callsTools)));
    this.tokens.push(tokensOf(episode));
    this.characters.push(reply?.length ?? NaN);
    this.steps.push(steps);
  }

  finish(): Observations {
    const { marks, tokens, characters, steps } = this;
    return {
      replyFields: this.replyFields,
      marks: marks.finish(),
      lengths: { tokens: tokens.finish(), characters: characters.finish(), steps: steps.finish() },
    };
  }
}
