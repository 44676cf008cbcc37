/** Runs every rule on one file, and sums up what they found. */

import { error, type Diagnostic } from "../base/diagnostic.js";
import { UNBOUNDED, type Interval } from "../base/interval.js";
import { didYouMean, listOf, quote } from "../base/wording.js";
import type { Specification } from "../compiler/lower/specification.js";
import type { Name } from "../parser/syntax.js";
import type { ParamValues } from "../runtime/scoring/params.js";
import { isTooDeep, MAX_DEPTH } from "./depth.js";
import type { Premises } from "./model/model.js";
import type { RuleDoc, Report } from "./rule.js";
import { FURTHER_RULES, PLAIN_RULES, RULES, STRUCTURAL_RULES } from "./rules/index.js";
import { requireFailed } from "./rules/require-failed.js";
import { undecided } from "./rules/undecided.js";
import { Budget } from "./solver/budget.js";
import { Subject } from "./subject.js";

/** The worst first. */
const STRUCTURES = ["invalid", "unstable", "unknown", "stable"] as const;
export type Structure = (typeof STRUCTURES)[number];

export interface Verdict {
  /** A module has none. */
  readonly structure: Structure | undefined;
  /** Holds every finite `total`. An end without a bound is infinite. A module has none. */
  readonly range: Interval | undefined;
  /** Without those that the file allows, in the order of their places. */
  readonly diagnostics: readonly Diagnostic[];
}

interface Proved extends Verdict {
  readonly structure: Structure;
  readonly range: Interval;
}

/** The most operations for one file, beyond one pass over its graph for each episode that is compared. */
const OPERATIONS = 2_000_000;

export function checkSpecification(specification: Specification, params: ParamValues): Verdict {
  const { allowed, terms } = specification;
  const diagnostics = [
    ...allowed.flatMap(unknownRule),
    ...PLAIN_RULES.flatMap((rule) =>
      isAllowed(specification, rule)
        ? []
        : rule.find(specification).map((report) => toDiagnostic(rule, report)),
    ),
  ];
  const proved = prove(specification, params);
  diagnostics.push(...proved.diagnostics);
  diagnostics.sort((a, b) => a.span!.start - b.span!.start);
  return terms.size > 0
    ? { ...proved, diagnostics }
    : { structure: undefined, range: undefined, diagnostics };
}

/** Only the `require` lines, for a caller who has set params and scores without a full check. */
export function checkRequirements(specification: Specification, params: ParamValues): Diagnostic[] {
  const others = RULES.filter((rule) => rule !== requireFailed);
  const { span } = specification.program.outputs.total;
  const allowed = [...specification.allowed, ...others.map(({ name }) => ({ value: name, span }))];
  return [...prove({ ...specification, allowed }, params).diagnostics];
}

function isAllowed({ allowed }: Specification, rule: RuleDoc): boolean {
  return allowed.some(({ value }) => value === rule.name);
}

/**
 * A primitive that may not be finite is two things: its definition, whose NaN can go anywhere, and a
 * signal that `$given` sets freely. A claim has to hold for both.
 */
function prove(specification: Specification, params: ParamValues): Proved {
  if (isTooDeep(specification)) {
    return { structure: "unknown", range: UNBOUNDED, diagnostics: [tooDeep(specification)] };
  }
  const subjectFor = (holds: Premises["holds"]): Subject =>
    new Subject({ specification, params, holds, budget: new Budget(OPERATIONS) });
  const subject = subjectFor("goal");
  const first = runRules(subject);
  if (!subject.model.primitives.showsFault) return first;

  const second = runRules(subjectFor("all"));
  const isNew = ({ code: rule }: Diagnostic): boolean => !subject.raised.has(rule);
  return {
    structure: STRUCTURES.find((found) =>
      [first, second].some(({ structure }) => structure === found),
    )!,
    range: {
      low: Math.min(first.range.low, second.range.low),
      high: Math.max(first.range.high, second.range.high),
    },
    diagnostics: [...first.diagnostics, ...second.diagnostics.filter(isNew)],
  };
}

function runRules(subject: Subject): Proved {
  const isWanted = (rule: RuleDoc): boolean => !isAllowed(subject.specification, rule);
  const diagnostics = [...STRUCTURAL_RULES, ...FURTHER_RULES.filter(isWanted)].flatMap((rule) => {
    const reports = rule.find(subject);
    if (reports.length > 0) subject.raised.add(rule.name);
    return isWanted(rule) ? reports.map((report) => toDiagnostic(rule, report)) : [];
  });
  const { low, high } = subject.range;
  return {
    structure: structureOf(subject),
    range: { low: low.value, high: high.value },
    diagnostics,
  };
}

function toDiagnostic({ name, severity }: RuleDoc, report: Report): Diagnostic {
  return { code: name, severity, ...report };
}

function structureOf({ isInvalid, raised, doubts, goal }: Subject): Structure {
  if (isInvalid) return "invalid";
  if (raised.has("unbounded") || raised.has("veto")) return "unstable";
  const isOpen = doubts.some(({ rule }) => STRUCTURAL_RULES.some(({ name }) => name === rule));
  return goal && !isOpen ? "stable" : "unknown";
}

function unknownRule({ value, span }: Name): Diagnostic[] {
  const names: string[] = RULES.map(({ name }) => name);
  if (names.includes(value)) return [];
  const hint = didYouMean(value, names) ?? `the rules are ${listOf(names, "and")}`;
  return [{ ...error("name", `there is no rule ${quote(value)}`, { hint }), span }];
}

function tooDeep({ program, requirements }: Specification): Diagnostic {
  const [required] = requirements;
  return toDiagnostic(required ? requireFailed : undecided, {
    message: `nothing is proved, because operations here nest more than ${MAX_DEPTH} deep`,
    span: (required ?? program.outputs.total).span,
    hint: "group a long chain of operators in parentheses, as in `(a + b) + (c + d)`",
  });
}
