/** Decides which piece of a text is its answer. */

import { MAX_CHARACTERS } from "../limits.js";
import { wordSet } from "../vocabulary.js";
import { boxedAnswer } from "./boxes.js";
import { findFormulas, type Span } from "./formulas.js";
import { jsonAnswer } from "./json.js";
import { NAMED_VALUES } from "./labels.js";
import { type Marker, readLastMarker } from "./markers.js";
import { openingModifier } from "./modifiers.js";
import { bareAnswer, firstList, isSubstantial, lastFormula, lastList } from "./prose.js";
import {
  beforeAppendix,
  endsInOperator,
  isStated,
  isUnevaluated,
  SENTENCE_END,
} from "./statements.js";
import { tidy } from "./tidy.js";

/** The commonest thing to follow a marker, which needs no search for formulas. */
const LONE_NUMERAL = /^ ?(-?\d+(?:[.,]\d+)*)$/;

/** What may stand between a marker and an answer that it states directly. */
const LEAD_IN = /^(?:[\s:*_$"“`}]|\\[(["])*/;

/** Up to three words that end a sentence, or come before its reason. */
const FEW_WORDS =
  /^([A-Za-z]{2,}(?: [A-Za-z]+){0,2}?)[*$"]*(?:[.!\n]|$| \(|,? (?:because|since|as) )/;

/** "The answer is correct" and the like are about an answer, and are not one. */
const REMARKS = wordSet(`
  correct right incorrect wrong valid verified confirmed reasonable consistent unique indeed
  follows below above given therefore thus then not
`);

/** A last sentence which says that there is no number to give. */
const DECLINES =
  /^(?:that )?(?:there (?:is|are) |it |I )?(infinitely many|no (?:such [a-z]+|solutions?)|(?:cannot|can['’]t) be [a-z]+|do(?:n['’]t| not) know|not enough [a-z]+)[^.\n]*\.?$/i;

/** The fence of a block of code, with the name of its language. */
const FENCE = /(?:```|~~~)[`~]{0,8}(?: ?[A-Za-z][\w+#-]{0,20}(?= {0,8}\r?\n))?/g;

/** After arithmetic, these lead to its result. */
const LEADS_TO_RESULT = /^(?:[\s$,]|\\\))*(?:which )?(?:is|equals|gives|makes)\b/;

/** The last marked answer; else the text if it is bare; else its last formula; else "". */
export function finalAnswer(text: string): string {
  const reply = withoutFences(afterThinking(text));
  const json = jsonAnswer(reply);
  if (json === undefined) return answerIn(reply);
  return lastMarked(json.after, true) ?? answerIn(json.value);
}

function answerIn(text: string): string {
  return lastMarked(text, false) ?? unmarked(text);
}

/** `answered` says that an answer came before this text, so that only a firm one replaces it. */
function lastMarked(text: string, answered: boolean): string | undefined {
  const { answer, after, cutOff } = boxedAnswer(text);
  const afterBox = answered || answer !== undefined || cutOff;
  const marked = readLastMarker(after, (marker) =>
    readMarked(after.slice(marker.end), marker, afterBox),
  );
  return marked ?? answer ?? (cutOff && !answered ? "" : undefined);
}

function afterThinking(text: string): string {
  // One quick search rules out both tags. A search for `<` stops at each `<<2*3=6>>` of GSM8K.
  if (!text.includes("k>")) return text;
  const close = "</think>";
  const reply = text.includes(close) ? text.slice(text.lastIndexOf(close) + close.length) : text;
  return reply.includes("<think>") ? "" : reply;
}

function withoutFences(text: string): string {
  return text.includes("```") || text.includes("~~~") ? text.replace(FENCE, "") : text;
}

function unmarked(text: string): string {
  return bareAnswer(text.trim()) ?? (lastFormula(text) || lastFormula(beforeAppendix(text)));
}

/** What a marker announces, if anything. After a box, only a direct statement replaces it. */
function readMarked(rest: string, { kind }: Marker, afterBox: boolean): string | undefined {
  if (kind === "tag") return unmarked(before(rest, "</answer>"));
  const window = rest.slice(0, MAX_CHARACTERS);
  const numeral = LONE_NUMERAL.exec(window)?.[1];
  if (numeral !== undefined) return rest.length > window.length ? unmarked(rest) : numeral;
  if (kind === "hashes") return readHashes(window);

  const clause = before(window, "</answer>");
  const spans = findFormulas(clause);
  const direct = directAnswer(clause, spans);
  if (direct !== undefined || (afterBox && kind === "claim")) return direct;
  const modified = afterBox ? undefined : modifiedAnswer(clause, spans);
  if (modified !== undefined) return modified;
  const words = wordAnswer(clause) ?? (afterBox ? undefined : phraseAnswer(clause));
  if (words !== undefined || afterBox || kind === "label") return words;
  const stated = lastList(clause, firstSentence(clause, spans));
  return stated && isStated(clause, stated) ? tidy(clause, stated) : undefined;
}

function before(text: string, end: string): string {
  const at = text.indexOf(end);
  return at < 0 ? text : text.slice(0, at);
}

/** `####` also opens a heading in Markdown, which has words and is followed by more text. */
function readHashes(rest: string): string | undefined {
  const text = rest.trim();
  const line = before(text, "\n");
  const answer = bareAnswer(before(line, "<").trim());
  return line === text || !/[A-Za-z]{3}/.test(line.replace(/\\[a-z]+/g, "")) ? answer : undefined;
}

/** The formula that a clause opens with, unless it is a subject, as in "$x$ is 5". */
function directAnswer(clause: string, spans: readonly Span[]): string | undefined {
  const [first] = spans;
  if (first === undefined || first.start > LEAD_IN.exec(clause)![0].length) return undefined;
  const list = firstList(clause, spans);
  const isStep = LEADS_TO_RESULT.test(clause.slice(list.end));
  if (isStep && isUnevaluated(clause.slice(list.start, list.end))) return undefined;
  if (endsInOperator(clause, list)) return undefined;
  const goesOn = /^[\s$\\)]* (?!because|since|as )[a-z]/.test(clause.slice(list.end));
  return goesOn && !isSubstantial(clause, list) ? undefined : tidy(clause, list);
}

/** "At least 5" and the like, where a clause opens with it and does not go on to work it out. */
function modifiedAnswer(clause: string, spans: readonly Span[]): string | undefined {
  const start = LEAD_IN.exec(clause)![0].length;
  const length = openingModifier(clause.slice(start));
  if (length === 0 || spans[0]?.start !== start + length) return undefined;
  const { end } = firstList(clause, spans);
  const isRestated = /^[^.\n]*\b(?:is|equals)[\s$\\(]*[-\d\\]/.test(clause.slice(end));
  return isRestated || clause.slice(start, end).includes("=")
    ? undefined
    : tidy(clause, { start, end });
}

function wordAnswer(clause: string): string | undefined {
  const words = FEW_WORDS.exec(clause.replace(LEAD_IN, ""))?.[1];
  return words?.split(" ").some((word) => REMARKS.has(word.toLowerCase())) ? undefined : words;
}

function phraseAnswer(clause: string): string | undefined {
  const phrase = clause.replace(LEAD_IN, "").trimEnd();
  return NAMED_VALUES.exec(phrase)?.[0] ?? DECLINES.exec(phrase)?.[1];
}

/** The formulas of the first sentence. One that ends in a colon goes on in the next line. */
function firstSentence(clause: string, spans: readonly Span[]): Span[] {
  const sentence: Span[] = [];
  let from = LEAD_IN.exec(clause)![0].length;
  for (const span of spans) {
    const gap = clause.slice(from, span.start).replace(/(?::|\\\[|\$\$)\s+/g, "");
    if (SENTENCE_END.test(gap) && !/\bor\b/i.test(gap)) break;
    if (isSubstantial(clause, span)) sentence.push(span);
    from = span.end;
  }
  return sentence;
}
