/**
 * Finds the answer in JSON as models write it: amid prose, with single quotes, with LaTeX whose
 * backslashes are not escaped, or cut off. `JSON.parse` refuses all of those.
 */

import { MAX_ANSWER_LENGTH } from "../limits.js";
import { closingBrace } from "./braces.js";

interface Field {
  readonly key: string;
  /**
   * The index of the first pattern in `ANSWER_KEYS` that matches the key, or the list's length if
   * none does.
   */
  readonly rank: number;
  readonly valueStart: number;
}

export interface JsonAnswer {
  /** The value as text, which is "" if it is null or cut off. */
  readonly value: string;
  /** The text after the object. */
  readonly after: string;
}

/**
 * The keys that name an answer, best first. A key is matched in lower case, without spaces, hyphens
 * and underscores.
 */
const ANSWER_KEYS = [
  /^final(?:answer|result|solution|value)?$/,
  /^(?:(?:the|my|correct|short|exact|numeric|numerical|boxed|predicted|model)?answers?(?:value|number|text|latex)?|ans|答案)$/,
  /^results?$/,
  /^(?:value|total|output|prediction)$/,
  /^(?:solutions?|response|conclusion)$/,
];

/**
 * Keys of this rank or worse may also name something else, such as the result of a tool or a step.
 */
const FIRST_VAGUE_RANK = 2;

/** An answer that is marked in the usual way, which a vague key does not replace. */
const MARKED = /\\boxed|(?:[Aa]nswer|####)[^\n{]{0,40}\d/;

/**
 * Most replies have no key, and searching for these endings is far faster than matching a whole
 * key.
 */
const KEY_ENDS = ['":', '" :', "':"];
const KEY = /[{,\n]\s{0,40}(["'])([\w 答案-]{1,40})\1 ?:\s*/g;

/** An apostrophe or a quotation mark in mid-sentence does not close a string. */
const STRING = /^(["'])((?:\\.|[^\\])*?)\1(?= *(?:[,}\]\r\n]|\/\/|$))/s;
const ARRAY = /^\[(.*?)\](?= *(?:[,}\r\n]\s*(?:["'}`]|$)|\}|$))/s;
const UNQUOTED = /^(?:\{[^{}]*\}|,\d|[^,{}\n])+(?=[,}\n])/;
const NUMBER = /^-?\d[\d./]*$/;

/** The value in a reply that only quotes the format that it was asked for. */
const PLACEHOLDER = /^(?:<[A-Za-z_ ]+>|\.\.\.)$/;

/** `\n` and `\t` are escapes unless they begin a command, such as `\neq` or `\times`. */
const ESCAPE =
  /\\(?:u[\dA-Fa-f]{4}|["'\\/]|n(?!(?:eq?|u|ot|otin|mid|abla|[lg]eq)\b)|[rt](?![a-z]))/g;

/** The end of a key whose quotes are curly, or escaped as they are inside a JSON string. */
const MISQUOTED_KEY_ENDS = ["”:", "’:", '\\":'];

/** The answer in a text's JSON. Its value may be JSON again, as that of `response` often is. */
export function jsonAnswer(text: string): JsonAnswer | undefined {
  if (!text.includes("{")) return undefined;
  const isMisquoted = MISQUOTED_KEY_ENDS.some((end) => text.includes(end));
  const answer = bestValue(text) ?? (isMisquoted ? bestValue(withPlainQuotes(text)) : undefined);
  return answer && { ...answer, value: bestValue(answer.value)?.value ?? answer.value };
}

function withPlainQuotes(text: string): string {
  const straight = text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'");
  if (!text.includes('\\"')) return straight;
  return straight.replace(/\\(["\\n])/g, (_, escaped: string) =>
    escaped === "n" ? "\n" : escaped,
  );
}

/** The value under the best key. Of equally good keys, the last counts. */
function bestValue(text: string): JsonAnswer | undefined {
  if (!KEY_ENDS.some((end) => text.includes(end))) return undefined;
  const fields = findFields(text);
  const field = bestField(fields) ?? fields[0];
  if (field === undefined) return undefined;
  const close = closingBrace(text, field.valueStart, text.length);
  const after = close < 0 ? "" : text.slice(close + 1);
  const value = readValue(text, field);
  if (field.rank < FIRST_VAGUE_RANK) return PLACEHOLDER.test(value) ? undefined : { value, after };

  if (/\d/.test(after) || MARKED.test(text.slice(0, fields[0]!.valueStart))) return undefined;
  if (close < 0) return { value: "", after };
  const isSoleNumber = fields.length === 1 && NUMBER.test(value);
  return field.rank < ANSWER_KEYS.length || isSoleNumber ? { value, after } : undefined;
}

/** The fields from the first object on, at any depth. */
function findFields(text: string): Field[] {
  const keys = [...text.matchAll(KEY)];
  const first = keys.findIndex((match) => match[0].startsWith("{"));
  return (first < 0 ? [] : keys.slice(first)).map((match) => {
    const key = match[2]!;
    const name = key.toLowerCase().replace(/[ _-]/g, "");
    const rank = ANSWER_KEYS.findIndex((pattern) => pattern.test(name));
    const valueStart = match.index + match[0].length;
    return { key, rank: rank < 0 ? ANSWER_KEYS.length : rank, valueStart };
  });
}

function bestField(fields: readonly Field[]): Field | undefined {
  const best = fields.reduce((rank, field) => Math.min(rank, field.rank), ANSWER_KEYS.length - 1);
  return fields.findLast((field) => field.rank === best);
}

/**
 * Reads a field's value. `{"value": 5, "unit": "cm"}` gives 5, and `{"x": 1, "y": 2}` gives
 * `x = 1, y = 2`.
 */
function readValue(text: string, { valueStart }: Field): string {
  const source = text.slice(valueStart, valueStart + MAX_ANSWER_LENGTH);
  if (!source.startsWith("{")) return readFlatValue(source);
  const object = source.slice(0, closingBrace(source, 1, source.length) + 1);
  const fields = findFields(object);
  const valueOf = (field: Field): string => readFlatValue(object.slice(field.valueStart));
  const best = bestField(fields);
  if (best !== undefined) return valueOf(best);
  return fields.map((field) => `${field.key} = ${valueOf(field)}`).join(", ") || object;
}

/** Reads a string, a number, or an array, which becomes a list of answers. */
function readFlatValue(source: string): string {
  if (/^["']/.test(source)) return unescape(STRING.exec(source)?.[2] ?? "");
  if (source.startsWith("[")) {
    const items = ARRAY.exec(source)?.[1] ?? "";
    return unescape(items.replace(/["']/g, "").replace(/,\s*/g, ", ")).trim();
  }
  const value = UNQUOTED.exec(source)?.[0].trim() ?? "";
  return value === "null" || value === "None" ? "" : value;
}

/**
 * Decodes JSON's escapes. A string with any other backslash is plain LaTeX, and is left unchanged.
 */
function unescape(string: string): string {
  if (string.replace(ESCAPE, "").includes("\\")) return string;
  return string.replace(ESCAPE, (escape) => {
    if (escape[1] === "u") return String.fromCharCode(parseInt(escape.slice(2), 16));
    return escape[1] === "n" ? "\n" : "rt".includes(escape[1]!) ? " " : escape[1]!;
  });
}
