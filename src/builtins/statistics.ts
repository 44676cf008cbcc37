/** What the numeric reductions mean, in doubles. */

/** It reads the numbers `from <= index < to`, of which there is at least one. */
export type Statistic = (numbers: Float64Array, from: number, to: number) => number;

export function folding(start: number, combine: (a: number, b: number) => number): Statistic {
  return (numbers, from, to) => {
    let result = start;
    for (let at = from; at < to; at++) result = combine(result, numbers[at]!);
    return result;
  };
}

export const sum: Statistic = (numbers, from, to) => {
  let result = 0;
  for (let at = from; at < to; at++) result += numbers[at]!;
  return result;
};

function allEqual(numbers: Float64Array, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (numbers[at] !== numbers[from]) return false;
  return true;
}

export const mean: Statistic = (numbers, from, to) =>
  allEqual(numbers, from, to) ? numbers[from]! : sum(numbers, from, to) / (to - from);

export const std: Statistic = (numbers, from, to) => {
  if (allEqual(numbers, from, to)) return 0;
  const centre = mean(numbers, from, to);
  let squares = 0;
  for (let at = from; at < to; at++) squares += (numbers[at]! - centre) ** 2;
  return Math.sqrt(squares / Math.max(to - from - 1, 1));
};

export const median: Statistic = (numbers, from, to) => {
  // NaN sorts last.
  const sorted = numbers.subarray(from, to).sort();
  if (Number.isNaN(sorted.at(-1))) return NaN;
  return mean(sorted, (sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
};
