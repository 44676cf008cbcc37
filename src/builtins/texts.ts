import { NON_NEGATIVE, UNIT_INTERVAL } from "../base/interval.js";
import type { Family } from "./entry.js";
import { hostFunction, type HostFunction } from "./host-function.js";
import { chars, contains, lower, repetition, trim, words } from "./text/words.js";
import { additions, carriedOver, repeated } from "./witness/edits.js";
import { shareTolerance, withRepeats } from "./witness/repeats.js";

export const TEXTS = {
  title: "Texts",
  introduction: "Text is compared by code point, and space is Unicode's White_Space.",
  entries: {
    contains: hostFunction({
      takes: ["t: text", "part: text"],
      gives: "bool",
      doc: "Whether `part` occurs in `t`. An empty `part` never does.",
      examples: [
        ['contains("to be", "o b")', true],
        ['contains("to be", "")', false],
      ],
      run: contains,
      witness: {
        edits(target, text, part) {
          if (part === "") return [];
          return target ? additions(text, part) : [text.replaceAll(part, ""), ""];
        },
        needles: (text) => ["1", "y", text],
      },
    }),

    chars: hostFunction({
      takes: ["t: text"],
      gives: "number",
      range: NON_NEGATIVE,
      whole: true,
      doc: "The number of code points.",
      examples: [['chars("né 😀")', 4]],
      run: chars,
      witness: {
        paddingOrder: 2,
        *edits(target, text) {
          const lacking = target - chars(text);
          if (lacking < 0) {
            const points = [...text];
            yield* [points.slice(0, target).join(""), points.slice(-lacking).join("")];
            yield text.replaceAll(" ", "");
            return;
          }
          if (text !== "") yield `${text} ${repeated(lacking - 1, "x")}`;
          for (const filler of ["x", " ", "1", text.slice(-1)]) {
            yield* additions(text, repeated(lacking, filler), [""]);
          }
        },
      },
    }),

    words: hostFunction({
      takes: ["t: text"],
      gives: "number",
      range: NON_NEGATIVE,
      whole: true,
      doc: "The number of runs of non-space. For tokens, use `episode.tokens`.",
      examples: [['words(" to  be, ")', 2]],
      run: words,
      witness: {
        paddingOrder: 0,
        *edits(target, text) {
          const found = text.match(/\S+/g) ?? [];
          if (target < found.length) {
            yield found.slice(0, target).join(" ");
            yield found.slice(0, target).join(" ") + found.slice(target).join("");
            yield found.slice(found.length - target).join(" ");
          }
          const lacking = target - words(text);
          for (const filler of "x1") yield* additions(text, repeated(lacking, filler, " "));
        },
      },
    }),

    lower: hostFunction({
      takes: ["t: text"],
      gives: "text",
      doc: "`t` in lower case.",
      examples: [['lower("Straße É")', "straße é"]],
      run: lower,
      witness: {
        edits: (target, text) => [...carriedOver(target, text, lower(text)), target.toUpperCase()],
      },
    }),

    trim: hostFunction({
      takes: ["t: text"],
      gives: "text",
      doc: "`t` without the space at its ends.",
      examples: [['trim(" to be\\n")', "to be"]],
      run: trim,
      witness: {
        edits: (target, text) => [...carriedOver(target, text, trim(text)), ` ${target}`],
      },
    }),

    repetition: hostFunction({
      takes: ["t: text", "n: count"],
      gives: "number",
      range: UNIT_INTERVAL,
      doc: "The share of its lower-cased word n-grams that repeat an earlier one, or 0 where it has none. Each Han character counts as a word, and other scripts without spaces, such as kana and Thai, are cut into pieces of about five letters.",
      examples: [['repetition("go on Go on go", 2)', 0.5]],
      run: repetition,
      witness: {
        paddingOrder: 1,
        tolerance: shareTolerance,
        *edits(target, text, n) {
          const unpadded = text.slice(0, text.search(/(?<! x)(?: x)*$/));
          const grams = words(text) - n + 1;
          for (const base of [unpadded, ""]) yield* withRepeats(target, base, n, grams);
        },
      },
    }),
  },
} satisfies Family<HostFunction>;
