/** Renders a search's `report.html`. */

import { meanOrZero } from "../experiment/means.js";
import { renderPage, type Block, type Chart } from "../report/page.js";
import type { Candidate } from "./candidates.js";
import type { SearchConfig } from "./config.js";
import type { Finals } from "./finals.js";
import { DEFAULTS, type SearchSettings } from "./settings.js";
import { showScore, TITLES } from "./titles.js";

type Measure = (round: readonly Candidate[]) => number | null;

const STRUCTURES = ["stable", "unstable", "invalid", "unknown"] as const;

function chartsOf({ rounds }: SearchConfig, candidates: readonly Candidate[]): Chart[] {
  const across = { label: "round", values: Array.from({ length: rounds }, (_, at) => at + 1) };
  const groups = across.values.map((number) => candidates.filter(({ round }) => round === number));
  const chart = (title: string, measures: readonly (readonly [string, Measure])[]): Chart => {
    const lines = measures.map(([label, measure]) => ({ label, values: groups.map(measure) }));
    return { title, across, lines };
  };
  const scoreMeasure =
    (combine: (scores: number[]) => number, statuses: readonly Candidate["status"][]): Measure =>
    (round) => {
      const scores = round
        .filter(({ status }) => statuses.includes(status))
        .map(({ score }) => score!);
      return scores.length > 0 ? combine(scores) : null;
    };
  const shareOf =
    (expected: string): Measure =>
    (round) =>
      meanOrZero(round.map(({ structure }) => (structure ?? "invalid") === expected));

  const shownStructures = STRUCTURES.filter(
    (structure) => structure !== "unknown" || shareOf(structure)(candidates),
  );
  return [
    chart("Validation score", [
      ["best", scoreMeasure((scores) => Math.max(...scores), ["scored"])],
      ["mean of the trained", scoreMeasure(meanOrZero, ["scored"])],
      [
        "mean, with the refused at 0",
        scoreMeasure(meanOrZero, ["scored", "not_finite", "refused"]),
      ],
    ]),
    chart(
      "Share of each structure",
      shownStructures.map((structure) => [structure, shareOf(structure)]),
    ),
  ];
}

export function renderReport(
  config: SearchConfig,
  candidates: readonly Candidate[],
  finals: Finals,
): string {
  const { files, settings, env, policy } = config;
  const searchSettings = Object.fromEntries(
    Object.keys(DEFAULTS).map((name) => [name, config[name as keyof SearchSettings]]),
  );
  const score = (value: number | null): string =>
    value === null ? "" : showScore(value, env !== null);
  const meanAndRange = (values: readonly number[]): string => {
    if (values.length <= 1) return values.length > 0 ? score(values[0]!) : "failed";
    return `${score(meanOrZero(values))} (${score(Math.min(...values))} to ${score(Math.max(...values))})`;
  };
  const table = (...rows: readonly (readonly string[])[]): Block => ({ kind: "table", rows });
  const text = (summary: string, text: string): Block => ({
    kind: "text",
    summary,
    text,
    isOpen: true,
  });

  const splits = Object.keys(finals.tests.winner![0]!);
  const tests = Object.entries(finals.tests).map(([name, runs]) => [
    TITLES[name]!,
    ...splits.map((split) => meanAndRange(runs.map((run) => run[split]!))),
  ]);
  const finalists = finals.finalists.map(({ candidate, scores }) => [
    String(candidate.round),
    score(candidate.score),
    meanAndRange(scores),
    candidate.formula,
  ]);
  const rows = candidates.map(({ round, structure, formula, reason, trained, ...rest }) => [
    String(round),
    score(rest.score),
    structure ?? "",
    formula,
    reason ?? (trained ? "" : "the same graph as an earlier one"),
  ]);
  const facts = Object.entries(
    env === null
      ? searchSettings
      : { ...searchSettings, policy, ...settings, rounds: config.rounds },
  );

  return renderPage(`A search ${env === null ? "with your own trainer" : `in ${env}`}`, [
    {
      heading: "The winner against the baselines",
      blocks: [
        table(["mean (range) on fresh seeds", ...splits], ...tests),
        text("best.reward", finals.best),
      ],
    },
    { heading: "Rounds", blocks: [{ kind: "charts", charts: chartsOf(config, candidates) }] },
    {
      heading: "Finalists",
      blocks: [table(["round", "in its round", "on fresh seeds", "formula"], ...finalists)],
    },
    {
      heading: "Candidates",
      blocks: [table(["round", "score", "structure", "formula", "note"], ...rows)],
    },
    {
      heading: "Setup",
      blocks: [
        table(
          facts.map(([name]) => name),
          facts.map(([, value]) => String(value)),
        ),
        ...Object.entries(files).map(([name, source]) => text(name, source)),
      ],
    },
  ]);
}
