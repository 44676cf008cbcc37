/** The tables of the search study, in Markdown. A cell is a mean over searches. */

import { readFileSync } from "node:fs";
import { compile } from "rewardc";
import type { Candidate } from "rewardc/search";
import { meanOrZero } from "../../../src/experiment/means.js";
import { estimate, formatEstimate, table } from "../markdown.js";
import { runTrials, SEEDS } from "../runs.js";
import type { Result } from "../trial.js";
import type { Search, Searches } from "./arms.js";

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

const KINDS = ["cool", "place two"];
/** Each winner is trained on this many more seeds, for its success on each kind of task in L2. */
const KIND_SEEDS = 3;

/** The mean training score of the last round's candidates. */
const lastRound: Measure = ({ candidates }) =>
  percentOf(
    candidates.flatMap(({ round, status, score }) =>
      round === candidates.at(-1)!.round && status === "scored" ? score! : [],
    ),
  );

const cellsOf = (searches: readonly Search[], baseline?: string): Promise<string[]> =>
  Promise.all(SPLITS.map((split) => cellOf(searches, successOf(split, baseline))));

/** `groups` are the runs of each search, or single runs. */
function successCell(groups: readonly Result[][], splits: readonly string[]): string {
  const means = groups.map((runs) =>
    percentOf(runs.flatMap(({ success }) => splits.map((split) => success[split]!))),
  );
  return formatEstimate(estimate(means), 0);
}

async function fixedRow(title: string, name: string): Promise<string[]> {
  const path = `recipes/${name}.reward`;
  const text = readFileSync(path, "utf8");
  const runs = await runTrials(Array.from({ length: SEEDS }, (_, seed) => [{ path, text, seed }]));
  const columns = [["L0"], ["L1"], KINDS, ...KINDS.map((kind) => [kind])];
  return [title, ...columns.map((splits) => successCell(runs, splits)), ""];
}

async function searchedRow(title: string, searches: readonly Search[]): Promise<string[]> {
  const runs = await runTrials(
    searches.map(({ best: text }, index) =>
      Array.from({ length: KIND_SEEDS }, (_, at) => ({
        path: "best.reward",
        text,
        seed: KIND_SEEDS * index + at,
      })),
    ),
  );
  const kinds = KINDS.map((kind) => successCell(runs, [kind]));
  return [title, ...(await cellsOf(searches)), ...kinds, await cellOf(searches, lastRound)];
}

export async function strategiesTable(searches: Searches): Promise<string> {
  return table(
    ["Reward", ...SPLITS, "Cool", "Place two", "Last round"],
    [
      await fixedRow("Outcome only", "outcome"),
      await fixedRow("GiGPO", "gigpo"),
      await fixedRow("`progress`", "progress"),
      await searchedRow("Random search", searches.random),
      await searchedRow("DERL", searches.derl),
      await searchedRow("Surrogate", searches.surrogate),
    ],
  );
}

export async function fewTrialsTable(searches: Searches): Promise<string> {
  const arms = {
    "Random search": "fewRandom",
    DERL: "fewDerl",
    Surrogate: "fewSurrogate",
  } as const;
  const rows = Object.entries(arms).map(async ([title, arm]) => [
    title,
    ...(await cellsOf(searches[arm])),
    await cellOf(searches[arm], lastRound),
  ]);
  return table(["32 trials", ...SPLITS, "Last round"], await Promise.all(rows));
}

export async function populationTable({ pop }: Searches): Promise<string> {
  const baselines = { "Outcome only": "outcome", "Mean of the primitives": "mean" };
  const rows = Object.entries(baselines).map(async ([title, name]) => [
    title,
    ...(await cellsOf(pop, name)),
  ]);
  const ofCandidates = pop.map((search) => ({ ...search, success: search.bestCandidate!.success }));
  return table(
    ["8 generations", ...SPLITS],
    [...(await Promise.all(rows)), ["DERL-pop's best candidate", ...(await cellsOf(ofCandidates))]],
  );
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
  const gated = [searches.none, searches.valid, searches.stable];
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
    ...SPLITS.map((split): [string, Measure] => [
      `The best candidate on ${split}`,
      ({ bestCandidate }) => 100 * bestCandidate!.success[split]!,
    ]),
  ];
  const columns = [...gated, searches.removed, searches.reversed];
  const rows = measures.map(async ([title, measure]) => [
    title,
    ...(await Promise.all(columns.map((column) => cellOf(column, measure)))),
  ]);
  const titles = ["Gate `none`", "`valid`", "`stable`", "`late` removed", "`late` reversed"];
  return table(["DERL", ...titles], await Promise.all(rows));
}
