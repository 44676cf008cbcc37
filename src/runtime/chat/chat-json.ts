/** The JSON of chat messages: objects with their paths, and one spelling for Node and Python. */

import { isAbsent, isObject, show, type JsonObject } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import { BadRecord } from "../episodes/record.js";

export interface Located {
  readonly fields: JsonObject;
  /** As in `completion[2]`. */
  readonly path: string;
}

const MAX_DEPTH = 64;

export function badField(path: string, raw: unknown, wanted: string): never {
  const found = isAbsent(raw) ? "missing" : show(raw);
  throw new BadRecord(`${quote(path)} is ${found}, but should be ${wanted}`);
}

/** The first of the names that has a value. A table fills the fields that a row lacks with null. */
export function firstPresent(fields: JsonObject, names: readonly string[]): string | undefined {
  return names.find((name) => !isAbsent(fields[name]));
}

export function joinTexts(texts: readonly string[]): string {
  return texts.filter((text) => text !== "").join("\n");
}

/** JSON without spaces, and with sorted keys. */
export function spellJson(raw: unknown, path: string): string {
  const spelled = attempt(() => spellSorted(raw));
  if (spelled !== undefined) return spelled;
  throw new BadRecord(`${quote(path)} is nested too deeply, or holds what JSON cannot`);
}

/** Spells a text of JSON as `spellJson` does, and leaves any other text as it is. */
export function respellJson(text: string): string {
  return attempt(() => spellSorted(JSON.parse(text))) ?? text;
}

/** An object lists keys such as "10" in the order of their numbers, so this spells objects itself. */
function spellSorted(raw: unknown, depth = MAX_DEPTH): string {
  if (!Array.isArray(raw) && !isObject(raw)) return JSON.stringify(raw) ?? "null";
  if (depth === 0) throw new RangeError("nested too deeply");
  if (Array.isArray(raw)) return `[${raw.map((item) => spellSorted(item, depth - 1)).join()}]`;
  const keys = Object.keys(raw).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${spellSorted(raw[key], depth - 1)}`).join()}}`;
}

export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
