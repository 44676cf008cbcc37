import type { Interval, Type } from "../parser/syntax.js";

export interface Signature {
  /** A pattern is a text that is known at compile time, and a count a whole number from 1. */
  readonly takes: Readonly<Record<string, Type | "pattern" | "count">>;
  readonly gives: Type;
  readonly optional?: true;
  readonly range?: Interval;
}

const COUNT = { gives: "number", range: { low: 0, high: Infinity } } as const;

/** The built-ins on texts and lists. They run on the host, whatever the back end. */
export const TEXT_FUNCTIONS = {
  contains: { takes: { t: "text", part: "text" }, gives: "bool" },
  matches: { takes: { t: "text", pattern: "pattern" }, gives: "bool" },
  count_matches: { takes: { t: "text", pattern: "pattern" }, ...COUNT },
  extract: { takes: { t: "text", pattern: "pattern" }, gives: "text" },
  find_all: { takes: { t: "text", pattern: "pattern" }, gives: "list" },
  replace: { takes: { t: "text", pattern: "pattern", with: "text" }, gives: "text" },
  size: { takes: { l: "list" }, ...COUNT },
  overlap: { takes: { a: "list", b: "list" }, ...COUNT },
  to_number: { takes: { t: "text" }, gives: "number", optional: true },
  chars: { takes: { t: "text" }, ...COUNT },
  words: { takes: { t: "text" }, ...COUNT },
  lower: { takes: { t: "text" }, gives: "text" },
  trim: { takes: { t: "text" }, gives: "text" },
  repetition: { takes: { t: "text", n: "count" }, gives: "number", range: { low: 0, high: 1 } },
  boxed: { takes: { t: "text" }, gives: "text" },
  final_answer: { takes: { t: "text" }, gives: "text" },
  math_equal: { takes: { reply: "text", reference: "text" }, gives: "bool" },
} as const satisfies Record<string, Signature>;

export type TextFunction = keyof typeof TEXT_FUNCTIONS;
