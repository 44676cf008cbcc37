import { compare, pairOf, sumsOf } from "../comparison.js";
import type { Answer } from "../inquiry.js";
import type { Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { circumstances, moment, showNumbers } from "../witness/telling.js";

export const advantageOpposes: Rule<Subject> = {
  name: "advantage_opposes",
  severity: "warning",
  summary: "The advantage can favour the episode with the lower reward",
  explanation: `Of two episodes of a group that differ only in the goal, the one with the higher
\`total\` can get the lower advantage, summed over its steps or tokens. The trainer follows the
advantage, so it would unlearn what the terms pay for.`,
  witness: "the higher goal, the lower goal",
  bad: `use agent

goal = agent.success

reward outcome = agent.success

advantage = mean(total per group) - total
`,
  good: `use agent

goal = agent.success

reward outcome = agent.success

advantage = total - mean(total per group)
`,

  find(subject) {
    const { goal, total, inquiry, model, specification } = subject;
    const { advantage, keep } = specification.program.outputs;
    // The default rises with `total`, unless the goal decides what is kept.
    if (!goal || !model.roots.includes(advantage.node)) return [];
    const twins = [goal.top, goal.bottom].map((settings) => ({ role: "first", settings }) as const);
    const pair = pairOf(model.world(...twins));
    const ask = (gain: "above" | "below", loss: "above" | "below"): Answer =>
      inquiry.ask(compare(pair, { node: total, is: gain }, { node: advantage.node, is: loss }));
    const first = ask("above", "below");
    const second = typeof first === "string" ? ask("below", "above") : first;

    const message = "the episode with the higher `total` can get the lower advantage";
    const { span } = specification.hasOwnAdvantage ? advantage : keep;
    return subject.conclude(
      second === "never" ? first : second,
      { rule: this.name, span, question: message },
      (witness) => {
        const [replay] = witness.replays;
        const [totals, advantages] = [total, advantage.node].map((node) =>
          showNumbers(...sumsOf(witness, pair, node)),
        );
        const episode = circumstances(replay!, pair.first, advantage.node, [goal.node]);
        return {
          message,
          span,
          notes: [
            `${moment(replay!, advantage.node)}${goal.names[0]}${episode} gets ${totals![0]} and the advantage ${advantages![0]}; the same episode as ${goal.names[1]} gets ${totals![1]} and ${advantages![1]}`,
          ],
          hint: specification.hasOwnAdvantage
            ? "make the advantage rise with `total`, as `grpo(total)` does"
            : "let `keep` drop whole groups, or depend on something other than the goal",
        };
      },
    );
  },
};
