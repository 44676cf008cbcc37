/** What a result of the checker claims, and where evidence contradicts it. */

import type { CheckResult } from "../../../src/api/index.js";
import type { Evidence, Sighting } from "./attack.js";

const INVALID = ["not_finite", "goal_penalized", "goal_ignored"];
const UNSTABLE = ["unbounded", "veto"];

export interface Contradiction {
  /** A rule, or `range` or `structure`. */
  readonly claim: string;
  readonly problem: string;
  readonly sighting?: Sighting;
}

export function raises({ diagnostics }: CheckResult, rule: string): boolean {
  return diagnostics.some((diagnostic) => diagnostic.rule === rule);
}

/** Whether the result's silence on a rule is a proof. */
export function rulesOut(result: CheckResult, rule: string): boolean {
  const isUndecided = result.diagnostics.some(
    (found) => found.rule === "undecided" && found.message.includes(`\`${rule}\``),
  );
  const isMoot = UNSTABLE.includes(rule) && result.structure === "invalid";
  return !raises(result, rule) && !raises(result, "not_finite") && !isUndecided && !isMoot;
}

export function contradictions(result: CheckResult, evidence: Evidence): Contradiction[] {
  const found: Contradiction[] = [];
  for (const [claim, sighting] of evidence.findings) {
    if (rulesOut(result, claim)) found.push({ claim, problem: "it was ruled out", sighting });
  }
  return [...found, ...ofRange(result, evidence), ...ofLift(result, evidence), ...ofClass(result)];
}

function* ofRange(result: CheckResult, { totals }: Evidence): Generator<Contradiction> {
  const [low, high] = [result.range![0] ?? -Infinity, result.range![1] ?? Infinity];
  for (const sighting of [totals.low, totals.high]) {
    if (!sighting) continue;
    const { value, error } = sighting;
    if (value + error < low || value - error > high) {
      yield { claim: "range", problem: `${value} is outside [${low}, ${high}]`, sighting };
    }
  }
  if (rulesOut(result, "unbounded") && result.range!.includes(null)) {
    yield { claim: "unbounded", problem: "it was ruled out, but the range has an open end" };
  }
}

function* ofLift(result: CheckResult, { lifts }: Evidence): Generator<Contradiction> {
  for (const sighting of [lifts.low, lifts.high]) {
    if (!sighting) continue;
    const problem = `the lift is ${sighting.value}`;
    if (raises(result, "goal_ignored") && Math.abs(sighting.value) > sighting.error) {
      yield { claim: "goal_ignored", problem, sighting };
    }
    // One lift of 0 is a veto, unless all are 0, and then the goal is ignored.
    if (result.structure === "stable" && sighting.value === 0) {
      yield { claim: "structure", problem, sighting };
    }
  }
}

function* ofClass(result: CheckResult): Generator<Contradiction> {
  const has = (rules: string[]) => rules.some((rule) => raises(result, rule));
  const isProved = [...INVALID, ...UNSTABLE].every((rule) => rulesOut(result, rule));
  const open = isProved ? "stable" : "unknown";
  const due = has(INVALID) ? "invalid" : has(UNSTABLE) ? "unstable" : open;
  if (result.structure !== due) {
    yield { claim: "structure", problem: `it is ${result.structure}, and its findings say ${due}` };
  }
}
