import { isFiner } from "../../compiler/levels.js";
import { compare, pairOf, sumsOf } from "../comparison.js";
import type { RuleContext } from "../context.js";
import type { Rule } from "../rule.js";
import { describeEpisode, describeTrainStep, showNumbers } from "../witness/describe.js";

export const failureCanWin: Rule<RuleContext> = {
  name: "failure_can_win",
  severity: "warning",
  summary: "A failed episode can outrank a successful one",
  explanation: `In one group, an episode with the goal at its bottom can get a strictly higher \`total\`
than one with the goal at its top. The policy can then do better by collecting the other terms than
by solving the task.`,
  witness: "the success, then the failure",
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

  find(context) {
    const { goal, total, prover, model } = context;
    if (!goal) return [];
    const pair = pairOf(
      model.batch(
        { role: "first", overrides: goal.top },
        { role: "second", overrides: goal.bottom },
      ),
    );
    const answer = prover.ask(compare(pair, { node: total, is: "below" }));
    const message = "a failed episode can outrank a successful one";
    return context.reportsFor(
      answer,
      { rule: this.name, span: goal.span, question: message },
      (witness) => {
        const [replay] = witness.replays;
        const { node, span, sums } = context.decisiveTerm(witness, pair, -1);
        const totals = showNumbers(...sumsOf(witness, pair, total));
        const [success, failure] = [pair.first, pair.second].map(
          (focal, side) =>
            `${goal.names[side]}${describeEpisode(replay!, focal, total, [goal.node])} gets ${totals[side]}`,
        );
        return {
          message,
          span,
          label: `pays the failure ${showNumbers(sums[1] - sums[0])[0]} more than the success`,
          notes: [`${describeTrainStep(replay!, total)}${failure}; ${success}`],
          hint: isFiner(node.level, "episode")
            ? `cap what an episode can collect below what the goal earns, as in \`${context.suggestedWeight} * min(sum(x per episode), 1)\``
            : `make the other terms together span no more than the goal earns, as in \`${context.suggestedWeight} * clip(x, -1, 1)\``,
        };
      },
    );
  },
};
