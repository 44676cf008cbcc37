import { compare } from "../comparison.js";
import type { Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { showNumbers } from "../witness/telling.js";
import { lengthen, tell } from "./lengthening.js";

export const quittingPays: Rule<Subject> = {
  name: "quitting_pays",
  severity: "warning",
  summary: "A failure can gain by giving up at once",
  explanation: `A one-step failure's \`total\` can fall when steps are appended whose \`bad\` signals are
at their lowest. While successes are rare, the policy learns to fail fast and stops trying. A step tax
that failures pay too does this. Reading \`episode.tokens\` does not.`,
  witness: "the longer episode, the shorter one",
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

  find(subject) {
    const { goal, total, inquiry } = subject;
    const pair =
      goal && lengthen(subject, { role: "first", settings: goal.bottom, hasOneStep: true }, "bad");
    if (!goal || !pair) return [];
    const answer = inquiry.ask(compare(pair, { node: total, is: "below" }));
    const message = "a failure can gain by giving up at once";
    return subject.conclude(
      answer,
      { rule: this.name, span: goal.span, question: message },
      (witness) => {
        const { span, sums } = subject.blame(witness, pair, -1);
        return {
          message,
          span,
          label: `charges ${showNumbers(sums[1] - sums[0])[0]} for trying on`,
          notes: [tell(subject, pair, witness, goal.names[1])],
          hint: `charge only what a \`bad\` signal shows, or only successes and less than they earn, as in \`${goal.title.slice(1, -1)} * max(sum(x per episode), ${-5 * subject.sideWeight})\``,
        };
      },
    );
  },
};
