/** Terms: real numbers as functions of unknowns, with no levels, texts or NaN left in them. */

import { reachable } from "../../compiler/dag.js";
import type { Range } from "../numbers/range.js";
import { OPERATIONS, type Operation } from "./operations.js";

export interface Term {
  readonly id: number;
  readonly op: Operation | "constant" | "unknown";
  readonly operands: readonly Term[];
  /** The crowds from whose one element to the next it may differ, a bit for each. */
  readonly scope: number;
  /** What holds whatever the unknowns are. `Terms.know` adds to it. */
  range: Range;
  whole: boolean;
}

/** A value for each unknown. */
export type Point = Map<Term, number>;

export function isCondition({ whole, range }: Term): boolean {
  return whole && range.low.sign >= 0 && range.high.value <= 1;
}

export function isComparison({ op }: Term): boolean {
  return op === "positive" || op === "zero";
}

/** Whether its operands are a condition and the two terms that it chooses from. */
export function isChoice({ op }: Term): boolean {
  return op === "select" || op === "min" || op === "max" || op === "abs";
}

export function unknownsIn(terms: Iterable<Term>): Term[] {
  return reachable(terms).filter(({ op }) => op === "unknown");
}

/** The value of a small term, in doubles. */
export function valueOf(term: Term, read: (unknown: Term) => number): number {
  if (term.op === "constant") return term.range.low.value;
  if (term.op === "unknown") return read(term);
  const [a = 0, b = 0, c = 0] = term.operands.map((operand) => valueOf(operand, read));
  return OPERATIONS[term.op].apply(a, b, c);
}
