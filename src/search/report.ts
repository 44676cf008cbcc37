/** Renders a search's `report.html`. */

import { meanOrZero } from "../experiment/means.js";
import { renderPage, type Block, type Chart } from "../report/page.js";
import type { Candidate } from "./candidates.js";
import type { SearchConfig } from "./config.js";
import type { Finals, Standing } from "./finals.js";
import { DEFAULTS, type SearchSettings } from "./settings.js";
import type { Summary } from "./summary.js";
import { showScore, TITLES } from "./titles.js";

type Measure = (round: readonly Candidate[]) => number | null;

const STRUCTURES = ["stable", "unstable", "invalid", "unknown"] as const;

function chartsOf({ rounds, measure }: SearchConfig, candidates: readonly Candidate[]): Chart[] {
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
    chart(measure === "training" ? "Mean training score" : "Validation score", [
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

/** The mean and the range, over the fresh seeds, of each tested recipe's success in training. */
function learningCurves(tests: readonly Standing[]): Block[] {
  const tested = tests.flatMap(({ entrant, results }) => {
    const curves = results.flatMap((result) => (result.status === "scored" && result.curve) || []);
    return curves.length > 0 ? { label: TITLES[entrant.kind]!, curves } : [];
  });
  if (tested.length === 0) return [];
  const { steps } = tested[0]!.curves[0]!;
  const lines = tested.map(({ label, curves }) => {
    const over = (combine: (values: number[]) => number): number[] =>
      steps.map((_, at) => 100 * combine(curves.map(({ success }) => success[at]!)));
    const band = { low: over((all) => Math.min(...all)), high: over((all) => Math.max(...all)) };
    return { label, values: over(meanOrZero), band };
  });
  const across = { label: "training steps", values: steps };
  return [
    { kind: "charts", charts: [{ title: "Success in training, in percent", across, lines }] },
    {
      kind: "paragraph",
      text: "A line is the mean over the fresh seeds, and its band is their range. Actions are sampled in training, and greedy in the table.",
    },
  ];
}

export function renderReport(
  config: SearchConfig,
  candidates: readonly Candidate[],
  finals: Finals,
  summary: Summary,
): string {
  const { files, settings, env, policy } = config;
  const searchSettings = Object.fromEntries(
    Object.keys(DEFAULTS).map((name) => [name, config[name as keyof SearchSettings]]),
  );
  const score = (value: number | null): string =>
    value === null ? "" : showScore(value, env !== null);
  const meanAndRange = (values: readonly number[]): string => {
    if (values.length <= 1) return values.length > 0 ? score(values[0]!) : "failed";
    const ends = [Math.min(...values), Math.max(...values)].map(score);
    return `${score(meanOrZero(values))} (${ends.join(" to ").replaceAll("%", "")})`;
  };
  const table = (...rows: readonly (readonly string[])[]): Block => ({ kind: "table", rows });
  const text = (summary: string, text: string): Block => ({
    kind: "text",
    summary,
    text,
    isOpen: true,
  });

  const scoresOn = (split: string, { results }: Standing): string =>
    meanAndRange(results.map(({ scores }) => scores[split]!));
  const splits = Object.keys(summary.success);
  const tests = finals.tests.map((standing) => [
    TITLES[standing.entrant.kind]!,
    ...splits.map((split) => scoresOn(split, standing)),
  ]);
  const finalists = finals.ranking.map((standing) => {
    const { candidate, kind, formula } = standing.entrant;
    const origin = candidate
      ? [`round ${candidate.round}`, score(candidate.score)]
      : [TITLES[kind]!, ""];
    return [...origin, scoresOn("validation", standing), formula];
  });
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
      blocks: [
        { kind: "paragraph", text: summary.verdict },
        ...learningCurves(finals.tests),
        table(["mean (range) on fresh seeds", ...splits], ...tests),
        text("best.reward", summary.best),
      ],
    },
    { heading: "Rounds", blocks: [{ kind: "charts", charts: chartsOf(config, candidates) }] },
    {
      heading: "Finals",
      blocks: [
        table(["entrant", "in its round", "validation on fresh seeds", "formula"], ...finalists),
      ],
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
