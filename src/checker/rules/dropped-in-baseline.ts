import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import type { Specification } from "../../compiler/lower/specification.js";
import type { Rule } from "../rule.js";

export const droppedInBaseline: Rule<Specification> = {
  name: "dropped_in_baseline",
  severity: "warning",
  summary: "A hand-written baseline reads episodes that `keep` drops",
  explanation: `The trainer skips an episode that \`keep\` drops, but a reduction over the group or the
batch still reads it. Its reward then moves the advantage of the others: a failed grading that counts
as 0 makes every graded episode look good.

The estimators in \`core\` leave dropped episodes out by themselves. The rule applies to a reduction that the
recipe writes within an advantage, and that does not read the condition of \`keep\`. Dropping whole
groups does not affect a reduction over the group.`,
  bad: `use agent

input crashed: episode bool

goal = agent.success

reward outcome = agent.success

keep = not crashed
advantage = total - mean(total per group)
`,
  good: `use agent

input crashed: episode bool

goal = agent.success

reward outcome = agent.success

keep = not crashed
advantage = total - mean(total per group where in_baseline)
`,

  find({ program: { outputs }, terms, baselines }) {
    const conditions = conditionsOf(outputs.keep.node);
    const rewards = new Set([...terms.values()].map(({ node }) => node));
    // A statistic that the terms read too, such as the batch's success rate, is part of the reward
    // and not a baseline.
    const readByTerms = new Set(reachable(rewards));
    return baselines
      .filter(({ node, per }) => {
        const read = reachable(node.operands, (operand) => rewards.has(operand));
        const isIgnored = (condition: Node): boolean =>
          isFiner(condition.level, per) && !read.includes(condition);
        return !readByTerms.has(node) && conditions.some(isIgnored);
      })
      .map(({ span }) => ({
        message: "this baseline reads the episodes that `keep` drops",
        span,
        label: "their values move the advantage of the kept ones",
        hint: "add `where in_baseline`, or use one of core's estimators, such as `grpo`",
      }));
  },
};

/** The leaves of a condition, below its `and`s and `not`s. */
function conditionsOf(condition: Node): Node[] {
  const isCompound = (node: Node): boolean =>
    node.op === "repeat" || (node.op === "arithmetic" && ["and", "not"].includes(node.name));
  return reachable([condition], (node) => !isCompound(node)).filter((node) => !isCompound(node));
}
