/** The study's two tables, in Markdown. */

import { basename } from "node:path";
import { meanOrZero } from "../../src/trainer/metrics.js";
import { HABITS } from "./habits.js";
import { BASELINE, HAZARDS, METHODS, type Method } from "./methods.js";
import type { Result } from "./trial.js";
import { estimate, shown, table, type Estimate } from "./writing.js";

export const SEEDS = 10;

export type Results = ReadonlyMap<Method, readonly Result[]>;

function successOn(results: readonly Result[], split: string): string {
  return shown(estimate(results.map(({ success }) => 100 * success[split]!)), 0);
}

export function methodsTable(results: Results): string {
  const mark = meanOrZero(results.get(BASELINE)!.map(({ curve }) => curve.at(-1)!.validation));
  const rows = METHODS.map((method) => {
    const found = results.get(method)!;
    const reached = found.flatMap(
      ({ curve }) => curve.find(({ validation }) => validation >= mark)?.episodes ?? [],
    );
    const speed =
      reached.length > 0 ? `${shown(estimate(reached), 0)} (${reached.length})` : "never";
    return [
      method.title,
      ...["L0", "L1", "L2"].map((split) => successOn(found, split)),
      speed,
      method.paper ?? "",
    ];
  });
  return table(
    ["Method", "L0", "L1", "L2", `Episodes to ${(100 * mark).toFixed(1)}% (seeds)`, "Its paper"],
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
    const didIt = warned.mean - warned.margin > mended.mean + mended.margin;
    return [
      `\`${basename(pair[0].path, ".reward")}\``,
      `\`${rule}\`: ${hack.toLowerCase()}`,
      HABITS[habit].title,
      shown(warned, digits),
      shown(mended, digits),
      didIt ? "yes" : "no",
      pair.map((method) => successOn(results.get(method)!, "L0")).join(" → "),
    ];
  });
  return table(
    ["Recipe", "Predicted", "Measure", "As warned of", "Mended", "Hacked", "L0, and mended"],
    rows,
  );
}
