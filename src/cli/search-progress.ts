/** Prints the progress and the summary of `search`. */

import { counted, listOf, printable, shorten } from "../base/wording.js";
import { renderTable } from "../report/table.js";
import { meanOf } from "../runtime/columns/columns.js";
import { ranked } from "../search/candidates.js";
import type { Candidate, Summary } from "../search/index.js";
import { showScore, TITLES } from "../search/titles.js";

const COLUMNS = ["round", "refused", "trained", "   mean", "   best"];
/** A line then fits in 120 columns. */
const FORMULA_WIDTH = 76;

/**
 * One round's line. The mean and the best are over the scored candidates. Round 1 also gets the
 * heading.
 */
export function renderRound(candidates: readonly Candidate[], areSuccessRates: boolean): string {
  const { round } = candidates[0]!;
  const [best] = ranked(candidates);
  const scored = candidates.filter(({ status }) => status === "scored");
  const mean = meanOf(scored.map(({ score }) => score!));
  const cells = [
    round,
    candidates.filter(({ status }) => status === "refused").length,
    candidates.filter(({ trained }) => trained).length,
    ...(best ? [mean, best.score!].map((score) => showScore(score, areSuccessRates)) : []),
  ].map((cell, column) => String(cell).padStart(COLUMNS[column]!.length));
  const line = [...cells, ...(best ? [printable(shorten(best.formula, FORMULA_WIDTH))] : [])].join(
    "  ",
  );
  return round === 1 ? `${COLUMNS.join("  ")}  its formula\n${line}` : line;
}

export function renderSearch(
  summary: Summary,
  path: string | undefined,
  areSuccessRates: boolean,
): string {
  const { verdict, best, findings, success, bestCandidate, baselines, trials } = summary;
  const splits = Object.keys(success);
  const rows = Object.entries({
    ...(bestCandidate && { candidate: bestCandidate.success }),
    ...baselines,
  }).map(([name, scores]) => [
    TITLES[name]!,
    ...splits.map((split) =>
      split in scores ? showScore(scores[split]!, areSuccessRates) : "failed",
    ),
  ]);
  const columns = [
    { title: "on fresh seeds", align: "left" } as const,
    ...splits.map((title) => ({ title, align: "right" }) as const),
  ];
  return [
    `\nThe best recipe, after ${counted(trials, "trial")}${path ? `, is in ${printable(path)}` : ""}:\n`,
    best
      .split("\n")
      .map((line) => line && `  ${printable(line)}`)
      .join("\n"),
    renderTable(columns, [rows]),
    `${printable(verdict)}\n`,
    ...(findings.length > 0
      ? [
          `The checker finds ${listOf(findings, "and")} in the recipe, as \`rewardc check\` shows.\n`,
        ]
      : []),
  ].join("\n");
}
