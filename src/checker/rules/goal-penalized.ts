import { compare, sumsOf } from "../comparison.js";
import type { Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { circumstances, moment, showNumbers } from "../witness/telling.js";

export const goalPenalized: Rule<Subject> = {
  name: "goal_penalized",
  severity: "error",
  summary: "Reaching the goal can lower the reward",
  explanation: `The lift can be negative: of two episodes that differ only in the goal, the one that
reaches it can get the lower \`total\`. Wherever that is so, training teaches the policy to fail.`,
  witness: "the higher goal, the lower goal",
  bad: `use math

goal = math.correct

reward short = math.correct * (1 - min(episode.tokens / 1000, 2))
`,
  good: `use math

goal = math.correct

reward short = math.correct * max(1 - episode.tokens / 1000, 0.1)
`,

  find(subject) {
    const { goal, total, inquiry } = subject;
    if (!goal) return [];
    const { pair, names } = goal;
    const answer = inquiry.ask(compare(pair, { node: total, is: "below" }));
    const doubt = {
      rule: this.name,
      span: goal.span,
      question: "reaching the goal can lower `total`",
    };
    return subject.conclude(answer, doubt, (witness) => {
      const [replay] = witness.replays;
      const { span, sums } = subject.blame(witness, pair, -1);
      const [higher, lower] = showNumbers(...sumsOf(witness, pair, total));
      const episode = circumstances(replay!, pair.first, total, [goal.node]);
      return {
        message: "reaching the goal can lower `total`",
        span,
        label: `pays ${showNumbers(sums[1] - sums[0])[0]} less for a success`,
        notes: [
          `${moment(replay!, total)}${names[0]}${episode} gets ${higher}; the same episode as ${names[1]} gets ${lower}`,
        ],
        hint: `whatever multiplies ${goal.title} has to stay above zero, as in \`max(x, 0.1)\`, and a failure must not earn what a success cannot`,
      };
    });
  },
};
