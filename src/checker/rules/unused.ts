import type { Source } from "../../base/source.js";
import { quote } from "../../base/wording.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { headOf, type Named } from "../../compiler/lower/modules.js";
import type { Specification } from "../../compiler/lower/specification.js";
import { rootsOf, type Namespace } from "../../compiler/program.js";
import type { Report, Rule } from "../rule.js";

export const unused: Rule<Specification> = {
  name: "unused",
  severity: "warning",
  summary: "Nothing refers to a declaration",
  explanation: `A name that nothing reads is often a term that was left out of the reward, or a
param that \`--set\` changes to no effect. Being read by a test does not count.

A module's names are its exports, so only its \`use\` lines can be unused. Two declarations work
without being named: an \`input\` whose field the recipe reads through another module, and a \`use\`
that brings an \`assume\` or a field's grader.`,
  bad: `use agent

goal = agent.success

param weight = 0.1 in [0, 1]

reward outcome = agent.success
reward partial = 0.1 * agent.score
`,
  good: `use agent

goal = agent.success

param weight = 0.1 in [0, 1]

reward outcome = agent.success
reward partial = weight * agent.score
`,

  find(specification) {
    const { terms, unreferenced: unmentioned } = specification;
    const candidates = unmentioned.filter(({ kind }) => kind === "use" || terms.size > 0);
    if (candidates.length === 0) return [];
    const read = nodesRead(specification);
    return candidates.filter((named) => !hasImplicitEffect(named, specification, read)).map(report);
  },
};

function nodesRead({ program, goal, requirements }: Specification): Node[] {
  const declared = goal ? [goal, ...requirements] : requirements;
  return reachable([...rootsOf(program), ...declared.map(({ node }) => node)]);
}

/** Whether a declaration has an effect although nothing refers to it by name. */
function hasImplicitEffect(
  named: Named,
  { program }: Specification,
  read: readonly Node[],
): boolean {
  if (named.kind === "input") {
    return read.some(
      (node) => (node.op === "input" || node.op === "summary") && node.name === named.name.value,
    );
  }
  if (named.kind !== "use") return false;
  const brought = sourcesBehind(program.namespace.uses.get(named.name.value)!);
  const graded = read.filter(({ op }) => op === "grade");
  return [...program.assumptions, ...graded].some(({ span }) => brought.includes(span.source));
}

/** The source of a module, and of every module that it uses, directly or not. */
function sourcesBehind(module: Namespace): Source[] {
  const modules = new Set([module]);
  for (const { uses } of modules) uses.forEach((used) => modules.add(used));
  return [...modules].map(({ tree }) => tree.source);
}

function report(named: Named): Report {
  const name = quote(named.name!.value);
  const isUse = named.kind === "use";
  return {
    message: `${name} is never used`,
    span: headOf(named),
    label: "nothing refers to this, tests aside",
    hint: isUse ? "remove this line" : `use ${name} where it was meant to count, or remove it`,
  };
}
