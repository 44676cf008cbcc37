/** States a search's result in words, from the tests, which took no part in the choice. */

import { counted } from "../base/wording.js";
import { meanOrZero } from "../experiment/means.js";
import type { Finals, Standing } from "./finals.js";
import { showScore, TITLES } from "./titles.js";

export function verdictOf({ tests, winner }: Finals, areSuccessRates: boolean): string {
  const splits = Object.keys(winner.results[0]!.scores);
  const split = splits.find((name) => name !== "validation") ?? splits[0]!;
  const scoresOf = ({ results }: Standing): number[] => results.map(({ scores }) => scores[split]!);
  const meanOf = (standing: Standing): number => meanOrZero(scoresOf(standing));
  const shown = (standing: Standing): string => showScore(meanOf(standing), areSuccessRates);

  const { kind } = winner.entrant;
  const hasWon = kind === "candidate";
  const [rival] = tests
    .filter(
      ({ entrant, results }) => (entrant.kind === "candidate") !== hasWon && results.length > 0,
    )
    .sort((a, b) => meanOf(b) - meanOf(a));
  const against = rival ? `, against ${shown(rival)} for ${TITLES[rival.entrant.kind]}` : "";
  const seeds = counted(winner.results.length, "fresh seed");
  const figures = `${shown(winner)} on ${split}${against}, over ${seeds}`;

  if (!hasWon) {
    return `No candidate beat the baselines in the finals, so ${TITLES[kind]} wins: ${figures}.`;
  }
  if (!rival) return `A candidate won the finals, and no baseline could be tested: ${figures}.`;
  if (meanOf(winner) <= meanOf(rival)) {
    return `A candidate won the finals, but is not ahead of the baselines in the tests: ${figures}.`;
  }
  const isClear =
    winner.results.length > 1 && Math.min(...scoresOf(winner)) > Math.max(...scoresOf(rival));
  return isClear
    ? `The search found a better recipe: ${figures}.`
    : `The search found a recipe that is ahead, though that may be chance: ${figures}.`;
}
