/** Accesses a record's steps and tokens. Malformed values are left for scoring to refuse. */

import { isObject, own, type JsonObject } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import type { Cursor } from "../cursor.js";
import { setField } from "./names.js";

export function objectsAt(holder: JsonObject, name: "steps" | "tokens"): JsonObject[] {
  const items = holder[name];
  return Array.isArray(items) ? items.filter(isObject) : [];
}

/** An episode without `steps` is its own single step. */
export function stepsOf(record: JsonObject): JsonObject[] {
  return Array.isArray(record.steps) ? objectsAt(record, "steps") : [record];
}

/** Moves each token-level input that is a flat array on its step into the step's `tokens`. */
export function spreadOverTokens(step: JsonObject, names: readonly string[], cursor: Cursor): void {
  for (const name of names) {
    const values = own(step, name);
    if (!Array.isArray(values)) continue;
    const { tokens = values.length } = step;
    const count = Array.isArray(tokens) ? tokens.length : (tokens ?? values.length);
    if (count !== values.length) {
      cursor.refuse(
        `${quote(name)} has ${values.length} values, but there are ${String(count)} tokens`,
      );
    }
    const tokenObjects = objectsAt(step, "tokens");
    setField(
      step,
      "tokens",
      values.map((value, at) => ({ [name]: value, ...tokenObjects[at] })),
    );
  }
  countTokens(step);
}

/** Replaces an array of token ids or token texts by its length. */
export function countTokens(holder: JsonObject): void {
  const { tokens } = holder;
  if (Array.isArray(tokens) && !tokens.some(isObject)) setField(holder, "tokens", tokens.length);
}
