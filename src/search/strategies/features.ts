/** What the network sees of a draft: a row of 0s and 1s, and the mask of its choices. */

import { Draft, isSign } from "../space/draft.js";
import type { Word } from "../space/words.js";

const [MOST_DEBTS, MOST_TERMS] = [3, 5];

export interface Position {
  readonly features: readonly number[];
  /** For each word the draft that it leads to, and last this one, for ending here. */
  readonly choices: readonly (Draft | undefined)[];
}

export interface Move extends Position {
  readonly choice: number;
}

export function positionOf(draft: Draft, words: readonly Word[]): Position {
  const [last, second] = [draft.words.at(-1), draft.words.at(-2)];
  const signs = draft.words.filter(isSign);
  const oneOf = (value: number, most: number): boolean[] =>
    Array.from({ length: most + 1 }, (_, at) => at === Math.min(value, most));
  const features = [
    ...words.map((word) => word === last),
    ...words.filter(({ role }) => role !== "number").map((word) => word === second),
    ...words.filter(({ role }) => role === "signal").map((word) => draft.words.includes(word)),
    ...oneOf(draft.debts.length, MOST_DEBTS),
    ...oneOf(signs.length, MOST_TERMS),
    signs.at(-1)?.text === "-",
    last === undefined,
  ];
  return {
    features: features.map(Number),
    choices: [...words.map((word) => draft.with(word)), draft.canEnd ? draft : undefined],
  };
}

/** How a formula is written: one move for each word, and one to end. */
export function movesOf(formula: readonly Word[], words: readonly Word[]): Move[] {
  let draft = Draft.EMPTY;
  return [...formula.map((word) => words.indexOf(word)), words.length].map((choice) => {
    const position = positionOf(draft, words);
    draft = position.choices[choice]!;
    return { ...position, choice };
  });
}
