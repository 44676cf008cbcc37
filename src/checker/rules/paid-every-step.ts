import { quote } from "../../base/wording.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import type { Specification } from "../../compiler/lower/specification.js";
import { quoteSource } from "../../compiler/lower/typing.js";
import type { Rule } from "../rule.js";

export const paidEveryStep: Rule<Specification> = {
  name: "paid_every_step",
  severity: "warning",
  summary: "A value of the whole episode is paid on every step",
  explanation: `A term has the finest level of what it reads, and is summed over the episode. So an
episode's value that is added to a step's is paid once for each step: a success of 50 steps earns
50, and the policy learns to take its time.

The rule looks at the summands of a step or token term, through \`+\`, \`-\` and names. Constants,
\`step_total\` and anything inside \`each_step\` or \`each_token\` are exempt.`,
  bad: `use agent

goal = agent.success
assume episode.steps >= 1 and episode.steps <= 10

reward shaped = agent.success + 0.01 * agent.progress
`,
  good: `use agent

goal = agent.success
assume episode.steps >= 1 and episode.steps <= 10

reward outcome = agent.success
reward shaped = 0.01 * agent.progress
`,

  find({ terms }) {
    return [...terms.values()].flatMap(({ title, node, span }) => {
      const { level } = node;
      const repeated = isFiner(level, "episode") && summandsOf(node).find(isOfEpisode);
      if (!repeated) return [];
      return {
        message: `the term ${title} pays a value of the whole episode on every ${level}`,
        span,
        label: `${nameOf(repeated)} is paid as many times as there are ${level}s`,
        hint: `give it a \`reward\` of its own, or wrap it in \`each_${level}(…)\` if that is meant`,
      };
    });
  },
};

/** The summands of a term. A sum at episode level or coarser counts as one summand. */
function summandsOf(term: Node): Node[] {
  const isSummand = (node: Node): boolean => !isFiner(node.level, "episode") || !isSum(node);
  return reachable([term], isSummand).filter(isSummand);
}

function isSum(node: Node): boolean {
  if (node.op === "primitive") return true;
  return node.op === "arithmetic" && ["add", "subtract", "negate"].includes(node.name);
}

/** Excludes `repeat`, which at episode level is a coarser term that is read as `terms.name`. */
function isOfEpisode({ level, op }: Node): boolean {
  return level === "episode" && op !== "repeat";
}

/**
 * Inputs and primitives are identified by name, because their span is the declaration and not the
 * use.
 */
function nameOf(node: Node): string {
  const isNamed = node.op === "input" || node.op === "grade" || node.op === "primitive";
  return isNamed ? quote(node.name) : quoteSource(node.span);
}
