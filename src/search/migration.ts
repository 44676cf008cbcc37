/** Reads what a search folder of format 1 stored as what it means in the current format. */

import type { Proposal } from "./candidates.js";
import type { SearchConfig } from "./config.js";
import { printFormula } from "./space/formula/printing.js";

/**
 * Such a search wrote formulas, and scored full-length trials on validation tasks. Its baselines
 * were only tested. It goes on in that way, so that it repeats no trial and keeps its winner.
 */
export function configFromFormat1(config: SearchConfig): SearchConfig {
  const settings = { space: "formula", measure: "validation", trialSteps: config.steps } as const;
  return { ...config, ...settings, baselinesCompete: false };
}

/** A journal is only appended to, so it may hold proposals of both formats. */
export function proposalFromAnyFormat(stored: Proposal & { words?: string[] }): Proposal {
  const { words, ...proposal } = stored;
  return words ? { ...proposal, tokens: words, formula: printFormula(words) } : proposal;
}
