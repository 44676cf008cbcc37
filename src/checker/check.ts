/** Runs every rule on one file, and sums up what they found. */

import { reachable } from "../compiler/dag.js";
import type { Node } from "../compiler/graph.js";
import type { Specification } from "../compiler/lower/specification.js";
import { rootsOf } from "../compiler/program.js";
import { UNBOUNDED } from "../compiler/ranges.js";
import { error, type Diagnostic } from "../parser/diagnostic.js";
import type { Interval, Name } from "../parser/syntax.js";
import { didYouMean, listOf, quote } from "../parser/wording.js";
import type { ParamValues } from "../runtime/params.js";
import type { Description, Report, Rule } from "./rule.js";
import { FURTHER_RULES, PLAIN_RULES, RULES, STRUCTURAL_RULES } from "./rules/index.js";
import { requireFailed } from "./rules/require-failed.js";
import { undecided } from "./rules/undecided.js";
import { Budget } from "./solver/budget.js";
import { Subject } from "./subject.js";

export type Structure = "stable" | "unstable" | "invalid" | "unknown";

export type Lint = Diagnostic & Report;

export interface Verdict {
  /** A module has none. */
  readonly structure: Structure | undefined;
  /** Holds every finite `total`. An end without a bound is infinite. A module has none. */
  readonly range: Interval | undefined;
  /** Without those that the file allows, in the order of their places. */
  readonly lints: readonly Lint[];
}

/** The most operations for one file, beyond one pass over its graph for each episode that is compared. */
const OPERATIONS = 2_000_000;
/** The checker follows the graph by recursion. A reduction or a scan counts five times. */
const MAX_DEPTH = 600;

export function checkSpecification(specification: Specification, params: ParamValues): Verdict {
  const { allowed, terms } = specification;
  const isAllowed = (rule: Description): boolean =>
    allowed.some(({ value }) => value === rule.name);
  const lints = allowed.flatMap(unknownRule);
  const run = <Input>(rule: Rule<Input>, input: Input): boolean => {
    const reports = rule.find(input);
    if (!isAllowed(rule)) lints.push(...reports.map((report) => toLint(rule, report)));
    return reports.length > 0;
  };

  for (const rule of PLAIN_RULES) run(rule, specification);
  let summary: Omit<Verdict, "lints"> = { structure: "unknown", range: UNBOUNDED };
  if (depthOf(specification) > MAX_DEPTH) lints.push(tooDeep(specification));
  else {
    const subject = new Subject({ specification, params, budget: new Budget(OPERATIONS) });
    const rules = [...STRUCTURAL_RULES, ...FURTHER_RULES.filter((rule) => !isAllowed(rule))];
    for (const rule of rules) if (run(rule, subject)) subject.raised.add(rule.name);
    const { low, high } = subject.range;
    summary = { structure: structureOf(subject), range: { low: low.value, high: high.value } };
  }
  lints.sort((a, b) => a.span.start - b.span.start);
  return terms.size > 0 ? { lints, ...summary } : { structure: undefined, range: undefined, lints };
}

function toLint({ name, severity }: Description, report: Report): Lint {
  return { rule: name, severity, ...report };
}

function structureOf({ isInvalid, raised, doubts, goal }: Subject): Structure {
  if (isInvalid) return "invalid";
  if (raised.has("unbounded") || raised.has("veto")) return "unstable";
  const isOpen = doubts.some(({ rule }) => STRUCTURAL_RULES.some(({ name }) => name === rule));
  return goal && !isOpen ? "stable" : "unknown";
}

function unknownRule({ value, span }: Name): Lint[] {
  const names = RULES.map(({ name }) => name);
  if (names.includes(value)) return [];
  const hint = didYouMean(value, names) ?? `the rules are ${listOf(names, "and")}`;
  return [{ ...error("name", `there is no rule ${quote(value)}`, { hint }), span }];
}

function depthOf({ program, requirements }: Specification): number {
  const depths = new Map<Node, number>();
  let deepest = 0;
  for (const node of reachable([...rootsOf(program), ...requirements.map(({ node }) => node)])) {
    const inner = node.op === "overList" ? reachable([node.value, node.where]).length : 0;
    const own = node.op === "arithmetic" || node.op === "select" ? 1 : 5;
    const depth =
      node.operands.reduce((most, operand) => Math.max(most, depths.get(operand)!), inner) + own;
    depths.set(node, depth);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

function tooDeep({ program, requirements }: Specification): Lint {
  const [required] = requirements;
  return toLint(required ? requireFailed : undecided, {
    message: `nothing is proved, because operations here nest more than ${MAX_DEPTH} deep`,
    span: (required ?? program.outputs.total).span,
    hint: "group a long chain of operators in parentheses, as in `(a + b) + (c + d)`",
  });
}
