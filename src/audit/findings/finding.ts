import { counted, listOf, quote, significant } from "../../base/wording.js";
import type { Facts, Term } from "../facts.js";

export interface Finding {
  readonly message: string;
  readonly hint: string;
  /** The names of the terms that the finding is about. */
  readonly terms: readonly string[];
  /** A few examples. Each lists the indexes of episodes that are shown together. */
  readonly cases: readonly (readonly number[])[];
}

/** A rule looks for one kind of problem. */
export type Rule = (facts: Facts) => Finding[];

/** Three digits are enough for prose. */
export function rounded(value: number): string {
  return Math.abs(value) >= 100 ? String(Math.round(value)) : significant(value, 3);
}

/** Formats a share, as in "3 of 50 groups". */
export function countOutOf(count: number, all: number, noun: string): string {
  return `${count.toLocaleString("en-US")} of ${counted(all, noun)}`;
}

export function namesOf(terms: readonly Term[]): string {
  return listOf(
    terms.map(({ name }) => quote(name)),
    "and",
  );
}
