/** Closed intervals of doubles, and the interval arithmetic that bounds a recipe's values. */

import { significant } from "./wording.js";

export interface Interval {
  readonly low: number;
  readonly high: number;
}

export const UNBOUNDED: Interval = { low: -Infinity, high: Infinity };
export const NON_NEGATIVE: Interval = { low: 0, high: Infinity };
export const UNIT_INTERVAL: Interval = { low: 0, high: 1 };

export function within(value: number, { low, high }: Interval): boolean {
  return value >= low && value <= high;
}

/** The smallest interval that contains all the values. A NaN makes it unbounded. */
export function spanning(...values: number[]): Interval {
  if (values.some(Number.isNaN)) return UNBOUNDED;
  return { low: Math.min(...values), high: Math.max(...values) };
}

export function showInterval({ low, high }: Interval): string {
  return `[${low}, ${high}]`.replaceAll("Infinity", "inf");
}

/** Prints a computed interval, rounded to six digits. */
export function showBounds({ low, high }: Interval): string {
  const round = (end: number): number => Number(significant(end, 6));
  return showInterval({ low: round(low), high: round(high) });
}
