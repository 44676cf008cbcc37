/** Compares two answers: text, tokens, trees, values, verdict. */

import { same } from "./compare/values.js";
import { attempt, type Budget, MAX_CHARACTERS, newBudget } from "./limits.js";
import { REREADINGS } from "./syntax/rereadings.js";
import { type Token, tokenize } from "./syntax/tokens.js";
import { nest, spell } from "./syntax/trees.js";
import { readAnswer } from "./values/read.js";
import type { Value } from "./values/value.js";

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
  const read = (tokens: readonly Token[]): Value => readAnswer(nest(tokens), budget);
  return attempt(() => same(read(ours), read(theirs), budget)) ?? false;
}

/** Braces and punctuation alone are an empty answer. */
function saysSomething(token: Token): boolean {
  return token.kind !== "symbol" || !"{}()[].,;:*^_".includes(token.text);
}
