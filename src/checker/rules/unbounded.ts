import { isFiner } from "../../compiler/levels.js";
import type { Level } from "../../parser/syntax.js";
import type { RuleContext } from "../context.js";
import { findGrowth } from "../growth.js";
import type { Report, Rule } from "../rule.js";
import { describeEpisode, showNumbers } from "../witness/describe.js";
import type { Replay } from "../witness/replay.js";

export const unbounded: Rule<RuleContext> = {
  name: "unbounded",
  severity: "error",
  summary: "The reward has no bound",
  explanation: `One extreme episode can then outweigh a whole batch, and the policy can gain more from
the open-ended term than from the task. The usual causes are a count, and a sum over steps without a
horizon. The rule fires if no bound can be proved and \`total\` is seen to keep growing. It is
skipped for an invalid recipe.`,
  bad: `use math

goal = math.correct

reward correct = math.correct
reward cost = -0.0001 * episode.tokens
`,
  good: `use math

goal = math.correct

reward correct = math.correct
reward cost = clip(-0.0001 * episode.tokens, -0.5, 0.5)
`,

  find(context) {
    if (context.isInvalid) return [];
    const { range, total, prover, specification } = context;
    const unboundedSides = ([1, -1] as const).filter(
      (sign) => !(sign > 0 ? range.high : range.low).isFinite,
    );
    for (const sign of unboundedSides) {
      const growth = findGrowth(prover, total, sign);
      if (growth) return [report(context, growth, sign)];
    }
    const { span } = specification.program.outputs.total;
    if (unboundedSides.length > 0) {
      context.openQueries.push({ rule: this.name, span, question: "`total` has a bound" });
    }
    return [];
  },
};

function report(
  context: RuleContext,
  [near, far]: readonly [Replay, Replay],
  sign: 1 | -1,
): Report {
  const { total, model } = context;
  const [episode] = model.anyBatch.focalEpisodes;
  const pair = { batches: [model.anyBatch], first: episode!, second: episode! };
  const { node, span } = context.decisiveTerm({ replays: [far, near] }, pair, sign);
  const [small, large] = showNumbers(near.sumAt(total, episode!), far.sumAt(total, episode!));
  // The note omits the signals that are equal in both replays.
  const unchanged = near.concretizer.sources.filter(
    (signal) =>
      !isFiner(signal.level, "episode") &&
      String(near.columns.get(signal)) === String(far.columns.get(signal)),
  );
  const [before, after] = [near, far].map((replay) =>
    describeEpisode(replay, episode!, total, unchanged),
  );
  const grows = (level: Level): boolean => far.shape.count(level) > near.shape.count(level);
  const horizon = model.footprint.tokens
    ? "`assume episode.steps <= 50 and step.tokens <= 1000`"
    : "`assume episode.steps <= 50`";
  const clip = isFiner(node.level, "episode")
    ? "clip(sum(x per episode), -0.5, 0.5)"
    : "clip(x, -0.5, 0.5)";
  return {
    message: `\`total\` has no ${sign > 0 ? "upper" : "lower"} bound`,
    span,
    label: `this keeps ${sign > 0 ? "rising" : "falling"}`,
    notes: [`an episode${before} gets ${small}; one${after} gets ${large}`],
    hint: `${grows("step") || grows("token") ? `state the horizon, as in ${horizon}, or ` : ""}bound the term, as in \`${clip}\``,
  };
}
