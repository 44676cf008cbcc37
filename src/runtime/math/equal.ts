/** Compares two answers: text, tokens, trees, values, verdict. */

import { same } from "./compare/values.js";
import { attempt, type Budget, MAX_CHARACTERS, newBudget } from "./limits.js";
import { REREADINGS } from "./syntax/rereadings.js";
import { isCurrency } from "./syntax/symbols.js";
import { type Token, tokenize } from "./syntax/tokens.js";
import { nest, spell, type Trees } from "./syntax/trees.js";
import { needsExtraPoints } from "./values/evaluate.js";
import { readAnswer } from "./values/read.js";
import { statedValue } from "./values/sentences.js";

/** A whole number with one spelling, so that comparing the text is comparing the value. */
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d*)$/;

/** Whether two answers are the same mathematically. An empty answer equals nothing. */
export function mathEqual(reply: string, reference: string): boolean {
  if (reply === reference && /\d/.test(reply)) return true;
  if (reply.length > MAX_CHARACTERS || reference.length > MAX_CHARACTERS) return false;
  if (PLAIN_INTEGER.test(reply) && PLAIN_INTEGER.test(reference)) return false;
  const budget = newBudget();
  const [ours, theirs] = [reply.trim(), reference.trim()];
  if (sameText(ours, theirs, budget)) return true;
  return REREADINGS.some((reread) => {
    const [a, b] = [reread(ours), reread(theirs)];
    if (a !== ours && sameText(a, theirs, budget)) return true;
    return b !== theirs && sameText(a, b, budget);
  });
}

function sameText(reply: string, reference: string, budget: Budget): boolean {
  const [ours, theirs] = [tokenize(reply), tokenize(reference)];
  if (!ours.some(saysSomething) || !theirs.some(saysSomething)) return false;
  if (spell(ours) === spell(theirs)) return true;
  if (ours.some(needsExtraPoints) || theirs.some(needsExtraPoints)) budget.spare ??= newBudget();
  return attempt(() => sameTrees(nest(ours), nest(theirs), budget)) ?? false;
}

/** Where the reference is a sentence too, its words matter: "Al is 5" is not "Bo is 5". */
function sameTrees(reply: Trees, reference: Trees, budget: Budget): boolean {
  const stated = statedValue(reply);
  const ours = stated === reply || statedValue(reference) === reference ? stated : reply;
  return same(readAnswer(ours, budget), readAnswer(reference, budget), budget);
}

/** Braces, punctuation and signs of currency alone are an empty answer. */
function saysSomething(token: Token): boolean {
  if (token.kind !== "symbol") return true;
  return !"{}()[].,;:*^_".includes(token.text) && !isCurrency(token);
}
