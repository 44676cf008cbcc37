/** Random expressions for a recipe's terms, `keep`, `advantage` and `require`. */

import type { Level } from "../../../src/parser/syntax.js";
import type { Random } from "../random.js";
import type { Expressions } from "./expressions.js";
import type { Signal } from "./signals.js";

const WEIGHTS = ["0.01", "0.05", "0.1", "0.125", "0.25", "0.5", "1"];

const ADVANTAGES = [
  ...["grpo(total)", "dr_grpo(total)", "rloo(total)", "whiten(total)", "total", "tanh(total)"],
  ...["-grpo(total)", "abs(dr_grpo(total))", "total - max(total per group)"],
  ...["grpo(total, among = true)", "gdpo(terms.outcome, total)", "reinforce_pp_baseline(total)"],
  "total - mean(total per group where in_baseline)",
  "total - sum(total per group where in_baseline) / max(count(each_episode(in_baseline) per group), 1)",
  "if in_baseline then total else -total",
];
const STEP_ADVANTAGES = [
  ...["step_total", "discounted(step_total, 0.9)", "dr_grpo(step_total)"],
  ...["reinforce_pp(step_total)", "gae(step_total, each_step(0.5), 0.9)"],
  "anchored(step_total, step.index)",
];

export function randomOutcome(random: Random, write: Expressions, goal: Signal): string {
  const [g, { levels }] = [goal.name, write];
  const value = () => write.number("episode", random.pick([0, 0, 1, 1, 2]));
  const base = () => random.pick(["1", "1", "2", "0.5", "0.01", "0.0102", ...write.params]);
  const reached = goal.type === "bool" ? g : `${g} > 0.5`;
  return random.pick([
    ...Array<() => string>(9).fill(() => random.pick([g, g, `2 * ${g}`])),
    () => `${g} * (${base()} + ${value()})`,
    () => `${g} * (${base()} + ${write.number(random.pick(levels), 1)})`,
    () => `${g} * (1 - 0.5 * clip(${value()}, -1, ${random.pick(["1", "1.98", "2"])}))`,
    () => `if ${reached} then 2 + ${value()} else ${value()}`,
    () => `${random.pick(["tanh", "abs", "sigmoid"])}(${g} + ${value()})`,
    () => `${random.pick(["min", "max"])}(2 * ${g}, ${g} + ${value()})`,
    () => `${g} / (1 + abs(${value()}))`,
    () => (levels.includes("group") ? `${g} - 0.5 * mean(${g} per group)` : value()),
    () =>
      random.pick([
        `cosine_length(${reached}, 100)`,
        `${g} + relative_length(${reached})`,
        `${g} + overlong_penalty(100, 98)`,
      ]),
  ])();
}

export function randomShaping(random: Random, write: Expressions): string {
  const { levels, params } = write;
  const level = random.pick([...levels, "episode", levels.at(-1)!] as Level[]);
  const value = write.number(level, random.pick([0, 0, 1, 1, 1, 1, 2]));
  const weight = random.pick(params.length > 0 && random.chance(0.6) ? params : WEIGHTS);
  const sign = random.pick(["", "", "-"]);
  if (level === "step" && random.chance(0.2)) {
    return `${sign}${weight} * ${value} / max(episode.steps, 1)`;
  }
  return `${sign}${weight} * ${random.chance(0.15) ? `clip(${value}, -1, 1)` : value}`;
}

export function randomKeep(random: Random, write: Expressions): string {
  const condition = write.condition("episode", 1);
  return random.chance(0.2) ? `${random.pick(["any", "all"])}(${condition} per group)` : condition;
}

export function randomAdvantage(random: Random, write: Expressions, goal: Signal): string {
  const { levels } = write;
  const base = random.pick([
    ...ADVANTAGES,
    `grpo(total) - ${goal.name}`,
    ...(levels.includes("step") ? STEP_ADVANTAGES : []),
  ]);
  if (random.chance(0.6)) return base;
  return `(${base}) ${random.pick(["+", "*"])} ${write.number(random.pick(levels), 1)}`;
}

/** The condition of a `require`, and an expression that is negative where it is false. */
export function randomRequirement(random: Random, write: Expressions, goal: Signal) {
  if (random.chance(0.3)) {
    const [level, other] = [random.pick(write.levels), random.pick(write.levels)];
    const text = `${write.condition(level, 1)} or ${write.condition(other, 0)}`;
    return { text, slack: `if ${text} then 0 else -1` };
  }
  const value = random.pick(["total", "total", "terms.outcome"]);
  const [low, high] = random.chance(0.5)
    ? [value, random.pick(["1", "1.1", "1.25", "2", "3"])]
    : [random.pick(["0", "-0.1", "-0.5", "-1", `${goal.name} - 0.5`]), value];
  return { text: `${low} <= ${high}`, slack: `(${high}) - (${low})` };
}
