/** Plots a curve for a terminal, in block characters. */

import { significant } from "../base/wording.js";

const HEIGHT = 4;
const BLOCKS = " ▁▂▃▄▅▆▇█";

/**
 * Draws a column for each value, over an x axis from 0 to `last`. Columns rise from 0, or from the
 * lowest value if that is negative.
 */
export function renderPlot(values: readonly number[], last: number, label: string): string {
  const finite = values.filter(Number.isFinite);
  const [low, high] = [Math.min(0, ...finite), Math.max(0, ...finite)];
  const [bottom, top] = [low, high].map((end) => significant(end, 3)) as [string, string];
  const margin = Math.max(bottom.length, top.length);

  const rows = Array.from({ length: HEIGHT }, (_, row) => {
    const cells = values.map((value) => {
      if (!Number.isFinite(value)) return "?";
      const eighths = Math.round((8 * HEIGHT * (value - low)) / (high - low || 1));
      return BLOCKS[Math.min(Math.max(eighths - 8 * (HEIGHT - 1 - row), 0), 8)];
    });
    return `${(row === 0 ? top : "").padStart(margin)} │${cells.join("")}`;
  });
  const half = (values.length - 1) / 2;
  const ticks = `${"0".padEnd(half)}${(last % 2 === 0 ? String(last / 2) : "").padEnd(half)}${last}`;
  const axis = [
    `${bottom.padStart(margin)} └${"─".repeat(values.length)} ${label}`,
    " ".repeat(margin + 2) + ticks,
  ];
  return [...rows, ...axis].map((line) => line.trimEnd()).join("\n");
}
