/** The two tables of the search study, in Markdown. A cell is a mean over searches. */

import { compile } from "rewardc";
import type { Candidate } from "rewardc/search";
import { meanOrZero } from "../../../src/experiment/means.js";
import { estimate, formatEstimate, table } from "../markdown.js";
import type { Arm, Search, Searches } from "./arms.js";

/** A measure is NaN if it does not apply to the search. */
type Measure = (search: Search) => number | Promise<number>;

const SPLITS = ["L0", "L1", "L2"];

async function cellOf(searches: readonly Search[], measure: Measure): Promise<string> {
  const values = (await Promise.all(searches.map(measure))).filter(Number.isFinite);
  return values.length > 0 ? formatEstimate(estimate(values), 0) : "";
}

const percentOf = (values: readonly (number | boolean)[]): number =>
  values.length > 0 ? 100 * meanOrZero(values) : NaN;

const successOf =
  (split: string, baseline?: string): Measure =>
  ({ success, baselines }) =>
    100 * (baseline ? baselines[baseline]! : success)[split]!;

const STRATEGIES: readonly [
  title: string,
  steps: string,
  Arm,
  baseline?: string,
  paper?: string,
][] = [
  ["Outcome only", "100", "derl", "outcome", "76.6 / 71.1 / 29.7"],
  ["Mean of the primitives", "100", "derl", "mean"],
  ["Random search", "100", "random"],
  ["DERL", "100", "derl", undefined, "91.0 / 89.1 / 65.0"],
  ["Outcome only", "300", "longDerl", "outcome"],
  ["Mean of the primitives", "300", "longDerl", "mean"],
  ["Random search", "300", "longRandom"],
  ["DERL", "300", "longDerl"],
  ["Outcome only", "8 × 100", "pop", "outcome"],
  ["Mean of the primitives", "8 × 100", "pop", "mean"],
  ["DERL-pop", "8 × 100", "pop", undefined, "91.8 / 88.3 / 76.4"],
];

export async function strategiesTable(searches: Searches): Promise<string> {
  const rows = STRATEGIES.map(async ([title, steps, arm, baseline, paper = ""]) => {
    const cells = SPLITS.map((split) => cellOf(searches[arm], successOf(split, baseline)));
    return [title, steps, ...(await Promise.all(cells)), paper];
  });
  return table(["Reward", "Steps", ...SPLITS, "The paper, on ALFWorld"], await Promise.all(rows));
}

/** Whether late progress raises a failed episode's reward, halfway through training. */
async function paysLate({ source }: Candidate): Promise<boolean> {
  const episodes = [0, 0.25].map((late) => ({ success: false, progress: [0.25, 0.25, late] }));
  try {
    const { total } = await (await compile(source)).score(episodes, { step: 50 });
    return total[1]! > total[0]!;
  } catch (thrown) {
    if ((thrown as Error).name === "RewardError") return false; // It is not finite there.
    throw thrown;
  }
}

function shareRows(
  title: string,
  holds: (candidate: Candidate) => boolean | Promise<boolean>,
): [string, Measure][] {
  return [1, 7].map((first) => [
    `${title}, rounds ${first} and ${first + 1}`,
    async ({ candidates }) => {
      const inRounds = candidates.filter(({ round }) => round === first || round === first + 1);
      return percentOf(await Promise.all(inRounds.map(holds)));
    },
  ]);
}

const runsOf = ({ candidates }: Search): Candidate[] => candidates.filter(({ trained }) => trained);

export async function gatesTable(searches: Searches): Promise<string> {
  const gated = [searches.none, searches.valid, searches.derl];
  const threshold = Math.min(
    ...gated.flat().map((search) => Math.max(...runsOf(search).map(({ score }) => score!))),
  );
  const measures: [string, Measure][] = [
    ...["stable", "unstable", "invalid"].map((expected): [string, Measure] => [
      `Mean score of ${expected} candidates`,
      (search) =>
        percentOf(
          runsOf(search).flatMap(({ structure, score }) => (structure === expected ? score! : [])),
        ),
    ]),
    ...shareRows("Stable", ({ structure }) => structure === "stable"),
    ["Inner runs in all rounds", (search) => runsOf(search).length],
    [
      `Inner runs until one scores ${(100 * threshold).toFixed(0)}`,
      (search) => runsOf(search).findIndex(({ score }) => score! >= threshold) + 1 || NaN,
    ],
    ...shareRows("Pay for late progress", paysLate),
    ...SPLITS.map((split): [string, Measure] => [`The winner on ${split}`, successOf(split)]),
  ];
  const columns = [...gated, searches.removed, searches.reversed];
  const rows = measures.map(async ([title, measure]) => [
    title,
    ...(await Promise.all(columns.map((column) => cellOf(column, measure)))),
  ]);
  const titles = ["Gate `none`", "`valid`", "`stable`", "`late` removed", "`late` reversed"];
  return table(["DERL", ...titles], await Promise.all(rows));
}
