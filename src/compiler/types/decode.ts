/** Decodes JSON values from rollouts into each type, or says what is wrong with them. */

import { showInterval, within, type Interval } from "../../base/interval.js";
import { isAbsent, isObject, isSequence, own, show, type JsonObject } from "../../base/json.js";
import { listOf } from "../../base/wording.js";
import {
  NO_SUMMARIES,
  SUMMARIES,
  summarizeLogits,
  summarizeTopLogprobs,
  summaryNamed,
  type Summaries,
} from "../../builtins/logits.js";
import { listStoredIn } from "./stored-lists.js";

/**
 * An invalid value. The message is a predicate, such as "is missing". The code that catches it adds
 * the value's name and place.
 */
export class BadValue extends Error {}

function mistyped(raw: unknown, wanted: string): never {
  throw new BadValue(`is ${show(raw)}, but should be ${wanted}`);
}

export class MissingValue extends BadValue {
  constructor(raw: unknown) {
    super(raw === undefined ? "is missing" : `is ${show(raw)}, which means missing`);
  }
}

export function decodeBool(raw: unknown): number {
  const isBool = typeof raw === "boolean" || raw === 0 || raw === 1;
  return isBool ? Number(raw) : mistyped(raw, "a bool: true, false, 0 or 1");
}

export function decodeText(raw: unknown): string {
  return readText(raw, "a text");
}

/** Also accepts a single item without an array, and a list that is serialized inside a text. */
export function decodeTexts(raw: unknown): readonly string[] {
  if (typeof raw === "string") return listStoredIn(raw) ?? [raw];
  if (!isSequence(raw)) return [readText(raw, "a list of texts")];
  return Array.from(raw, (item) => {
    if (typeof item === "string" || Number.isFinite(item)) return decodeText(item);
    throw new BadValue(`holds ${show(item)}, but should be a list of texts`);
  });
}

function readText(raw: unknown, wanted: string): string {
  if (typeof raw === "string") return raw;
  if (!Number.isFinite(raw)) mistyped(raw, wanted);
  // An integer with 16 or more significant digits may have been rounded when it was parsed.
  if (!Number.isSafeInteger(raw) && /^-?\d{15,}[1-9]0*$/.test(String(raw))) {
    throw new BadValue("has more digits than a number keeps; put it in quotes");
  }
  return String(raw);
}

export function decodeNumber(raw: unknown, range: Interval): number {
  if (typeof raw !== "number" && typeof raw !== "boolean") mistyped(raw, "a number");
  const number = Number(raw);
  if (!Number.isFinite(number)) mistyped(raw, "a finite number");
  if (!within(number, range)) {
    throw new BadValue(`is ${number}, outside its range ${showInterval(range)}`);
  }
  return number;
}

export function decodeCount(raw: unknown): number {
  if (isAbsent(raw)) throw new MissingValue(raw);
  return Number.isSafeInteger(raw) && (raw as number) >= 0
    ? (raw as number)
    : mistyped(raw, "a whole number from 0");
}

/** Inference servers round, so a log-probability near 0 may come out slightly positive. */
const LOGPROB_SLACK = 1e-3;

export function decodeLogits(raw: unknown, optional: boolean): Summaries {
  if (isAbsent(raw)) {
    if (optional) return NO_SUMMARIES;
    throw new MissingValue(raw);
  }
  if (isSequence(raw)) {
    const summaries = summarizeLogits(numbersIn(raw));
    if (summaries !== NO_SUMMARIES) return summaries;
    throw new BadValue("needs a finite logit, and none that is NaN or +inf");
  }
  if (!isObject(raw)) mistyped(raw, "an array of logits, or an object");

  const logprobs = own(raw, "top_logprobs");
  if (logprobs === undefined) return readSummaries(raw);
  if (logprobs !== null && !isSequence(logprobs)) {
    throw new BadValue(`has ${show(logprobs)} for \`top_logprobs\`, not an array`);
  }
  if (!logprobs?.length) {
    if (optional) return NO_SUMMARIES;
    throw new BadValue("has no entry in `top_logprobs`, which means missing");
  }
  const numbers = Array.from(numbersIn(logprobs));
  const wrong = numbers.find((logprob) => !(logprob <= LOGPROB_SLACK));
  if (wrong === undefined) return summarizeTopLogprobs(numbers);
  throw new BadValue(`holds ${wrong}, which is no log-probability`);
}

function numbersIn(sequence: ArrayLike<unknown>): ArrayLike<number> {
  for (let at = 0; at < sequence.length; at++) {
    if (typeof sequence[at] !== "number") {
      throw new BadValue(`holds ${show(sequence[at])}, not a number`);
    }
  }
  return sequence as ArrayLike<number>;
}

function readSummaries(raw: JsonObject): Summaries {
  const summaries = { ...NO_SUMMARIES };
  for (const part of SUMMARIES) {
    const value = own(raw, part);
    if (isAbsent(value)) {
      throw new BadValue(`needs \`top_logprobs\`, or all of ${listOf(SUMMARIES, "and")}`);
    }
    if (!Number.isFinite(value) || !within(value as number, summaryNamed(part).range)) {
      throw new BadValue(
        `has ${show(value)} for ${part}, outside ${showInterval(summaryNamed(part).range)}`,
      );
    }
    summaries[part] = value as number;
  }
  return summaries;
}
