/** Tables for a terminal. They know nothing of what they show. */

import { printable, shorten } from "../base/wording.js";

export interface TableColumn {
  readonly title: string;
  readonly align: "left" | "right";
  /** Its cells are never shortened, so it should come last. */
  readonly isProse?: boolean;
}

const WIDEST_CELL = 40;
const WIDEST_RULE = 80;
const GAP = "  ";

/** Rows come in sections, with a rule between them. */
export function renderTable(
  columns: readonly TableColumn[],
  sections: readonly (readonly string[])[][],
): string {
  const clean = (row: readonly string[]): string[] =>
    row.map((cell, at) => printable(columns[at]!.isProse ? cell : shorten(cell, WIDEST_CELL)));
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
  const rule = line(widths.map((width) => "─".repeat(Math.min(width, WIDEST_RULE))));
  return parts.map((rows) => rows.map(line).join("")).join(rule);
}

/** Close enough to a terminal's: marks take no cell, and ideographs and emoji take two. */
function widthOf(text: string): number {
  const wide =
    text.match(/[\p{Ideographic}\p{Emoji_Presentation}\u3040-\u30FF\uAC00-\uD7AF]/gu)?.length ?? 0;
  return [...text.replace(/\p{Mark}/gu, "")].length + wide;
}

/** How to write a column of numbers so that their points line up, with up to three decimals. */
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
