import type { Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { findReversals } from "./direction.js";

export const rewardsBad: Rule<Subject> = {
  name: "rewards_bad",
  severity: "warning",
  summary: "More of a `bad` signal can raise the reward",
  explanation: `Between some two values of a signal that is declared \`bad\`, other than the goal,
\`total\` rises. The usual cause is a penalty without its minus sign. To have a measure of your own
checked, name it, as in \`primitive overshoot: bad = …\`.`,
  witness: "the higher signal, the lower signal",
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

  find(subject) {
    return findReversals(subject, this.name, "bad");
  },
};
