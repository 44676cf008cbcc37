/** Renders tables for a terminal. */

import { printable, shorten } from "../base/wording.js";

export interface TableColumn {
  readonly title: string;
  readonly align: "left" | "right";
  /** A prose column's cells are never shortened, so it should come last. */
  readonly isProse?: boolean;
}

const MAX_CELL_WIDTH = 40;
const MAX_RULE_WIDTH = 80;
const GAP = "  ";

/** Rows come in sections, with a rule between them. */
export function renderTable(
  columns: readonly TableColumn[],
  sections: readonly (readonly string[])[][],
): string {
  const clean = (row: readonly string[]): string[] =>
    row.map((cell, at) => printable(columns[at]!.isProse ? cell : shorten(cell, MAX_CELL_WIDTH)));
  const parts = [[columns.map(({ title }) => title)], ...sections].map((rows) => rows.map(clean));
  const widths = columns.map((_, column) =>
    parts.flat().reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), 0),
  );

  const line = (row: readonly string[]): string => {
    const cells = row.map((cell, column) => {
      const padding = " ".repeat(widths[column]! - widthOf(cell));
      return columns[column]!.align === "left" ? cell + padding : padding + cell;
    });
    return `${cells.join(GAP).trimEnd()}\n`;
  };
  const rule = line(widths.map((width) => "─".repeat(Math.min(width, MAX_RULE_WIDTH))));
  return parts.map((rows) => rows.map(line).join("")).join(rule);
}

/**
 * Approximates a text's width in a terminal: marks take no cell, and ideographs and emoji take two.
 */
function widthOf(text: string): number {
  const wide =
    text.match(/[\p{Ideographic}\p{Emoji_Presentation}\u3040-\u30FF\uAC00-\uD7AF]/gu)?.length ?? 0;
  return [...text.replace(/\p{Mark}/gu, "")].length + wide;
}

/**
 * Returns a formatter that lines up the decimal points of these numbers, with up to three decimals.
 */
export function numberFormat(numbers: readonly number[]): (value: number) => string {
  const isExactWith = (decimals: number): boolean =>
    numbers.every((value) => Math.abs(value - Number(value.toFixed(decimals))) < 1e-9);
  const decimals = [0, 1, 2].find(isExactWith) ?? 3;
  return (value) => {
    const size = Math.abs(value);
    if (size >= 1e9 || (size >= 1e-9 && size < 5e-4)) return value.toExponential(1);
    return (size < 1e-9 ? 0 : value).toFixed(decimals);
  };
}
