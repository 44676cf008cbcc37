import { compare } from "../comparison.js";
import type { Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { lengthen, tell } from "./lengthening.js";
import { showNumbers } from "../witness/telling.js";

export const stallingPays: Rule<Subject> = {
  name: "stalling_pays",
  severity: "warning",
  summary: "Steps that achieve nothing can raise the reward",
  explanation: `\`total\` can rise when steps are appended whose \`good\` step and token signals are at
their lowest, with the episode's own signals held. The policy then learns to drag episodes out.
Paying a level at each step, and not its change, does this. Reading \`episode.tokens\` does not.`,
  witness: "the longer episode, the shorter one",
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

  find(subject) {
    const { total, inquiry, specification } = subject;
    const pair = lengthen(subject, { role: "first" }, "good");
    if (!pair) return [];
    const answer = inquiry.ask(compare(pair, { node: total, is: "above" }));
    const message = "steps that achieve nothing can raise `total`";
    const doubt = {
      rule: this.name,
      span: specification.program.outputs.total.span,
      question: message,
    };
    return subject.conclude(answer, doubt, (witness) => {
      const { span, sums } = subject.blame(witness, pair, 1);
      return {
        message,
        span,
        label: `pays ${showNumbers(sums[0] - sums[1])[0]} for going on`,
        notes: [tell(subject, pair, witness, "an episode")],
        hint: "pay only for what a `good` signal shows, and pay it once, as in `min(sum(agent.progress per episode), 1)`",
      };
    });
  },
};
