import { compare } from "../comparison.js";
import type { RuleContext } from "../context.js";
import type { Rule } from "../rule.js";
import { showNumbers } from "../witness/describe.js";
import { pairWithExtraSteps, describeExtraSteps } from "./extra-steps.js";

export const quittingPays: Rule<RuleContext> = {
  name: "quitting_pays",
  severity: "warning",
  summary: "A failure can gain by giving up at once",
  explanation: `A one-step failure's \`total\` can fall when steps are appended whose \`bad\` signals are
at their lowest. While successes are rare, the policy learns to fail fast and stops trying. The usual
cause is a cost per step that failures pay too. A cost on \`episode.tokens\` does not raise the rule.`,
  witness: "the longer episode, then the shorter one",
  bad: `use agent

goal = agent.success
assume episode.steps <= 10

reward outcome = agent.success
reward tax = each_step(-0.01)
`,
  good: `use agent

goal = agent.success
assume episode.steps <= 10

reward outcome = agent.success
reward tax = agent.success * each_step(-0.01)
`,

  find(context) {
    const { goal, total, prover } = context;
    const pair =
      goal &&
      pairWithExtraSteps(
        context,
        { role: "first", overrides: goal.bottom, hasOneStep: true },
        "bad",
      );
    if (!goal || !pair) return [];
    const answer = prover.ask(compare(pair, { node: total, is: "below" }));
    const message = "a failure can gain by giving up at once";
    return context.reportsFor(
      answer,
      { rule: this.name, span: goal.span, question: message },
      (witness) => {
        const { span, sums } = context.decisiveTerm(witness, pair, -1);
        return {
          message,
          span,
          label: `charges ${showNumbers(sums[1] - sums[0])[0]} for the extra steps`,
          notes: [describeExtraSteps(context, pair, witness, goal.names[1])],
          hint: `charge only what a \`bad\` signal shows, or only successes and less than they earn, as in \`${goal.title.slice(1, -1)} * max(sum(x per episode), ${-5 * context.suggestedWeight})\``,
        };
      },
    );
  },
};
