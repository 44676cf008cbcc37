import { quote } from "../../base/wording.js";
import type { Rule } from "../rule.js";
import type { Subject } from "../subject.js";

export const undecided: Rule<Subject> = {
  name: "undecided",
  severity: "warning",
  summary: "A rule could be neither proved nor shown",
  explanation: `The checker found no proof and no witness within its count of operations. So a rule
that is silent has been proved, unless this names it, or \`not_finite\` has to be mended first. Ties
at irrational numbers do this, as do findings whose witness would need a text that was not found, or
more than 25,000 steps and tokens.`,
  bad: `input solved: episode bool
input angle: episode number in [0, 1]

goal = solved

reward outcome = solved
reward style = sin(angle) ** 2 + cos(angle) ** 2 - angle
`,
  good: `input solved: episode bool
input angle: episode number in [0, 1]

goal = solved

reward outcome = solved
reward style = 0.9 * (sin(angle) ** 2 + cos(angle) ** 2 - angle)
`,

  find({ doubts, raised, specification }) {
    if (raised.has("not_finite")) return [];
    const isAllowed = (rule: string): boolean =>
      specification.allowed.some(({ value }) => value === rule);
    return doubts
      .filter(({ rule }) => !isAllowed(rule))
      .map(({ rule, span, question }) => ({
        message: `${quote(rule)} is undecided: whether ${question} could be neither proved nor shown`,
        span,
        hint: "bound a hard part with `clip`, narrow the inputs with ranges or `assume`, or leave some room where two sides tie",
      }));
  },
};
