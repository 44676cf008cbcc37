import { compare, gapIn, sumsOf } from "../comparison.js";
import type { Answer } from "../inquiry.js";
import { Difference } from "../model/difference.js";
import type { Translator } from "../model/translator.js";
import { Rational } from "../numbers/rational.js";
import type { Report, Rule } from "../rule.js";
import { enclose, highest, type Peak } from "../solver/extremes.js";
import type { Goal, Subject } from "../subject.js";
import { toRollouts } from "../witness/rollouts.js";
import type { Witness } from "../witness/search.js";
import { circumstances, moment, showNumbers } from "../witness/telling.js";

const HUNDRED = Rational.of(100);
const EFFORT = 30_000;

export const veto: Rule<Subject> = {
  name: "veto",
  severity: "error",
  summary: "Another signal can cancel the reward for the goal",
  explanation: `The lift can fall below 1% of its highest value. A product does this: where one factor
is 0, a success earns no more than a failure, and training gets no signal about the goal. It is not
reported for a recipe that is invalid.`,
  witness:
    "a pair with the small lift, then a pair with the large one; the higher goal first in each",
  bad: `use math

goal = math.correct

reward gated = math.correct * math.has_box
`,
  good: `use math

goal = math.correct

reward gated = math.correct * (0.5 + 0.5 * math.has_box)
`,

  find(subject) {
    const { goal, total, inquiry, model } = subject;
    if (!goal || subject.isInvalid) return [];
    const ask = (is: "above" | "below", threshold: Rational): Answer =>
      inquiry.ask(compare(goal.pair, { node: total, is, threshold }));
    const { low, high } = gapIn(model.general, goal.pair, total).range;
    if (high.isFinite && low.times(HUNDRED).compare(high) >= 0) return [];

    const peak = peakOf(subject, goal, model.general);
    const seen = (model.alike === model.general ? peak : peakOf(subject, goal, model.alike)).best
      ?.value;
    for (const most of new Set([peak.bound, seen].filter((value) => value?.isFinite))) {
      const small = ask("below", most!.over(HUNDRED));
      if (small === "never" && most === peak.bound) return [];
      if (typeof small === "string") continue;
      const least = Math.max(100 * liftIn(subject, goal, small), 0);
      const telling = ask("above", Rational.of(Math.max(least, 0.9 * (seen?.value ?? 0))));
      const large = typeof telling === "string" ? ask("above", Rational.of(least)) : telling;
      const found = typeof large !== "string" && report(subject, goal, small, large);
      if (found) return [found];
    }
    subject.doubts.push({
      rule: this.name,
      span: goal.span,
      question: "the lift can fall below 1% of its highest value",
    });
    return [];
  },
};

function peakOf({ model, inquiry, total }: Subject, { pair }: Goal, view: Translator): Peak {
  const lift = gapIn(view, pair, total);
  const [given, budget] = [inquiry.given(view, pair.worlds), inquiry.budget.share(EFFORT)];
  // Only the difference knows that `tanh(x + 1) - tanh(x)` is at most 1.
  const forms =
    view === model.general
      ? [lift, new Difference(view, pair.first, pair.second).over(total, pair.first)]
      : [lift];
  const limits = forms.map((form) => (enclose(form, given, budget) ?? form.range).high);
  return highest(model.terms, lift, given, limits.sort((a, b) => a.compare(b))[0]!, budget);
}

function liftIn({ total }: Subject, { pair }: Goal, witness: Witness): number {
  const [higher, lower] = sumsOf(witness, pair, total);
  return higher - lower;
}

function report(subject: Subject, goal: Goal, small: Witness, large: Witness): Report | undefined {
  const { total } = subject;
  const witness = toRollouts([...small.replays, ...large.replays]);
  const [least, most] = [liftIn(subject, goal, small), liftIn(subject, goal, large)];
  // What rounding leaves of a lift of 0 would only puzzle.
  const lifts = showNumbers(Math.abs(least) < 1e-14 * most ? 0 : least, most);
  const [little, much] = [small, large].map(({ replays: [replay] }, place) => {
    const episode = circumstances(replay!, goal.pair.first, total, [goal.node]);
    return `${moment(replay!, total)}the goal adds ${lifts[place]} to an episode${episode}`;
  });
  return (
    witness && {
      message: "another signal can cancel the reward for the goal",
      span: subject.blame(large, goal.pair, 1).span,
      label: `the goal is worth ${lifts[1]} here, or ${lifts[0]}`,
      notes: [`${little}; ${much}`],
      hint: hintFor(subject, goal, small),
      witness,
    }
  );
}

function hintFor({ model }: Subject, { title }: Goal, { replays: [replay] }: Witness): string {
  const { steps, peers } = model.reach;
  const assumption =
    steps && replay!.shape.count("step") === 0
      ? "episode.steps >= 1"
      : peers && replay!.shape.count("episode") === 1 && "group.size >= 2";
  const bound = `keep what multiplies ${title} between two bounds above zero, as in \`0.5 + 0.5 * clip(x, 0, 1)\``;
  return assumption ? `where that is the cause, add \`assume ${assumption}\`; or ${bound}` : bound;
}
