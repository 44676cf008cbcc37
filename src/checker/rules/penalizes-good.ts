import type { RuleContext } from "../context.js";
import type { Rule } from "../rule.js";
import { findReversals } from "./direction.js";

export const penalizesGood: Rule<RuleContext> = {
  name: "penalizes_good",
  severity: "warning",
  summary: "More of a `good` signal can lower the reward",
  explanation: `Raising a signal that is declared \`good\`, other than the goal, can lower \`total\`.
The usual causes are a wrong sign, and a curve that turns back outside the range that it was
designed for.`,
  witness: "the episode with the higher signal, then the one with the lower",
  bad: `use agent

goal = agent.success

reward outcome = agent.success
reward partial = 0.5 * sin(2 * agent.score)
`,
  good: `use agent

goal = agent.success

reward outcome = agent.success
reward partial = 0.5 * sin(2 * min(agent.score, 0.75))
`,

  find(context) {
    return findReversals(context, this.name, "good");
  },
};
