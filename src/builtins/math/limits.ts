/** The bounds on the grader's work. They count characters, bits and operations, never time. */

/** A longer answer is compared as text and not parsed. */
export const MAX_ANSWER_LENGTH = 2000;

/** How deeply brackets, powers and functions may nest. */
export const MAX_ANSWER_DEPTH = 40;

/** The most bits in a numerator or denominator. 3000! and 2025^2025 fit. */
export const MAX_SCALAR_BITS = 40_000;

/** The budget of one comparison. An operation is about one multiplication of small fractions. */
const MAX_OPERATIONS = 30_000;

/** Thrown for text that has no value, or whose value is past a bound. */
class NoValue extends Error {}

/** One instance serves every throw, since capturing a stack costs more than a comparison. */
const NO_VALUE = new NoValue();

export function giveUp(): never {
  throw NO_VALUE;
}

/** The result of `work`, or undefined if it gives up. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof NoValue) return undefined;
    throw error;
  }
}

export interface Budget {
  left: number;
  /** The current depth of recursion in reading an answer. */
  depth: number;
  /** A separate budget for the extra sample points, so that they cannot exhaust this one. */
  extraPointBudget: Budget | undefined;
  /**
   * Further sample points, chosen from the numbers in the answers. Each is stored times two, so
   * that it is an integer.
   */
  midpoints: readonly bigint[];
}

export function newBudget(): Budget {
  return { left: MAX_OPERATIONS, depth: 0, extraPointBudget: undefined, midpoints: [] };
}

/** Charges a budget, and gives up if it is exhausted. Every later call then gives up too. */
export function spend(budget: Budget, operations: number): void {
  budget.left -= operations;
  if (budget.left < 0) giveUp();
}
