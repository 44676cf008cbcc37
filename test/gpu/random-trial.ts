/**
 * Compares an f32 back end with the reference on random recipes. The GPU benchmark uses this too.
 */

import type { Recipe } from "../../src/api/index.js";
import { differences } from "../support/differences.js";
import { outcomeOf, randomCase } from "../support/random-cases.js";
import { excuseFor } from "./rounding.js";

/** The share of the cases that may be left out. */
export const MAX_LEFT_OUT = 0.1;

/**
 * Runs every case. A case that differs is left out only if f32 rounding explains the difference.
 */
export async function tryRandomRecipes(
  compile: (source: string) => Promise<Recipe>,
  cases: number,
) {
  const failures: string[] = [];
  const leftOut = { rounding: 0, tie: 0 };
  for (let seed = 0; seed < cases; seed++) {
    const given = await randomCase(seed);
    const fail = (lines: string[]) => failures.push(given.title + lines.slice(0, 5).join("\n"));
    try {
      const outcome = await outcomeOf(await compile(given.text), given.episodes);
      const found = differences(outcome, given.expected);
      if (found.length === 0) continue;
      const excuse = await excuseFor(given);
      if (excuse) leftOut[excuse]++;
      else fail(found);
    } catch (thrown) {
      fail(String(thrown.stack).split("\n"));
    }
  }
  return { failures, leftOut };
}
