/** The best and the worst episodes of a batch, as text. */

import { significant } from "../../base/wording.js";
import type { ScoredEpisode } from "../metrics.js";
import { hasSucceeded } from "../rollout.js";

const EXAMPLES_PER_END = 2;

export interface Example {
  readonly title: string;
  readonly text: string;
}

const rounded = (value: number): string => significant(value, 3);

function exampleOf(label: string, { episode, row }: ScoredEpisode): Example {
  const { instruction, turns } = episode.transcript;
  const terms = Object.entries(row.terms).map(([name, value]) => `${name} ${rounded(value)}`);
  const lines = turns.flatMap(({ decision: { action, assessment }, feedback }, turn) => {
    const notes = [
      assessment && `said ${assessment}`,
      episode.hindsight && `judged ${rounded(episode.hindsight[turn]!)}`,
      row.step_total?.[turn] && `paid ${rounded(row.step_total[turn])}`,
    ].filter(Boolean);
    return [`> ${action}${notes.length > 0 ? `    [${notes.join(", ")}]` : ""}`, feedback];
  });
  const ending = hasSucceeded(episode) ? "a success" : "a failure";
  return {
    title: `${label}: ${ending} with a total of ${rounded(row.total)} (${terms.join(", ")})`,
    text: [`Task: ${instruction}`, turns[0]!.observation, ...lines].join("\n"),
  };
}

export function examplesOf(batch: readonly ScoredEpisode[]): Example[] {
  const ranked = batch.toSorted((a, b) => b.row.total - a.row.total);
  return [
    ...ranked.slice(0, EXAMPLES_PER_END).map((scored) => exampleOf("Best", scored)),
    ...ranked
      .slice(EXAMPLES_PER_END)
      .slice(-EXAMPLES_PER_END)
      .map((scored) => exampleOf("Worst", scored)),
  ];
}
