import { quote } from "../../base/wording.js";
import { compare, gapIn } from "../comparison.js";
import { readBy } from "../model/signals.js";
import type { Report, Rule } from "../rule.js";
import { solve } from "../solver/solve.js";
import type { Goal, Subject } from "../subject.js";

const EFFORT = 3_000;

export const goalIgnored: Rule<Subject> = {
  name: "goal_ignored",
  severity: "error",
  summary: "The reward does not depend on the goal",
  explanation: `The lift is always 0. Signals are independent to the checker, however closely they go
together in practice, so a recipe that pays \`agent.score\` ignores the goal \`agent.success\`. Only
the two ends of the goal's range are compared, and both have to satisfy the \`assume\` lines.`,
  bad: `use agent

goal = agent.success

reward score = agent.score
`,
  good: `use agent

goal = agent.score

reward score = agent.score
`,

  find(subject) {
    const { goal, total, inquiry, model, raised } = subject;
    if (!goal || raised.has("goal_penalized")) return [];
    const { terms, general } = model;
    const given = inquiry.given(general, goal.pair.worlds);
    const isPossible = solve(given, inquiry.budget.share(EFFORT)) !== "never";
    if (!isPossible && !inquiry.skipsFaults) return [ruledOut(goal)];
    // Where there is no lift of 0, there is no need to find rollouts with another.
    const isZero = terms.and(given, terms.isZero(gapIn(general, goal.pair, total)));
    if (solve(isZero, inquiry.budget.share(EFFORT / 10)) === "never") return [];

    const answer = inquiry.ask(compare(goal.pair, { node: total, is: "above" }));
    const mayFall = subject.doubts.some(({ rule }) => rule === "goal_penalized");
    if (answer === "never" && !mayFall) return [ignored(subject, goal)];
    if (typeof answer === "string") {
      subject.doubts.push({
        rule: this.name,
        span: goal.span,
        question: "the goal ever raises `total`",
      });
    }
    return [];
  },
};

function ruledOut({ title, span, ends }: Goal): Report {
  return {
    message: `the \`assume\` lines leave no episode in which ${title} can be both ${ends[1]} and ${ends[0]}`,
    span,
    hint: "drop the assumption that rules out one of them, or declare the goal with the range that it really has",
  };
}

function ignored(subject: Subject, { node, title, span, ends }: Goal): Report {
  const { model, total } = subject;
  const couldBeGoal = model.signalsIn([total]).filter((signal) => {
    const { low, high } = model.intervalOf(signal);
    const isNamed = signal.op === "input" || signal.op === "grade" || signal.op === "primitive";
    return (
      isNamed &&
      signal !== node &&
      signal.level === "episode" &&
      !signal.optional &&
      Number.isFinite(high - low)
    );
  });
  const better =
    couldBeGoal.find((signal) => subject.directed("good").includes(signal)) ?? couldBeGoal[0];
  const pay = `pay for it, as in \`reward outcome = ${title.slice(1, -1)}\``;
  return {
    message: `\`total\` is the same whether ${title} is ${ends[0]} or ${ends[1]}`,
    span,
    label: readBy([total]).includes(node) ? "its effect cancels" : "no term reads it",
    hint: better
      ? `${pay}, or name what the terms do pay for: ${quote(`goal = ${subject.spell(better)}`)}`
      : pay,
  };
}
