/** Reads a unit from words, and decides whether two units agree. */

import { leaves, type Tree, type Trees } from "../syntax/trees.js";
import { synonyms, UNITS, wordSet } from "../vocabulary.js";
import type { Unit } from "./value.js";

export const NO_UNIT: Unit = { of: "", per: "" };

const DIVIDERS = wordSet("/ per a an each every");

const POWERS = synonyms(`
  2 square squared sq
  3 cubic cubed cu
`);

/** Reads `square feet per hour` as `ft^2` per `h`. */
export function readUnit(trees: Trees): Unit {
  const words = leaves(trees);
  const divider =
    trees[0]?.text === "\\frac"
      ? leaves(trees.slice(0, 2)).length
      : words.findIndex((word) => DIVIDERS.has(word.text));
  if (divider < 0) return { of: nameOf(words), per: "" };
  return { of: nameOf(words.slice(0, divider)), per: nameOf(words.slice(divider)) };
}

/** The first known unit among the words, with its power. */
function nameOf(words: Trees): string {
  const known = words.find((word, index) => isKnownUnit(word, words[index + 1]));
  if (known === undefined) return "";
  const power = words.map((word) => POWERS.get(word.text)).find((name) => name !== undefined);
  return UNITS.get(known.text)! + (power === undefined ? "" : `^${power}`);
}

/** `in` is inches in `5 in` and `5 in^2`, but not in `5 in total`. */
function isKnownUnit(word: Tree, next: Tree | undefined): boolean {
  return (
    UNITS.has(word.text) && (word.text !== "in" || next === undefined || next.kind === "symbol")
  );
}

/** Whether two units agree. A part that either of them leaves out agrees with anything. */
export function unitsAgree(a: Unit, b: Unit): boolean {
  const agree = (x: string, y: string): boolean => x === y || x === "" || y === "";
  return agree(a.of, b.of) && agree(a.per, b.per);
}
