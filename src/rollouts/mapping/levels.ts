/** A record's steps and tokens, as far as it has them. What is malformed is left for scoring to refuse. */

import { isObject, own, type JsonObject } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import type { Cursor } from "../cursor.js";
import { put } from "./names.js";

export function objectsAt(holder: JsonObject, name: "steps" | "tokens"): JsonObject[] {
  const found = holder[name];
  return Array.isArray(found) ? found.filter(isObject) : [];
}

/** An episode without `steps` is its own. */
export function stepsOf(record: JsonObject): JsonObject[] {
  return Array.isArray(record.steps) ? objectsAt(record, "steps") : [record];
}

/** A token-level input may be a flat array on its step. */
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
    const known = objectsAt(step, "tokens");
    put(
      step,
      "tokens",
      values.map((value, at) => ({ [name]: value, ...known[at] })),
    );
  }
  countTokens(step);
}

/** An array of ids or of texts is a count. */
export function countTokens(holder: JsonObject): void {
  const { tokens } = holder;
  if (Array.isArray(tokens) && !tokens.some(isObject)) put(holder, "tokens", tokens.length);
}
