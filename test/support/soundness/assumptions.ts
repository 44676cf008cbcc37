/** Random `assume` lines, each with the same condition in JavaScript, which filters the samples. */

import type { Random } from "../random.js";
import type { Episode, Fields } from "./batches.js";
import { isNumeric, type Signal } from "./signals.js";

export interface Assumption {
  readonly text: string;
  /** The episode carries the fields of its group and its batch too. */
  holds(episode: Episode, group: readonly Episode[]): boolean;
}

export type Sizes = readonly [least: number, most: number];

export function sizesAssumed(count: string, [least, most]: Sizes, smallest: number): string[] {
  return [
    ...(least > smallest ? [`${count} >= ${least}`] : []),
    ...(most < Infinity ? [`${count} <= ${most}`] : []),
  ];
}

/** At most one assumption, which relates two inputs or restricts the values of one. */
export function randomAssumption(random: Random, inputs: readonly Signal[]): Assumption[] {
  const episodeInputs = inputs.filter((input) => isNumeric(input) && input.level === "episode");
  const stepInputs = inputs.filter((input) => isNumeric(input) && input.level === "step");
  const texts = inputs.filter(({ type, level }) => type === "text" && level === "episode");
  if (episodeInputs.length === 0) return [];
  const [a, b] = [random.pick(episodeInputs).name, random.pick(episodeInputs).name];
  const limit = random.pick([0.5, 1, 1.5]);
  const choices: Assumption[] = [
    { text: `${a} <= ${b}`, holds: (episode) => at(episode, a) <= at(episode, b) },
    {
      text: `${a} + ${b} <= ${limit}`,
      holds: (episode) => at(episode, a) + at(episode, b) <= limit,
    },
    { text: `${a} * ${b} < ${limit}`, holds: (episode) => at(episode, a) * at(episode, b) < limit },
    {
      text: `${a} > 0 or ${b} < 0.5`,
      holds: (episode) => at(episode, a) > 0 || at(episode, b) < 0.5,
    },
    {
      text: `sum(${a} per group) <= 2`,
      holds: (_, group) => sum(group, a) <= 2,
    },
  ];
  if (stepInputs.length > 0) {
    const { name } = random.pick(stepInputs);
    choices.push(
      {
        text: `${name} <= ${a} + 0.5`,
        holds: (episode) => episode.steps.every((step) => at(step, name) <= at(episode, a) + 0.5),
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
        holds: (episode) => at(episode, a) <= episode.steps.length,
      },
    );
  }
  for (const { name } of texts) {
    choices.push(
      { text: `${name} != ""`, holds: (episode) => episode[name] !== "" },
      {
        text: `chars(${name}) <= 3`,
        holds: (episode) => [...(episode[name] as string)].length <= 3,
      },
      {
        text: `${a} > 0 or ${name} == ""`,
        holds: (episode) => at(episode, a) > 0 || episode[name] === "",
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
