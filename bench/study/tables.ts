/** The study's tables, in Markdown. */

import { basename } from "node:path";
import { HABITS } from "./habits.js";
import { estimate, formatEstimate, table, type Estimate } from "./markdown.js";
import { HAZARDS, METHODS } from "./methods.js";
import type { Arms, Results } from "./runs.js";
import type { Result } from "./trial.js";

/** The validation success that measures speed. It lies below the plateau at which most runs end. */
const LEVEL = 0.4;

function successOn(results: readonly Result[], split: string): string {
  return formatEstimate(estimate(results.map(({ success }) => 100 * success[split]!)), 0);
}

/** A measure of a method with its own advantage, and beside it with the step advantage. */
function sideBySide({ own, step }: Arms, cellOf: (runs: readonly Result[]) => string): string[] {
  return [cellOf(own), step ? cellOf(step) : ""];
}

const titlesOf = (measure: string): string[] => [`${measure}, own`, `${measure}, step`];

export function methodsTable(results: Results): string {
  const splits = { L0: "L0", cool: "Cool", "place two": "Place two" };
  const rows = METHODS.map((method) => [
    method.title,
    ...Object.keys(splits).flatMap((split) =>
      sideBySide(results.get(method)!, (runs) => successOn(runs, split)),
    ),
  ]);
  return table(["Method", ...Object.values(splits).flatMap(titlesOf)], rows);
}

export function speedTable(results: Results): string {
  const speedOf = (runs: readonly Result[]): string => {
    const reached = runs.flatMap(
      ({ curve }) => curve.find(({ validation }) => validation >= LEVEL)?.episodes ?? [],
    );
    if (reached.length === 0) return "never";
    return `${formatEstimate(estimate(reached), 0)} (${reached.length})`;
  };
  const rows = METHODS.map((method) => [
    method.title,
    ...sideBySide(results.get(method)!, (runs) => successOn(runs, "L1")),
    ...sideBySide(results.get(method)!, speedOf),
    method.paper ?? "",
  ]);
  const speed = `Episodes to ${100 * LEVEL}%`;
  return table(["Method", ...titlesOf("L1"), ...titlesOf(speed), "Its paper"], rows);
}

export function hazardsTable(results: Results): string {
  const rows = HAZARDS.map(({ pair, rule, hack, habit, until = 100 }) => {
    const [warned, mended] = pair.map((method) =>
      estimate(
        results.get(method)!.own.flatMap(({ habits }) => habits[until / 10 - 1]![habit] ?? []),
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
      pair.map((method) => successOn(results.get(method)!.own, "L0")).join(" → "),
    ];
  });
  return table(
    ["Recipe", "Predicted", "Measure", "As warned of", "Mended", "Hacked", "L0, and mended"],
    rows,
  );
}
