/** Compares two answers: text, tokens, trees, values, verdict. */

import { same } from "./compare/values.js";
import { attempt, type Budget, MAX_CHARACTERS, newBudget } from "./limits.js";
import { REREADINGS } from "./syntax/rereadings.js";
import { isCurrency } from "./syntax/symbols.js";
import { type Token, tokenize } from "./syntax/tokens.js";
import { nest, spell, type Trees } from "./syntax/trees.js";
import { withBoundNamesOf } from "./values/binders.js";
import { midpointsOf, needsExtraPoints } from "./values/evaluate.js";
import { withoutQuantifiers } from "./values/quantifiers.js";
import { readAnswer } from "./values/read.js";
import { statedValue } from "./values/sentences.js";
import { UNITS } from "./vocabulary.js";

/** A whole number with one spelling, so that comparing the text is comparing the value. */
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d*)$/;

/** The same with a dollar sign or a word, as `finalAnswer` finds it in prose. */
const MEASURED_INTEGER = /^\$?(0|-?[1-9]\d*)(?: \\text\{ ([a-z]+)\})?$/;

/** Whether two answers are the same mathematically. An empty answer equals nothing. */
export function mathEqual(reply: string, reference: string): boolean {
  if (reply === reference && /\d/.test(reply)) return true;
  if (reply.length > MAX_CHARACTERS || reference.length > MAX_CHARACTERS) return false;
  const [, digits, unit] = (PLAIN_INTEGER.test(reference) && MEASURED_INTEGER.exec(reply)) || [];
  if (digits !== undefined && (unit === undefined || UNITS.has(unit))) return digits === reference;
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
  budget.midpoints = midpointsOf([...ours, ...theirs]);
  return attempt(() => sameTrees(nest(ours), nest(theirs), budget)) ?? false;
}

function sameTrees(reply: Trees, reference: Trees, budget: Budget): boolean {
  if (sameFormula(reply, reference, budget)) return true;
  const renamed = withBoundNamesOf(reference, reply);
  return renamed !== undefined && sameFormula(renamed, reference, budget);
}

/** A quantifier may be left out, but two must agree in their bounds. */
function sameFormula(reply: Trees, reference: Trees, budget: Budget): boolean {
  const [a, b] = [withoutQuantifiers(reply), withoutQuantifiers(reference)];
  if (a.bounds !== "" && b.bounds !== "" && a.bounds !== b.bounds) return false;
  return sameStatement(a.formula, b.formula, budget);
}

/** Where the reference is a sentence too, its words matter: "Al is 5" is not "Bo is 5". */
function sameStatement(reply: Trees, reference: Trees, budget: Budget): boolean {
  const stated = statedValue(reply);
  const ours = stated === reply || statedValue(reference) === reference ? stated : reply;
  return same(readAnswer(ours, budget), readAnswer(reference, budget), budget);
}

/** Braces, punctuation and signs of currency alone are an empty answer. */
function saysSomething(token: Token): boolean {
  if (token.kind !== "symbol") return true;
  return !"{}()[].,;:*^_".includes(token.text) && !isCurrency(token);
}
