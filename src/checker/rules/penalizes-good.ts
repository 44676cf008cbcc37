import type { Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { findReversals } from "./direction.js";

export const penalizesGood: Rule<Subject> = {
  name: "penalizes_good",
  severity: "warning",
  summary: "More of a `good` signal can lower the reward",
  explanation: `Between some two values of a signal that is declared \`good\`, other than the goal,
\`total\` falls. The usual causes are a wrong sign, and a curve that turns back beyond the stretch that
it was drawn for.`,
  witness: "the higher signal, the lower signal",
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

  find(subject) {
    return findReversals(subject, this.name, "good");
  },
};
