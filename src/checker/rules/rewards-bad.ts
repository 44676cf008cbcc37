import type { RuleContext } from "../context.js";
import type { Rule } from "../rule.js";
import { findReversals } from "./direction.js";

export const rewardsBad: Rule<RuleContext> = {
  name: "rewards_bad",
  severity: "warning",
  summary: "More of a `bad` signal can raise the reward",
  explanation: `Raising a signal that is declared \`bad\`, other than the goal, can raise \`total\`.
The usual cause is a penalty without its minus sign. To have the rule check a measure of your own,
declare it with a direction, as in \`primitive overshoot: bad = …\`.`,
  witness: "the episode with the higher signal, then the one with the lower",
  bad: `use math

goal = math.correct

primitive miss: bad = min(abs(episode.tokens - 1000) / 1000, 1)

reward correct = math.correct
reward length = 0.3 * miss
`,
  good: `use math

goal = math.correct

primitive miss: bad = min(abs(episode.tokens - 1000) / 1000, 1)

reward correct = math.correct
reward length = -0.3 * miss
`,

  find(context) {
    return findReversals(context, this.name, "bad");
  },
};
