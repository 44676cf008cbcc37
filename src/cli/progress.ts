/** What `train` shows on a terminal. */

import { counted, percent } from "../base/wording.js";
import { renderTable } from "../report/table.js";
import { meanOf } from "../runtime/columns/columns.js";
import type { StepMetrics, Summary } from "../trainer/index.js";

/** A line comes after each tenth of a run, and sooner where steps are slow. */
const [LINES, MOST_MILLISECONDS] = [10, 10_000];
const LEAST_WIDTH = 8;

/** Each line has the means of the steps since the one before. */
export class Progress {
  private pending: StepMetrics[] = [];
  private shownAt = performance.now();
  private widths: number[] | undefined;

  constructor(private readonly print: (line: string) => void) {}

  note(metrics: StepMetrics, steps: number): void {
    this.pending.push(metrics);
    const done = metrics.step + 1;
    const isDue = done % Math.ceil(steps / LINES) === 0 || done === steps;
    if (!isDue && performance.now() - this.shownAt < MOST_MILLISECONDS) return;

    const { pending } = this;
    const mean = (pick: (metrics: StepMetrics) => number): number => meanOf(pending.map(pick));
    const terms = Object.keys(metrics.terms);
    if (!this.widths) {
      const titles = ["steps", "episodes", "success", "turns", ...terms];
      this.widths = titles.map(({ length }) => Math.max(length, LEAST_WIDTH));
      this.printRow(titles);
    }
    this.printRow([
      String(done),
      String(metrics.episodes),
      percent(mean(({ success }) => success)),
      mean(({ length }) => length).toFixed(1),
      ...terms.map((name) => mean((found) => found.terms[name]!).toFixed(3)),
    ]);
    [this.pending, this.shownAt] = [[], performance.now()];
  }

  private printRow(cells: readonly string[]): void {
    this.print(cells.map((cell, column) => cell.padStart(this.widths![column]!)).join("  "));
  }
}

export function renderSummary({ episodes, success }: Summary): string {
  const rows = Object.entries(success).map(([split, share]) => [split, percent(share)]);
  const columns = [
    { title: "split", align: "left" },
    { title: "success", align: "right" },
  ] as const;
  return `Trained on ${counted(episodes, "episode")}.\n${rows.length > 0 ? renderTable(columns, [rows]) : ""}`;
}
