/** Callers may write JavaScript, and a misspelt option must not pass for one that was left out. */

import { refuse } from "../parser/diagnostic.js";
import { didYouMean, listOf, quote } from "../parser/wording.js";
import { isObject, show } from "../runtime/values.js";

export function expectKeys(options: unknown, callee: string, known: readonly string[]): void {
  if (!isObject(options)) {
    refuse("usage", `the options of ${quote(callee)} are an object, not ${show(options)}`);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  refuse("usage", `${quote(callee)} has no option ${quote(unknown)}`, {
    hint: didYouMean(unknown, known) ?? `it has ${listOf(known.map(quote), "and")}`,
  });
}

export function expectWhole(value: unknown, name: string, least: number): void {
  if (value === undefined || (Number.isSafeInteger(value) && (value as number) >= least)) return;
  refuse("usage", `${quote(name)} is ${show(value)}, but should be a whole number from ${least}`);
}
