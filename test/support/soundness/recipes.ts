/** Random recipes, most of them an outcome with a little shaping, so that many claims are made. */

import { LEVELS, type Level } from "../../../src/parser/syntax.js";
import type { Random } from "../random.js";
import { randomAssumption, sizesAssumed, type Assumption, type Sizes } from "./assumptions.js";
import { Expressions } from "./expressions.js";
import { declare, INGREDIENTS, randomGoal, randomSignal, type Signal } from "./signals.js";

export interface Target {
  readonly source: string;
  readonly goal: Signal;
  /** All that it declares, the goal too, within the bounds that `assume` leaves them. */
  readonly signals: readonly Signal[];
  readonly assumptions: readonly Assumption[];
  readonly sizes: Readonly<Record<"episodes" | "steps" | "tokens", Sizes>>;
  /** A number that is negative where its `require` is false. */
  readonly slack?: string;
}

const NAMES: Readonly<Record<Level, readonly string[]>> = {
  batch: ["b"],
  group: ["d"],
  episode: ["x", "y"],
  step: ["s", "t"],
  token: ["k"],
};

const ADVANTAGES = [
  ...["grpo(total)", "dr_grpo(total)", "rloo(total)", "whiten(total)", "total", "tanh(total)"],
  ...["-grpo(total)", "abs(dr_grpo(total))", "total - max(total per group)", "grpo(total) - g"],
];
const STEP_ADVANTAGES = ["step_total", "discounted(step_total, 0.9)", "dr_grpo(step_total)"];

export function randomTarget(random: Random): Target {
  const levels = randomLevels(random);
  const goal = randomGoal(random);
  const pool = levels.flatMap((level) =>
    NAMES[level]
      .slice(0, random.whole(level === "batch" || level === "group" ? 0 : 1, 2))
      .map((name) => randomSignal(random, name, level)),
  );
  const readable = [
    ...pool,
    ...(random.chance(0.25) ? [goal] : []),
    ...(pool.some(({ definition }) => definition) ? INGREDIENTS : []).filter(
      ({ name, level }) => name !== "z" && levels.includes(level) && random.chance(0.5),
    ),
  ];
  const write = new Expressions(random, readable, levels);

  const requirement = random.chance(0.25) ? randomRequirement(random, write, levels) : undefined;
  const body = [
    `reward outcome = ${randomOutcome(random, write, goal, levels)}`,
    ...random.many(
      random.pick([0, 1, 1, 1, 1, 1, 1, 2]),
      (index) => `reward shaping${index} = ${randomShaping(random, write, levels)}`,
    ),
    // A primitive that reads the goal is no signal, so it is never given.
    ...(random.chance(0.04)
      ? [`primitive miss = (1 - g) * ${write.number("episode", 0)}`, "reward solace = 0.5 * miss"]
      : []),
    ...(random.chance(0.1) ? [`advantage = ${randomAdvantage(random, write, levels)}`] : []),
    ...(random.chance(0.03) ? [`keep = ${write.condition("episode", 1)}`] : []),
    ...(random.chance(0.03) ? [`metric logged = ${write.number(random.pick(levels), 1)}`] : []),
    ...(requirement ? [`require ${requirement.text}`] : []),
  ].join("\n");

  const isIn = (text: string) => (signal: Signal) => RegExp(`\\b${signal.name}\\b`).test(text);
  const read = [goal, ...pool.filter(isIn(body))];
  const declared = [...read, ...INGREDIENTS.filter(isIn([body, ...read.map(declare)].join("\n")))];
  const assumptions = random.chance(0.2) ? randomAssumption(random, read) : [];
  const narrowed = read.slice(1).flatMap((signal) => narrow(random, signal));
  const sizes = randomSizes(random, levels);
  const assumed = [
    ...sizesAssumed("group.size", sizes.episodes, 1),
    ...sizesAssumed("episode.steps", sizes.steps, 0),
    ...sizesAssumed("step.tokens", sizes.tokens, 0),
    ...narrowed.map(({ name, low, high }) => `${name} >= ${low} and ${name} <= ${high}`),
    ...assumptions.map(({ text }) => text),
  ];
  const head = [...declared.map(declare), "goal = g", ...assumed.map((text) => `assume ${text}`)];
  return {
    source: `${head.join("\n")}\n${body}\n`,
    goal,
    signals: declared.map((signal) => narrowed.find(({ name }) => name === signal.name) ?? signal),
    assumptions,
    sizes,
    slack: requirement?.slack,
  };
}

