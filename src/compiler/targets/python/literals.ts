/**
 * Prints a recipe's numbers, texts and comments as Python, escaped so that they can never be read
 * as code.
 */

import type { Doc } from "prettier";
import { builders } from "prettier/doc";
import type { Interval } from "../../../base/interval.js";
import { placeOf, type Span } from "../../../base/source.js";

const { group, ifBreak, indent, join, line, softline } = builders;

export const WIDTH = 100;
const PIECE = /.{1,64}/gsu;

/** Characters that could end a line, be invisible in an editor, or look like another character. */
const UNPRINTABLE = /[\p{C}\p{Z}]/gu;
const ESCAPES: Readonly<Record<string, string>> = { " ": " ", "\n": "\\n", "\t": "\\t" };

/** Matches the start of a comment that a linter or type checker would read as a directive. */
const DIRECTIVE = /(^|#\s*)(?=(?:noqa|(?:type|pyright|mypy|ruff|flake8|isort|fmt)\s*:))/gi;

function escape(character: string): string {
  const digits = character.codePointAt(0)!.toString(16);
  const spelled =
    digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
  return ESCAPES[character] ?? spelled;
}

function quoted(text: string): string {
  const isPlain = text.replace(UNPRINTABLE, escape) === text && !/"|\\$/.test(text);
  if (isPlain) return `${text.includes("\\") ? "r" : ""}"${text}"`;
  return `"${text.replace(/["\\]/g, "\\$&").replace(UNPRINTABLE, escape)}"`;
}

export function printText(text: string): Doc {
  const pieces = (text.match(PIECE) ?? [""]).map(quoted);
  if (pieces.length === 1) return pieces[0]!;
  return group(["(", indent([line, join(line, pieces)]), line, ")"], { shouldBreak: true });
}

export function printLiteral(value: number | boolean | string): Doc {
  if (typeof value === "string") return printText(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  // Without an exponent Python would read an int, and torch cannot take one this large.
  if (Number.isFinite(value) && Math.abs(value) > 2 ** 53) return value.toExponential();
  return Object.is(value, -0) ? "-0.0" : String(value).replace("Infinity", "INF");
}

/** Prints an interval as an optional argument, which is left out if the interval is unbounded. */
export function printInterval({ low, high }: Interval): Doc[] {
  const isBounded = Number.isFinite(low) || Number.isFinite(high);
  return isBounded ? [["(", printLiteral(low), ", ", printLiteral(high), ")"]] : [];
}

/** Strips the folders from a path, because they are specific to the compiling machine. */
export function withoutFolders(path: string): string {
  return path.replace(/^.*[/\\]/s, "");
}

export function printPlace(span: Span): Doc {
  return printText(withoutFolders(placeOf(span)));
}

export function printComment(text: string, width = WIDTH): string[] {
  const safe = text.replace(/\t/g, " ").replace(UNPRINTABLE, escape).trim();
  const lines = safe.match(new RegExp(`\\S.{0,${width - 5}}(?= |$)|\\S+`, "gu")) ?? [""];
  return lines.map((words) => `# ${words.replace(DIRECTIVE, "$1'")}`.trimEnd());
}

export function printItems(open: string, items: readonly Doc[], close: string): Doc {
  if (items.length === 0) return open + close;
  return group([
    open,
    indent([
      softline,
      join(
        [",", line],
        items.map((item) => group(item)),
      ),
      ifBreak(","),
    ]),
    softline,
    close,
  ]);
}

export function printCall(callee: string, ...args: Doc[]): Doc {
  return printItems(`${callee}(`, args, ")");
}

export function printDictionary(entries: Iterable<readonly [string, Doc]>): Doc {
  return printItems(
    "{",
    [...entries].map(([key, value]) => [printText(key), ": ", value]),
    "}",
  );
}

export function printTexts(texts: readonly string[]): Doc {
  return printItems("[", texts.map(printText), "]");
}
