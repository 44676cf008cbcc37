/**
 * A search space, as an optimizer sees it: a language of token sequences, each of which spells one
 * candidate recipe. `recipe/` has the space of whole recipes, and `formula/` that of DERL's paper.
 */

import type { Random } from "../../base/random.js";

export type Tokens = readonly string[];

/** A partly written candidate, for constrained decoding. */
export interface Draft {
  readonly tokens: Tokens;
  readonly canEnd: boolean;
  /** The draft with one more token, or undefined if that token may not come next. */
  with(token: string): Draft | undefined;
  /** What a network sees of the draft. All drafts of a space have equally many features. */
  features(): boolean[];
}

export interface Printed {
  /** The candidate on one line, for tables. */
  readonly formula: string;
  /** The candidate as a `.reward` file. */
  readonly source: string;
}

export interface Space {
  readonly vocabulary: Tokens;
  readonly empty: Draft;
  /** What a language model is asked to write. */
  readonly prompt: string;
  /** Draws a candidate from the prior, on which optimizers are warmed up. */
  sample(random: Random): Tokens;
  /** A candidate that differs from this one in at most one choice. */
  mutate(tokens: Tokens, random: Random): Tokens;
  print(tokens: Tokens): Promise<Printed>;
}

export function sampleMany(space: Space, count: number, random: Random): Tokens[] {
  return Array.from({ length: count }, () => space.sample(random));
}

/**
 * The drafts through which a candidate is written, from the empty one to the whole. The result is
 * undefined if the candidate is not in the space, as one that another release stored may not be.
 */
export function draftsOf({ empty }: Space, tokens: Tokens): Draft[] | undefined {
  const drafts = [empty];
  for (const token of tokens) {
    const next = drafts.at(-1)!.with(token);
    if (!next) return undefined;
    drafts.push(next);
  }
  return drafts.at(-1)!.canEnd ? drafts : undefined;
}
