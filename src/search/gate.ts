/** The gate runs the checker on each candidate, and decides whether it is worth training. */

import { checkFile } from "../api/check-file.js";
import type { Source } from "../base/source.js";
import type { Structure } from "../checker/check.js";
import type { SearchSettings } from "./settings.js";

type Gate = SearchSettings["gate"];

/**
 * For each gate: the structures that it admits, and whether it tolerates an error of a given rule.
 */
const GATES = {
  stable: { structures: ["stable"], tolerates: () => false },
  valid: {
    structures: ["stable", "unstable", "unknown"],
    tolerates: (rule) => rule === "veto" || rule === "unbounded",
  },
  none: { structures: ["stable", "unstable", "unknown", "invalid"], tolerates: () => true },
} satisfies Record<Gate, { structures: Structure[]; tolerates: (rule: string) => boolean }>;

export interface GateDecision {
  /** The checker's verdict, or null if the recipe does not compile. */
  readonly structure: Structure | null;
  /** The rules of all the checker's findings, tolerated or not. */
  readonly findings: readonly string[];
  /** Why the candidate is refused, if it is. */
  readonly refusal?: string;
}

export function applyGate(gate: Gate, source: Source): GateDecision {
  const { structures, tolerates } = GATES[gate];
  const { verdict, diagnostics } = checkFile(source, {});
  const structure = verdict?.structure ?? null;
  const findings = [...new Set(diagnostics.map(({ code }) => code))];
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const areTolerated = errors.every(({ code }) => tolerates(code));
  if (areTolerated && structures.some((admitted) => admitted === structure)) {
    return { structure, findings };
  }
  const cause =
    errors.find(({ code }) => !tolerates(code)) ??
    errors[0] ??
    diagnostics.find(({ code }) => code === "undecided");
  const refusal = cause ? `${cause.code}: ${cause.message}` : `its structure is ${structure}`;
  return { structure, findings, refusal };
}
