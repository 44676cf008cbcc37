/** Infers a CSV file's separator, header row and decimal mark from its first rows. */

import { parse, type Options } from "csv-parse/sync";
import { normalizedName } from "../mapping/names.js";
import { decimalsOf, type Decimals } from "../mapping/numerals.js";

export interface Dialect {
  readonly options: Options;
  readonly separator: string;
  /** The index of the header row. A title may stand above it. */
  readonly headerRow: number;
  readonly decimals: Decimals;
}

const SEPARATORS = [",", ";", "\t", "|"];
/** The header is among this many rows. */
const MAX_HEADER_ROWS = 30;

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

/**
 * Picks as the header the row that names the most known fields, or else the first that is wider than a
 * title. `score` says how well the rows fit this separator.
 */
function headerAmong(
  rows: readonly string[][],
  known: ReadonlySet<string>,
): [at: number, score: number] {
  const top = rows.slice(0, MAX_HEADER_ROWS);
  const widths = top.map((row) => row.filter((cell) => cell.trim() !== "").length);
  const hits = top.map(
    (row) => new Set(row.map(normalizedName).filter((name) => known.has(name))).size,
  );
  const [most, widest] = [Math.max(0, ...hits), Math.max(0, ...widths)];
  const at = top.findIndex((_, row) => hits[row] === most && widths[row]! > widest / 2);
  const place = at >= 0 ? at : Math.max(hits.indexOf(most), 0);

  const width = top[place]?.length ?? 0;
  const body = top.slice(place).filter((row) => !isBlank(row));
  const evenness = body.filter((row) => row.length === width).length / Math.max(body.length, 1);
  return [place, 4 * most + 2 * Number(width > 1) + evenness];
}

/** `known` holds the normalized names of the fields that could be read. */
export function dialectOf(head: string, known: ReadonlySet<string>): Dialect {
  const candidates = SEPARATORS.map((separator) => {
    const rows = rowsIn(head, optionsFor(separator));
    const [headerRow, score] = headerAmong(rows, known);
    return { separator, rows, headerRow, score };
  });
  const { separator, rows, headerRow } = candidates.reduce((a, b) => (b.score > a.score ? b : a));
  const options = { ...optionsFor(separator), trim: isPadded(head, headerRow, separator) };
  const body = (options.trim ? rowsIn(head, options) : rows).slice(headerRow + 1);
  const filled = body.filter((row) => !isBlank(row));
  return {
    options,
    separator,
    headerRow,
    decimals: decimalsOf(rows[headerRow] ?? [], filled, separator),
  };
}

/** Whether a space follows every separator, so that cells must be trimmed. Quoted cells are ignored. */
function isPadded(head: string, headerRow: number, separator: string): boolean {
  const lines = head
    .replace(/"[^"]*"?/g, '"')
    .split(/\r\n?|\n/)
    .slice(headerRow);
  const cells = lines.flatMap((line) => line.split(separator).slice(1));
  return cells[0]?.[0] === " " && cells.every((cell) => /^[ "]|^$/.test(cell));
}
