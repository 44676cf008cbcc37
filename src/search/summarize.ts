/** Turns the finals into a search's summary. */

import { meansOf } from "../experiment/means.js";
import type { Finals, Standing } from "./finals.js";
import type { Gate } from "./gate.js";
import type { Summary } from "./summary.js";
import type { SplitScores } from "./trial/job.js";
import { verdictOf } from "./verdict.js";

const successOf = ({ results }: Standing): SplitScores =>
  meansOf(results.map(({ scores }) => scores));

export function summarize(
  finals: Finals,
  gate: Gate,
  trials: number,
  areSuccessRates: boolean,
): Summary {
  const { kind, candidate, formula, source } = finals.winner.entrant;
  const { structure, findings } = candidate ?? gate.decide(source);
  const best = finals.tests.find(({ entrant }) => entrant.candidate);
  const baselines = finals.tests.filter((standing) => standing !== best);
  return {
    verdict: verdictOf(finals, areSuccessRates),
    best: source,
    findings,
    winner: best ? { round: candidate?.round ?? 0, formula, structure, findings } : null,
    winningBaseline: candidate ? null : kind,
    success: successOf(finals.winner),
    bestCandidate: best ? { formula: best.entrant.formula, success: successOf(best) } : null,
    baselines: Object.fromEntries(
      baselines.map((standing) => [standing.entrant.kind, successOf(standing)]),
    ),
    trials,
  };
}
