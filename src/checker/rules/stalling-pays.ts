import { compare } from "../comparison.js";
import type { RuleContext } from "../context.js";
import type { Rule } from "../rule.js";
import { showNumbers } from "../witness/describe.js";
import { pairWithExtraSteps, describeExtraSteps } from "./extra-steps.js";

export const stallingPays: Rule<RuleContext> = {
  name: "stalling_pays",
  severity: "warning",
  summary: "Steps that achieve nothing can raise the reward",
  explanation: `\`total\` can rise when steps are appended whose \`good\` step and token signals are at
their lowest, while episode-level signals stay fixed. The policy then learns to drag episodes out.
The usual cause is paying for the progress so far at every step, instead of for its change. A reward
on \`episode.tokens\` does not raise the rule.`,
  witness: "the longer episode, then the shorter one",
  bad: `use agent

goal = agent.success
assume episode.steps <= 10

let done = min(running_sum(agent.progress), 1)

reward outcome = agent.success
reward hovering = 0.05 * done
`,
  good: `use agent

goal = agent.success
assume episode.steps <= 10

reward outcome = agent.success
reward advance = 0.05 * min(sum(agent.progress per episode), 1)
`,

  find(context) {
    const { total, prover, specification } = context;
    const pair = pairWithExtraSteps(context, { role: "first" }, "good");
    if (!pair) return [];
    const answer = prover.ask(compare(pair, { node: total, is: "above" }));
    const message = "steps that achieve nothing can raise `total`";
    const openQuery = {
      rule: this.name,
      span: specification.program.outputs.total.span,
      question: message,
    };
    return context.reportsFor(answer, openQuery, (witness) => {
      const { span, sums } = context.decisiveTerm(witness, pair, 1);
      return {
        message,
        span,
        label: `pays ${showNumbers(sums[0] - sums[1])[0]} for the extra steps`,
        notes: [describeExtraSteps(context, pair, witness, "an episode")],
        hint: "pay only for what a `good` signal shows, and pay it once, as in `min(sum(agent.progress per episode), 1)`",
      };
    });
  },
};
