/** The bounds on work. They count characters, bits and operations, never time. */

/** A longer answer is compared as text and not parsed. */
export const MAX_CHARACTERS = 2000;

/** How deeply brackets, powers and functions may nest. */
export const MAX_DEPTH = 40;

/** The size of a numerator or denominator: 3000! and 2025^2025 fit. */
export const MAX_BITS = 40_000;

/** One operation is about one multiplication of small fractions. */
const MAX_OPERATIONS = 30_000;

/** Thrown for text that has no value, or whose value is past a bound. */
class NoValue extends Error {}

/** One instance serves every throw, since capturing a stack costs more than a comparison. */
const NO_VALUE = new NoValue();

export function giveUp(): never {
  throw NO_VALUE;
}

/** The result of `work`, or nothing if it gives up. */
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
  /** How many items are being read, one inside another. */
  depth: number;
  /** Pays for the extra points of expressions, so that they never starve the comparison. */
  spare: Budget | undefined;
  /** More extra points, chosen from the numbers in the answers. Each is held doubled. */
  midpoints: readonly bigint[];
}

export function newBudget(): Budget {
  return { left: MAX_OPERATIONS, depth: 0, spare: undefined, midpoints: [] };
}

/** Once a budget is spent, every later call gives up too. */
export function spend(budget: Budget, operations: number): void {
  budget.left -= operations;
  if (budget.left < 0) giveUp();
}
