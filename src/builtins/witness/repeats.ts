/** Texts with a target share of repeated n-grams. */

import { repetition, words } from "../text/words.js";
import { additions, HIGHEST_COUNT, numbered, repeated } from "./edits.js";

/** How far a share of repeats may lie from the target one. */
export function shareTolerance(share: number): number {
  return Math.min(0.005, share / 10);
}

/**
 * Adds new words, and then one word again and again: each copy beyond `n` repeats an n-gram.
 * It tries for a text of `grams` n-grams, and then for the shortest that comes near the share.
 */
export function* withRepeats(
  share: number,
  base: string,
  n: number,
  grams: number,
): Iterable<string> {
  const length = words(base);
  const repeats = Math.round(repetition(base, n) * (length - n + 1));
  const added = (total: number): number => Math.min(Math.round(share * total), total - 1) - repeats;
  const fresh = (total: number): number => total - 1 - length - added(total);
  const fits = (total: number): boolean => added(total) >= 0 && fresh(total) >= 0;
  const isNear = (total: number): boolean =>
    Math.abs((added(total) + repeats) / total - share) <= shareTolerance(share);

  let fewest = 1;
  while (fewest < HIGHEST_COUNT && !(fits(fewest) && isNear(fewest))) fewest++;
  for (const total of [grams, fewest].filter(fits)) {
    const tail = [
      ...numbered("w", length, length + fresh(total)),
      repeated(added(total) + n, "x", " "),
    ];
    yield* additions(base, tail.join(" "), [" "]);
  }
}
