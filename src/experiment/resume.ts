/** A run or a search may be resumed only with the configuration that it started with. */

import { refuse } from "../base/diagnostic.js";
import { quote } from "../base/wording.js";

type Pair = readonly [requested: object, stored: object];

/**
 * Refuses to resume if the recipe's files differ from the stored ones, or if a specified value
 * does.
 */
export function expectUnchanged(
  noun: string,
  storedAt: string,
  files: Pair,
  values: readonly Pair[],
): void {
  const refuseBecause = (cause: string): never =>
    refuse("resume", `the ${noun} cannot go on, because ${cause}`, {
      hint: `${storedAt} has what it was started with; for a new ${noun}, name another folder`,
    });
  if (JSON.stringify(files[0]) !== JSON.stringify(files[1])) {
    refuseBecause("its recipe has changed");
  }

  for (const [requested, stored] of values) {
    const before = new Map(Object.entries(stored));
    for (const [name, value] of Object.entries(requested)) {
      if (value === undefined || value === before.get(name)) continue;
      refuseBecause(`${quote(name)} is ${value} now, and was ${before.get(name) ?? "not set"}`);
    }
  }
}
