/**
 * Validates options at run time: callers may write JavaScript, and a misspelt option must not be
 * ignored.
 */

import { refuse } from "../base/diagnostic.js";
import { isObject, show, type JsonObject } from "../base/json.js";
import { didYouMean, listOf, quote } from "../base/wording.js";

export function expectRecord(value: unknown, what: string): asserts value is JsonObject {
  if (isObject(value) && !(Symbol.iterator in value)) return;
  refuse(
    "usage",
    `${what} should be a plain object, not ${value instanceof Map ? "a Map" : show(value)}`,
  );
}

export function expectKeys(options: unknown, callee: string, known: readonly string[]): void {
  expectRecord(options, `the options of ${quote(callee)}`);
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

export function expectSeconds(value: unknown, name: string): void {
  if (value === undefined || (typeof value === "number" && value > 0)) return;
  refuse("usage", `${quote(name)} is ${show(value)}, but should be a number of seconds above 0`);
}

export function expectText(value: unknown, name: string): void {
  if (typeof value === "string") return;
  refuse("usage", `the ${name} should be a text, not ${show(value)}`);
}

export function expectOneOf(value: unknown, name: string, known: readonly string[]): void {
  if (value === undefined || known.includes(value as string)) return;
  const wanted = listOf(known.map(show), "or");
  refuse("usage", `${quote(name)} is ${show(value)}, but should be ${wanted}`);
}

/** `types` has what `typeof` should say of each option that is given. */
export function expectTypes(options: object, types: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || !Object.hasOwn(types, name) || typeof value === types[name]) {
      continue;
    }
    refuse("usage", `${quote(name)} should be a ${types[name]}`);
  }
}
