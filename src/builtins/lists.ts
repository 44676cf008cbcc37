import { NON_NEGATIVE } from "../base/interval.js";
import type { Family } from "./entry.js";
import { hostFunction, type HostFunction } from "./host-function.js";
import { overlap } from "./text/words.js";
import { numbered } from "./witness/edits.js";

export const LISTS = {
  title: "Lists",
  entries: {
    size: hostFunction({
      takes: ["l: list"],
      gives: "number",
      range: NON_NEGATIVE,
      whole: true,
      doc: "The number of items.",
      examples: [['size(find_all("to be", "."))', 5]],
      run: (list) => list.length,
      witness: {
        *edits(target, list) {
          if (target < list.length) {
            yield* [list.slice(0, target), list.slice(list.length - target)];
          } else for (const stem of "xy") yield list.concat(numbered(stem, list.length, target));
        },
      },
    }),

    overlap: hostFunction({
      takes: ["a: list", "b: list"],
      gives: "number",
      range: NON_NEGATIVE,
      whole: true,
      doc: "How many items the two lists share, with repeats counted.",
      examples: [['overlap(find_all("aab", "."), find_all("aaac", "."))', 2]],
      run: overlap,
      witness: {
        edits(target, list, other) {
          const shared = new Set(other);
          return [other.slice(0, target).concat(list.filter((item) => !shared.has(item)))];
        },
        seed: (target) => Array<string>(target).fill("z"),
      },
    }),
  },
} satisfies Family<HostFunction>;
