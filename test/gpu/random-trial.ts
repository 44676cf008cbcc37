/** Holds a 32-bit back end to the reference on random recipes. The GPU benchmark does so too. */

import type { Recipe } from "../../src/api/index.js";
import { differences } from "../support/differences.js";
import { outcomeOf, randomCase } from "../support/random-cases.js";
import { excuseFor } from "./rounding.js";

/** The share of the cases that may be left out. */
export const MOST_LEFT_OUT = 0.1;

/** Every case is run. One is left out only if it then differs, and 32 bits are to blame. */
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
