/** What to say of a field that a record lacks. */

import { RewardError, type Diagnostic } from "../../base/diagnostic.js";
import { didYouMean, listOf, quote, shorten } from "../../base/wording.js";

const LISTED_FIELDS = 20;

/** Whoever reads files knows a better remedy than scoring does. */
export class MissingInput extends RewardError {
  constructor(
    cause: Diagnostic,
    readonly input: string,
    /** Those of the record that lacks it. */
    readonly fields: readonly string[],
  ) {
    super([cause]);
  }
}

export function fieldsThere(fields: readonly string[]): string {
  if (fields.length === 0) return "there are no fields";
  const listed = fields.slice(0, LISTED_FIELDS).map((field) => quote(shorten(field, 40)));
  if (fields.length > LISTED_FIELDS) listed.push("more");
  return `the fields there are ${listOf(listed, "and")}`;
}

export function hintForMissing(name: string, fields: readonly string[]): string | undefined {
  if (fields.includes(name)) return "an input may be missing if its type ends in `?`";
  return fields.length === 0 ? undefined : (didYouMean(name, fields) ?? fieldsThere(fields));
}
