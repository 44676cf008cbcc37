/** The network's input for a draft: binary features, and the mask of the allowed next tokens. */

import { Draft, isSign } from "../space/draft.js";
import type { Token } from "../space/vocabulary.js";

/** The one-hot counts of pending tokens and of terms saturate at these. */
const [MAX_PENDING, MAX_TERMS] = [3, 5];

export interface DecodingState {
  readonly features: readonly number[];
  /**
   * The draft to which each token leads, or undefined if it is masked. The last entry is this
   * draft, and stands for ending the formula.
   */
  readonly choices: readonly (Draft | undefined)[];
}

export interface DecodingStep extends DecodingState {
  readonly choice: number;
}

export function stateOf(draft: Draft, vocabulary: readonly Token[]): DecodingState {
  const [last, secondLast] = [draft.tokens.at(-1), draft.tokens.at(-2)];
  const signs = draft.tokens.filter(isSign);
  const oneHot = (value: number, max: number): boolean[] =>
    Array.from({ length: max + 1 }, (_, at) => at === Math.min(value, max));
  const features = [
    ...vocabulary.map((token) => token === last),
    ...vocabulary.filter(({ role }) => role !== "number").map((token) => token === secondLast),
    ...vocabulary
      .filter(({ role }) => role === "signal")
      .map((token) => draft.tokens.includes(token)),
    ...oneHot(draft.pending.length, MAX_PENDING),
    ...oneHot(signs.length, MAX_TERMS),
    signs.at(-1)?.text === "-",
    last === undefined,
  ];
  return {
    features: features.map(Number),
    choices: [...vocabulary.map((token) => draft.with(token)), draft.canEnd ? draft : undefined],
  };
}

/** The decoding steps that write a formula: one for each token, and one to end it. */
export function stepsOf(formula: readonly Token[], vocabulary: readonly Token[]): DecodingStep[] {
  let draft = Draft.EMPTY;
  return [...formula.map((token) => vocabulary.indexOf(token)), vocabulary.length].map((choice) => {
    const state = stateOf(draft, vocabulary);
    draft = state.choices[choice]!;
    return { ...state, choice };
  });
}
