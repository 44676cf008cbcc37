/** Which candidates are worth training. The checker decides, as it would for a person's recipe. */

import { checkFile } from "../api/check-file.js";
import type { Source } from "../base/source.js";
import type { Structure } from "../checker/check.js";
import type { Choices } from "./choices.js";

type Gate = Choices["gate"];

/** For each gate: the structures that it admits, and whether it admits an error of that rule. */
const GATES = {
  stable: { structures: ["stable"], bears: () => false },
  valid: {
    structures: ["stable", "unstable", "unknown"],
    bears: (rule) => rule === "veto" || rule === "unbounded",
  },
  none: { structures: ["stable", "unstable", "unknown", "invalid"], bears: () => true },
} satisfies Record<Gate, { structures: Structure[]; bears: (rule: string) => boolean }>;

export interface Ruling {
  /** Null where the recipe does not compile. */
  readonly structure: Structure | null;
  /** The rules of all findings, admitted or not. */
  readonly findings: readonly string[];
  /** Why it is turned away, if it is. */
  readonly refusal?: string;
}

export function rule(gate: Gate, source: Source): Ruling {
  const { structures, bears } = GATES[gate];
  const { verdict, diagnostics } = checkFile(source, {});
  const structure = verdict?.structure ?? null;
  const findings = [...new Set(diagnostics.map(({ code: rule }) => rule))];
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const isBorne = errors.every(({ code: rule }) => bears(rule));
  if (isBorne && structures.some((admitted) => admitted === structure)) {
    return { structure, findings };
  }
  const cause =
    errors.find(({ code: rule }) => !bears(rule)) ??
    errors[0] ??
    diagnostics.find(({ code: rule }) => rule === "undecided");
  const refusal = cause ? `${cause.code}: ${cause.message}` : `its structure is ${structure}`;
  return { structure, findings, refusal };
}
