/** The signals that random recipes read, each with its declaration and what it can be. */

import type { Direction, Level } from "../../../src/parser/syntax.js";
import type { Random } from "../random.js";

export interface Signal {
  readonly name: string;
  readonly level: Level;
  readonly type: "number" | "bool" | "number?";
  readonly low: number;
  readonly high: number;
  readonly direction?: Direction;
  /** A primitive has one, and `low` and `high` are its tightest bounds. */
  readonly definition?: string;
  /** Whether doubles may round its definition. */
  readonly rounds?: boolean;
}

function number(name: string, level: Level, low = 0, high = 1): Signal {
  return { name, level, type: "number", low, high };
}

function bool(name: string, level: Level): Signal {
  return { ...number(name, level), type: "bool" };
}

/** Only these are read by primitives. No `assume` reads them, so none moves a primitive's bounds. */
export const INGREDIENTS = [
  number("u", "episode"),
  number("v", "episode"),
  number("w", "step"),
  number("z", "episode"),
];

/** Each reaches both of its bounds in an episode of one step, so no horizon narrows them. */
const PRIMITIVES: readonly Omit<Signal, "name">[] = [
  { ...number("", "episode"), definition: "mean(w per episode)", rounds: true },
  { ...number("", "episode"), definition: "abs(u - v)" },
  { ...number("", "episode", 0, 0.25), definition: "u * (1 - u)" },
  { ...number("", "episode", -1, 2), definition: "if u > 0.5 then 2 * v else -v" },
  { ...number("", "episode"), definition: "clip(u / v, 0, 1)", rounds: true },
  { ...bool("", "episode"), definition: "u > v" },
  { ...number("", "step", -1, 1), definition: "w - previous(w, 1 - w)" },
  { ...bool("", "step"), definition: "w > next(w, 0.5)" },
];

const RANGES = [
  ...Array<[number, number]>(8).fill([0, 1]),
  [-1, 1],
  [-1, 1],
  [0, 2],
  [0.5, 2],
  [-2, -0.5],
  [0, Infinity],
  [-Infinity, Infinity],
] as const;

export function randomGoal(random: Random): Signal {
  return random.pick([
    ...Array<Signal>(4).fill(bool("g", "episode")),
    ...Array<Signal>(3).fill(number("g", "episode")),
    number("g", "episode", -1, 2),
    { ...bool("g", "episode"), definition: "z > 0.5" },
    { ...number("g", "episode"), definition: "1 - z" },
  ]);
}

export function randomSignal(random: Random, name: string, level: Level): Signal {
  const primitives = PRIMITIVES.filter((primitive) => primitive.level === level);
  if (random.chance(0.04)) return { ...number(name, level), type: "number?" };
  const signal =
    primitives.length > 0 && random.chance(0.15)
      ? { ...random.pick(primitives), name }
      : random.chance(0.2)
        ? bool(name, level)
        : number(name, level, ...random.pick(RANGES));
  const direction = random.pick(["good", "good", "bad", undefined] as const);
  return Number.isFinite(signal.low) ? { ...signal, direction } : signal;
}

export function declare({ name, level, type, low, high, direction, definition }: Signal): string {
  if (definition) return `primitive ${name}${direction ? `: ${direction}` : ""} = ${definition}`;
  const range = type === "bool" ? "" : ` in [${low}, ${high}]`.replaceAll("Infinity", "inf");
  return `input ${name}: ${level} ${type}${range}${direction ? ` ${direction}` : ""}`;
}

/** Mostly an end of its range. Always a binary fraction of a few bits, so that ties are exact. */
export function randomValue(random: Random, { type, low, high }: Signal): number | null {
  if (type === "bool") return random.whole(0, 1);
  if (type === "number?" && random.chance(0.25)) return null;
  const reach = random.pick([1, 4, 256]);
  const from = low > -Infinity ? low : Math.min(high, 0) - reach;
  const to = high < Infinity ? high : Math.max(low, 0) + reach;
  const parts = random.pick([1, 1, 1, 1, 2, 4, 8, 64]);
  return from + ((to - from) * random.whole(0, parts)) / parts;
}
