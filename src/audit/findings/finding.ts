import { counted, listOf, quote, significant } from "../../base/wording.js";
import type { Facts, Term } from "../facts.js";

export interface Finding {
  readonly message: string;
  readonly hint: string;
  /** Those that it is about. */
  readonly terms: readonly string[];
  /** A few, each of which is some episodes that are to be seen together. */
  readonly cases: readonly (readonly number[])[];
}

/** Looks for one kind of trouble. */
export type Rule = (facts: Facts) => Finding[];

/** Three digits are enough for prose. */
export function rounded(value: number): string {
  return Math.abs(value) >= 100 ? String(Math.round(value)) : significant(value, 3);
}

/** As in "3 of 50 groups". */
export function someOf(count: number, all: number, noun: string): string {
  return `${count.toLocaleString("en-US")} of ${counted(all, noun)}`;
}

export function namesOf(terms: readonly Term[]): string {
  return listOf(
    terms.map(({ name }) => quote(name)),
    "and",
  );
}
