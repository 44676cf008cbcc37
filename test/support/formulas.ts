/** Formulas like those that a search writes: `+ - * /` over four primitives in [0, 1]. */

import type { Random } from "./random.js";

const inputs = (direction: string) =>
  [1, 2, 3, 4].map((n) => `input g${n}: episode number in [0, 1]${direction}\n`).join("");

const NAMES = ["g1", "g2", "g3", "g4"];
const CONSTANTS = ["0.1", "0.2", "0.5", "1", "2", "3"];

export const FAMILIES = {
  plain: { header: `${inputs("")}goal = g1\n`, leaves: NAMES },
  "with constants": {
    header: `${inputs("")}goal = g1\n`,
    leaves: [...NAMES, ...NAMES, ...CONSTANTS],
  },
  "all `good`": {
    header: `${inputs(" good")}goal = g1\n`,
    leaves: [...NAMES, ...NAMES, ...CONSTANTS],
  },
  "DERL's primitives": {
    header: "use agent\ngoal = agent.success\n",
    leaves: [
      ...["success", "early", "middle", "late"].flatMap((name) => [
        `agent.${name}`,
        `agent.${name}`,
      ]),
      ...CONSTANTS,
    ],
  },
};

/** A recipe whose one term has from 1 to 12 operators. */
export function randomFormula(
  random: Random,
  { header, leaves }: (typeof FAMILIES)["plain"],
): string {
  const write = (operators: number): string => {
    if (operators === 0) return random.pick(leaves);
    const left = random.whole(0, operators - 1);
    return `(${write(left)} ${random.pick(["+", "-", "*", "/"])} ${write(operators - 1 - left)})`;
  };
  return `${header}reward r = ${write(random.whole(1, 12))}\n`;
}
