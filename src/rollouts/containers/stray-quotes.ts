/**
 * Programs that write tables without quoting leave quotes in their cells, which a CSV parser takes
 * to enclose the lines between them. This module tells such lines from a real multi-line cell.
 */

import { isBlank } from "./dialect.js";

export const LINE_BREAKS = /\r\n?|\n/g;

function splitLines(raw: string, separator: string): string[][] {
  return raw
    .replace(/(?:\r\n?|\n)$/, "")
    .split(LINE_BREAKS)
    .map((line) => line.split(separator));
}

/**
 * Returns the rows that the parser joined into `raw`, or `undefined` if the quotes are real.
 * `width` is the number of columns.
 */
export function rowsJoinedIn(
  raw: string,
  separator: string,
  width: number,
): string[][] | undefined {
  const rows = splitLines(raw, separator);
  // An indented line is part of a quoted text.
  const isWhole = (row: readonly string[], at: number): boolean =>
    isBlank(row) || (row.length === width && (at === 0 || row[0] !== "" || rows[0]![0] === ""));
  if (width < 2 || !rows.every(isWhole)) return undefined;
  // Tabs are rare in texts. Commas are not, so their number alone proves nothing.
  return separator === "\t" || areAlike(rows.filter((row) => !isBlank(row))) ? rows : undefined;
}

/** Whether the lines agree, as rows do, in the kind of each cell beside the one with the quotes. */
function areAlike(rows: readonly string[][]): boolean {
  const [first, last] = [rows[0]!, rows.at(-1)!];
  const quoted = first.findIndex((cell) => cell.startsWith('"'));
  if (rows.length < 2 || !last[quoted]?.endsWith('"')) return false;
  // Prose has a space after each comma, and a quoted table of numbers has no words.
  const isProse = rows.some((row) => row.some((cell) => cell.startsWith(" ")));
  if (isProse || !/\p{L}/u.test(first[quoted]!)) return false;

  const columns = first.flatMap((_, at) => (at === quoted ? [] : [rows.map((row) => row[at]!)]));
  const isUniform = (cells: readonly string[]): boolean =>
    cells.every((cell) => !cell.includes('"') && kindOf(cell) === kindOf(cells[0]!));
  const isDistinctive = (cells: readonly string[]): boolean =>
    kindOf(cells[0]!) !== "text" || new Set(cells).size === 1;
  // With one other cell on two lines, `1,"It is⏎1,000"` would pass.
  const isEnough = columns.length * rows.length > 2;
  return isEnough && columns.every(isUniform) && columns.some(isDistinctive);
}

function kindOf(cell: string): "number" | "bool" | "text" {
  if (/^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(cell)) return "number";
  return /^(?:true|false)$/i.test(cell) ? "bool" : "text";
}