function randomLevels(random: Random): Level[] {
  const hasSteps = random.chance(0.35);
  const has: Record<Level, boolean> = {
    batch: random.chance(0.15),
    group: random.chance(0.12),
    episode: true,
    step: hasSteps,
    token: hasSteps && random.chance(0.1),
  };
  return LEVELS.filter((level) => has[level]);
}

function randomSizes(random: Random, levels: readonly Level[]): Target["sizes"] {
  const sizes = (level: Level, smallest: number, limits: readonly number[]): Sizes =>
    levels.includes(level)
      ? [smallest + Number(random.chance(0.3)), random.pick(limits)]
      : [smallest, Infinity];
  return {
    episodes: sizes("group", 1, [2, 3, 4, Infinity, Infinity]),
    steps: sizes("step", 0, [1, 2, 3, 4, 4, 8, Infinity]),
    tokens: sizes("token", 0, [2, 3, 4, Infinity]),
  };
}

/** Now and then, the signal with the smaller range that an `assume` is to give it. */
function narrow(random: Random, signal: Signal): Signal[] {
  const { type, definition, low, high } = signal;
  if (type !== "number" || definition || !random.chance(0.08)) return [];
  const [from, to] = [Math.max(low, -2), Math.min(high, 2)];
  return [{ ...signal, low: from + (to - from) / 4, high: to }];
}

function randomOutcome(random: Random, write: Expressions, goal: Signal, levels: Level[]): string {
  const value = () => write.number("episode", random.pick([0, 0, 1, 1, 2]));
  const base = () => random.pick(["1", "1", "2", "0.5", "0.01", "0.0102"]);
  const reached = goal.type === "bool" ? "g" : "g > 0.5";
  return random.pick([
    ...Array<() => string>(8).fill(() => random.pick(["g", "g", "2 * g"])),
    () => `g * (${base()} + ${value()})`,
    () => `g * (${base()} + ${write.number(random.pick(levels), 1)})`,
    () => `g * (1 - 0.5 * clip(${value()}, -1, ${random.pick(["1", "1.98", "2"])}))`,
    () => `if ${reached} then 2 + ${value()} else ${value()}`,
    () => `${random.pick(["tanh", "abs", "sigmoid"])}(g + ${value()})`,
    () => `${random.pick(["min", "max"])}(2 * g, g + ${value()})`,
    () => `g / (1 + abs(${value()}))`,
    () => (levels.includes("group") ? `g - 0.5 * mean(g per group)` : value()),
  ])();
}

function randomShaping(random: Random, write: Expressions, levels: Level[]): string {
  const level = random.pick([...levels, "episode", levels.at(-1)!] as Level[]);
  const value = write.number(level, random.pick([0, 0, 1, 1, 1, 1, 2]));
  const weight = random.pick(["0.01", "0.05", "0.1", "0.125", "0.25", "0.5", "1"]);
  const sign = random.pick(["", "", "-"]);
  if (level === "step" && random.chance(0.2)) {
    return `${sign}${weight} * ${value} / max(episode.steps, 1)`;
  }
  return `${sign}${weight} * ${random.chance(0.15) ? `clip(${value}, -1, 1)` : value}`;
}

function randomAdvantage(random: Random, write: Expressions, levels: Level[]): string {
  const base = random.pick([...ADVANTAGES, ...(levels.includes("step") ? STEP_ADVANTAGES : [])]);
  if (random.chance(0.6)) return base;
  return `(${base}) ${random.pick(["+", "*"])} ${write.number(random.pick(levels), 1)}`;
}

function randomRequirement(random: Random, write: Expressions, levels: Level[]) {
  if (random.chance(0.3)) {
    const [level, other] = [random.pick(levels), random.pick(levels)];
    const text = `${write.condition(level, 1)} or ${write.condition(other, 0)}`;
    return { text, slack: `if ${text} then 0 else -1` };
  }
  const value = random.pick(["total", "total", "terms.outcome"]);
  const [low, high] = random.chance(0.5)
    ? [value, random.pick(["1", "1.1", "1.25", "2", "3"])]
    : [random.pick(["0", "-0.1", "-0.5", "-1", "g - 0.5"]), value];
  return { text: `${low} <= ${high}`, slack: `(${high}) - (${low})` };
}
