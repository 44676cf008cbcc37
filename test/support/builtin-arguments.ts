/** Random arguments for the registry's host functions, by the kind of each parameter. */

import type { HostCell, ParameterKind } from "../../src/builtins/host-function.js";
import type { Random } from "./random.js";

const WORDS = ["", "a", "b", "Ab", "x", "7", "1/2", "0.5", "É😀", "\\boxed{7}", "Answer:", "\n"];

export const PATTERNS = ["a", "^a|b$", "\\d+", "(\\w)b", "\\S+", "(?i)A*"];

export function randomText(random: Random): string {
  return random
    .many(random.whole(0, 5), () => random.pick(WORDS))
    .join(random.pick([" ", " ", ""]));
}

export const RANDOM_ARGUMENTS: Record<ParameterKind, (random: Random) => HostCell> = {
  text: randomText,
  list: (random) => random.many(random.whole(0, 4), () => random.pick(WORDS)),
  pattern: (random) => random.pick(PATTERNS),
  count: (random) => random.whole(1, 3),
  number: (random) => random.whole(-8, 8) / 2,
  bool: (random) => random.whole(0, 1),
};
