import type { Node } from "../../compiler/graph.js";
import type { Specification } from "../../compiler/lower/specification.js";
import { advantagesIn } from "../../compiler/program.js";
import type { Rule } from "../rule.js";

export const cancelsInGroup: Rule<Specification> = {
  name: "cancels_in_group",
  severity: "warning",
  summary: "A term is the same for the whole group, so the advantage never sees it",
  explanation: `\`grpo\`, \`dr_grpo\` and \`rloo\` subtract the group's mean. A term at group or batch
level, or a constant, adds the same amount to every episode of a group. It shifts the reward curve
but teaches nothing.

The rule applies where the advantage is the default, or reads the term only through one of those
three estimators applied to \`total\`. \`each_step(-0.01)\` does not cancel, because episodes differ in length.`,
  bad: `use agent

input difficulty: group number in [0, 1]

goal = agent.success

reward outcome = agent.success
reward hard = 0.5 * difficulty
`,
  good: `use agent

input difficulty: group number in [0, 1]

goal = agent.success

reward outcome = agent.success

metric hard = 0.5 * difficulty
`,

  find(specification) {
    const shared = [...specification.terms.values()].filter(
      ({ node }) => node.op === "repeat" && node.level === "episode",
    );
    return shared
      .filter(({ node }) => cancels(node, specification))
      .map(({ title, node, span }) => ({
        message: `the term ${title} cancels in the advantage, so it teaches nothing`,
        span,
        label: `this is the same for every episode of a ${node.operands[0]!.level}`,
        hint: "make it a `metric`, or let it depend on what the episode did",
      }));
  },
};

/**
 * Whether the advantages read `term` only through statistics of `total` that a shift leaves
 * unchanged.
 */
function cancels(term: Node, { program, hasOwnAdvantage }: Specification): boolean {
  const { advantage, total } = program.outputs;
  const own = advantagesIn(program.outputs).filter((each) => hasOwnAdvantage || each !== advantage);
  const read = new Set(own.map(({ node }) => node));
  let isUnderBaseline = !hasOwnAdvantage;
  for (const node of read) {
    const statistic = shiftInvariantStatistic(node, total.node);
    if (statistic) isUnderBaseline = true;
    // The statistic's `where` may read the term on its own.
    for (const operand of statistic?.operands.slice(1) ?? node.operands) read.add(operand);
  }
  return isUnderBaseline && !read.has(term);
}

/**
 * If `node` is `x - mean(x per group)` or `std(x per group)` for a scaled `total` x, returns the
 * reduction.
 */
function shiftInvariantStatistic(node: Node, total: Node): Node | undefined {
  const isOfTotal = (candidate: Node, reducer: "mean" | "std"): boolean =>
    candidate.op === "reduce" &&
    candidate.reducer === reducer &&
    candidate.level === "group" &&
    isScaled(candidate.operands[0]!, total);
  if (isOfTotal(node, "std")) return node;
  if (node.op !== "arithmetic" || node.name !== "subtract") return undefined;
  const [x, mean] = node.operands as [Node, Node];
  return isOfTotal(mean, "mean") && mean.operands[0] === x ? mean : undefined;
}

function isScaled(node: Node, total: Node): boolean {
  let scaled: Node | undefined = node;
  while (scaled && scaled !== total) scaled = withoutFactor(scaled);
  return scaled === total;
}

/**
 * Returns the x of `each_step(x)`, `-x`, `c * x`, `x * c` or `x / c`, where c is a constant or
 * param.
 */
function withoutFactor(node: Node): Node | undefined {
  const [left, right] = node.operands;
  if (node.op === "repeat") return left;
  if (node.op !== "arithmetic") return undefined;
  if (node.name === "negate") return left;
  if (node.name === "multiply" && left!.fixed) return right;
  return (node.name === "multiply" || node.name === "divide") && right!.fixed ? left : undefined;
}
