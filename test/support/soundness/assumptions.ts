/** Random `assume` lines, each beside the same in JavaScript, so that samples can honour it. */

import type { Random } from "../random.js";
import type { Episode, Fields } from "./scenes.js";
import type { Signal } from "./signals.js";

export interface Assumption {
  readonly text: string;
  /** Of an episode that has the fields of its group too. */
  holds(episode: Episode, group: readonly Episode[]): boolean;
}

export type Sizes = readonly [least: number, most: number];

export function sizesAssumed(count: string, [least, most]: Sizes, smallest: number): string[] {
  return [
    ...(least > smallest ? [`${count} >= ${least}`] : []),
    ...(most < Infinity ? [`${count} <= ${most}`] : []),
  ];
}

/** One that relates two inputs, or the values of one. */
export function randomAssumption(random: Random, signals: readonly Signal[]): Assumption[] {
  const inputs = signals.filter(({ definition, type }) => !definition && type !== "number?");
  const outer = inputs.filter(({ level }) => level === "episode");
  const inner = inputs.filter(({ level }) => level === "step");
  if (outer.length === 0) return [];
  const [a, b] = [random.pick(outer).name, random.pick(outer).name];
  const limit = random.pick([0.5, 1, 1.5]);
  const choices: Assumption[] = [
    { text: `${a} <= ${b}`, holds: (episode) => at(episode, a) <= at(episode, b) },
    { text: `${a} + ${b} <= ${limit}`, holds: (one) => at(one, a) + at(one, b) <= limit },
    { text: `${a} * ${b} < ${limit}`, holds: (one) => at(one, a) * at(one, b) < limit },
    { text: `${a} > 0 or ${b} < 0.5`, holds: (one) => at(one, a) > 0 || at(one, b) < 0.5 },
    {
      text: `sum(${a} per group) <= 2`,
      holds: (_, group) => sum(group, a) <= 2,
    },
  ];
  if (inner.length > 0) {
    const { name } = random.pick(inner);
    choices.push(
      {
        text: `${name} <= ${a} + 0.5`,
        holds: (one) => one.steps.every((step) => at(step, name) <= at(one, a) + 0.5),
      },
      {
        text: `sum(${name} per episode) <= ${limit}`,
        holds: ({ steps }) => sum(steps, name) <= limit,
      },
      {
        text: `${name} >= previous(${name}, ${name})`,
        holds: ({ steps }) =>
          steps.every((step, index) => at(step, name) >= at(steps[index - 1] ?? step, name)),
      },
      {
        text: `${a} <= episode.steps`,
        holds: (one) => at(one, a) <= one.steps.length,
      },
    );
  }
  return [random.pick(choices)];
}

function at(fields: Fields, name: string): number {
  return fields[name] as number;
}

function sum(elements: readonly Fields[], name: string): number {
  return elements.reduce((total, fields) => total + at(fields, name), 0);
}
