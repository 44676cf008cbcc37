/** How a CSV file was saved, as far as its first rows tell. */

import { parse, type Options } from "csv-parse/sync";
import { plainName } from "../mapping/names.js";
import { decimalsOf, type Decimals } from "../mapping/numerals.js";

export interface Dialect {
  readonly options: Options;
  readonly separator: string;
  /** How many rows stand above the header. */
  readonly above: number;
  readonly decimals: Decimals;
}

const SEPARATORS = [",", ";", "\t", "|"];
/** The header is among this many rows. */
const TOP = 30;

export const isBlank = (row: readonly string[]): boolean => row.every((cell) => cell.trim() === "");

function optionsFor(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
  };
}

function rowsIn(head: string, options: Options): string[][] {
  return parse(head, { ...options, skip_records_with_error: true });
}

/** The row that names the most known fields. Without any, the first that is no mere title. */
function headerAmong(
  rows: readonly string[][],
  known: ReadonlySet<string>,
): [at: number, merit: number] {
  const top = rows.slice(0, TOP);
  const widths = top.map((row) => row.filter((cell) => cell.trim() !== "").length);
  const hits = top.map((row) => new Set(row.map(plainName).filter((name) => known.has(name))).size);
  const [most, widest] = [Math.max(0, ...hits), Math.max(0, ...widths)];
  const at = top.findIndex((_, row) => hits[row] === most && widths[row]! > widest / 2);
  const place = at >= 0 ? at : Math.max(hits.indexOf(most), 0);

  const width = top[place]?.length ?? 0;
  const body = top.slice(place).filter((row) => !isBlank(row));
  const evenness = body.filter((row) => row.length === width).length / Math.max(body.length, 1);
  return [place, 4 * most + 2 * Number(width > 1) + evenness];
}

/** `known` has the plain names of the fields that could be read. */
export function dialectOf(head: string, known: ReadonlySet<string>): Dialect {
  const candidates = SEPARATORS.map((separator) => {
    const rows = rowsIn(head, optionsFor(separator));
    const [above, merit] = headerAmong(rows, known);
    return { separator, rows, above, merit };
  });
  const { separator, rows, above } = candidates.reduce((a, b) => (b.merit > a.merit ? b : a));
  const options = { ...optionsFor(separator), trim: isPadded(head, above, separator) };
  const body = (options.trim ? rowsIn(head, options) : rows).slice(above + 1);
  const filled = body.filter((row) => !isBlank(row));
  return { options, separator, above, decimals: decimalsOf(rows[above] ?? [], filled, separator) };
}

/** A text may begin with a space, but not every cell of every row does. Quoted cells tell nothing. */
function isPadded(head: string, above: number, separator: string): boolean {
  const lines = head
    .replace(/"[^"]*"?/g, '"')
    .split(/\r\n?|\n/)
    .slice(above);
  const cells = lines.flatMap((line) => line.split(separator).slice(1));
  return cells[0]?.[0] === " " && cells.every((cell) => /^[ "]|^$/.test(cell));
}
