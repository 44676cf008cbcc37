/**
 * Finds the value in an answer that is written as a sentence. A sentence with a second candidate is
 * left whole.
 */

import {
  containsAny,
  leaves,
  soleGroup,
  spell,
  split,
  type Tree,
  type Trees,
} from "../syntax/trees.js";
import { QUALIFIERS, wordSet } from "../vocabulary.js";
import { isLabel } from "./relations.js";

const VERBS = wordSet("is are was were be equals");
const HEDGE_WORDS = wordSet(
  "neither none nothing cannot can could may might whether either than what how",
);

const CONDITIONS = wordSet("when at for");
const ATTAINED = wordSet(", which is achieved attained reached occurs occurring");

/** Gives 4 for "the least value is 4 when x = 2". Any other answer comes back unchanged. */
export function statedValue(trees: Trees): Trees {
  return trees.some(opensWithWord) ? withoutCondition(withoutSubject(trees)) : trees;
}

function opensWithWord(tree: Tree): boolean {
  return (tree.kind === "group" ? tree.items[0] : tree)?.kind === "word";
}

/**
 * Removes the subject and the verb. The subject must be only words and names, so that no number or
 * alternative is lost with it.
 */
function withoutSubject(trees: Trees): Trees {
  if (trees[0]?.kind !== "word") return trees;
  const verb = trees.findIndex((tree) => VERBS.has(tree.text));
  if (verb <= 0 || verb === trees.length - 1) return trees;
  const subject = trees.slice(0, verb);
  const isPlain = subject.every((tree) => tree.kind !== "numeral" && tree.kind !== "symbol");
  return isPlain && !leaves(subject).some(isHedgeWord) ? trees.slice(verb + 1) : trees;
}

function isHedgeWord({ text }: Tree, index: number, words: Trees): boolean {
  if (text === "least" || text === "most") return words[index - 1]?.text === "at";
  return QUALIFIERS.has(text) || HEDGE_WORDS.has(text) || text === "or" || /n['’]t$/.test(text);
}

/**
 * Removes a condition that only gives values to other variables. "4 when x > 0" is one case of
 * several, and keeps its condition.
 */
function withoutCondition(trees: Trees): Trees {
  const aside = soleGroup(trees.slice(-1));
  const flat = aside && opensWithWord(aside) ? [...trees.slice(0, -1), ...aside.items] : trees;
  const at = flat.findIndex((tree) => CONDITIONS.has(tree.text));
  if (at <= 0) return trees;
  const end = flat.slice(0, at).findLastIndex((tree) => !ATTAINED.has(tree.text));
  const value = flat.slice(0, end + 1);
  if (value.every((tree) => tree.kind === "word")) return trees;
  const name = spell(split(value, ["="])[0]!);
  const settings = split(flat.slice(at + 1), [",", "and"]).filter((part) => part.length > 0);
  return settings.length > 0 && settings.every((part) => setsAnother(part, name)) ? value : trees;
}

function setsAnother(setting: Trees, name: string): boolean {
  const tokens = leaves(setting);
  if (tokens.some((token) => token.kind === "word") || containsAny(tokens, ["or", ";"])) {
    return false;
  }
  const [left, right] = split(setting, ["="]);
  return right !== undefined && isLabel(left!) && spell(left!) !== name;
}
