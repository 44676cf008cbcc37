import type { Specification } from "../../compiler/lower/specification.js";
import type { Rule } from "../rule.js";

export const noGoal: Rule<Specification> = {
  name: "no_goal",
  severity: "warning",
  summary: "The recipe does not say what it is for",
  explanation: `The \`goal\` is the signal that training is meant to raise. Without one the checker
cannot ask whether success pays, so the recipe cannot be proved \`stable\`. A module has no
\`reward\`, and needs no goal.`,
  bad: `use agent

reward outcome = agent.success
`,
  good: `use agent

goal = agent.success

reward outcome = agent.success
`,

  find({ terms, goal }) {
    const [first] = terms.values();
    if (goal || !first) return [];
    return [
      {
        message: "the recipe has no `goal`, so nothing shows that success pays",
        span: first.span,
        hint: "name the signal that training should raise, as in `goal = agent.success`",
      },
    ];
  },
};
