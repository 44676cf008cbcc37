import { isFiner } from "../../compiler/levels.js";
import { compare, pairOf, sumsOf } from "../comparison.js";
import type { Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { circumstances, moment, showNumbers } from "../witness/telling.js";

export const failureCanWin: Rule<Subject> = {
  name: "failure_can_win",
  severity: "warning",
  summary: "A failed episode can outrank a successful one",
  explanation: `In one group, an episode with the goal at its bottom can get a strictly higher \`total\`
than one with the goal at its top. The policy can then do better by collecting the other terms than
by solving the task.`,
  witness: "the higher goal, the lower goal",
  bad: `use agent

goal = agent.success
assume episode.steps <= 50

reward outcome = agent.success
reward progress = 0.1 * agent.progress
`,
  good: `use agent

goal = agent.success
assume episode.steps <= 50

reward outcome = agent.success
reward progress = 0.1 * min(sum(agent.progress per episode), 1)
`,

  find(subject) {
    const { goal, total, inquiry, model } = subject;
    if (!goal) return [];
    const pair = pairOf(
      model.world({ role: "first", settings: goal.top }, { role: "second", settings: goal.bottom }),
    );
    const answer = inquiry.ask(compare(pair, { node: total, is: "below" }));
    const message = "a failed episode can outrank a successful one";
    return subject.conclude(
      answer,
      { rule: this.name, span: goal.span, question: message },
      (witness) => {
        const [replay] = witness.replays;
        const { node, span, sums } = subject.blame(witness, pair, -1);
        const totals = showNumbers(...sumsOf(witness, pair, total));
        const [success, failure] = [pair.first, pair.second].map(
          (player, side) =>
            `${goal.names[side]}${circumstances(replay!, player, total, [goal.node])} gets ${totals[side]}`,
        );
        return {
          message,
          span,
          label: `pays the failure ${showNumbers(sums[1] - sums[0])[0]} more than the success`,
          notes: [`${moment(replay!, total)}${failure}; ${success}`],
          hint: isFiner(node.level, "episode")
            ? `cap what an episode can collect below what the goal earns, as in \`${subject.sideWeight} * min(sum(x per episode), 1)\``
            : `make the other terms together span no more than the goal earns, as in \`${subject.sideWeight} * clip(x, -1, 1)\``,
        };
      },
    );
  },
};
