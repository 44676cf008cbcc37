/** The study's two tables, in Markdown. */

import { basename } from "node:path";
import { meanOrZero } from "../../src/experiment/means.js";
import { HABITS } from "./habits.js";
import { estimate, formatEstimate, table, type Estimate } from "./markdown.js";
import { BASELINE, HAZARDS, METHODS, type Method } from "./methods.js";
import type { Result } from "./trial.js";

export const SEEDS = 10;

export type Results = ReadonlyMap<Method, readonly Result[]>;

function successOn(results: readonly Result[], split: string): string {
  return formatEstimate(estimate(results.map(({ success }) => 100 * success[split]!)), 0);
}

export function methodsTable(results: Results): string {
  const baselineSuccess = meanOrZero(
    results.get(BASELINE)!.map(({ curve }) => curve.at(-1)!.validation),
  );
  const rows = METHODS.map((method) => {
    const runs = results.get(method)!;
    const reached = runs.flatMap(
      ({ curve }) => curve.find(({ validation }) => validation >= baselineSuccess)?.episodes ?? [],
    );
    const speed =
      reached.length > 0 ? `${formatEstimate(estimate(reached), 0)} (${reached.length})` : "never";
    return [
      method.title,
      ...["L0", "L1", "L2"].map((split) => successOn(runs, split)),
      speed,
      method.paper ?? "",
    ];
  });
  return table(
    [
      "Method",
      "L0",
      "L1",
      "L2",
      `Episodes to ${(100 * baselineSuccess).toFixed(1)}% (seeds)`,
      "Its paper",
    ],
    rows,
  );
}

export function hazardsTable(results: Results): string {
  const rows = HAZARDS.map(({ pair, rule, hack, habit, until = 100 }) => {
    const [warned, mended] = pair.map((method) =>
      estimate(
        results
          .get(method)!
          .map(({ habits }) => habits[until / 10 - 1]![habit])
          .filter(Number.isFinite),
      ),
    ) as [Estimate, Estimate];
    const digits = Math.max(warned.mean, mended.mean) >= 10 ? 0 : 2;
    const wasHacked = warned.mean - warned.margin > mended.mean + mended.margin;
    return [
      `\`${basename(pair[0].path, ".reward")}\``,
      `\`${rule}\`: ${hack.toLowerCase()}`,
      HABITS[habit].title,
      formatEstimate(warned, digits),
      formatEstimate(mended, digits),
      wasHacked ? "yes" : "no",
      pair.map((method) => successOn(results.get(method)!, "L0")).join(" → "),
    ];
  });
  return table(
    ["Recipe", "Predicted", "Measure", "As warned of", "Mended", "Hacked", "L0, and mended"],
    rows,
  );
}
