import type { Declared } from "../../compiler/program.js";
import { NUMBER } from "../../compiler/types/type.js";
import type { RuleContext } from "../context.js";
import { membersOf } from "../model/symbolic-batch.js";
import type { Query } from "../prover.js";
import type { Report, Rule } from "../rule.js";
import { describeEpisode, describeTrainStep, showNumbers } from "../witness/describe.js";

export const requireFailed: Rule<RuleContext> = {
  name: "require_failed",
  severity: "error",
  summary: "A `require` is false, or could not be proved",
  explanation: `A \`require\` has to hold for all rollouts that satisfy the \`assume\` lines. Only the
\`require\` lines of the checked file are proved. That file may be a recipe or a module.`,
  witness: "the episode, where one was found",
  bad: `use math

goal = math.correct
require total <= 1

reward correct = math.correct
reward box = 0.1 * math.has_box
`,
  good: `use math

goal = math.correct
require total <= 1

reward correct = 0.9 * math.correct
reward box = 0.1 * math.has_box
`,

  find: (context) =>
    context.specification.requirements.flatMap((required) => checkRequirement(context, required)),
};

function checkRequirement(
  { model, prover }: RuleContext,
  { node, title, span }: Declared,
): Report[] {
  const { terms, anyBatch } = model;
  const [episode] = anyBatch.focalEpisodes;
  const [site] = membersOf(episode!, node.level);
  const query: Query = {
    batches: [anyBatch],
    sites: [site!],
    formula: (translator) =>
      terms.and(translator.exists(site), terms.not(translator.real(node, site!))),
    margin: ([replay]) => (replay!.valuesAt(node, episode!).includes(0) ? 1 : -1),
  };
  const answer = prover.ask(query);
  if (answer === "unsat") return [];
  if (answer === "undecided") {
    const hint = "narrow the inputs with ranges or `assume`, or require it with some room to spare";
    return [
      {
        message: `${title} could not be proved, though nothing was found that breaks it`,
        span,
        hint,
      },
    ];
  }

  const [replay] = answer.replays;
  const index = replay!.valuesAt(node, episode!).indexOf(0);
  const sides =
    node.op === "arithmetic"
      ? node.operands.filter(({ type, fixed }) => type === NUMBER && !fixed)
      : [];
  const values = showNumbers(
    ...sides.map(
      (side) => replay!.valuesAt(side, episode!)[side.level === node.level ? index : 0]!,
    ),
  );
  return [
    {
      message: `${title} can be false`,
      span,
      label: values.length > 0 ? `it compares ${values.join(" and ")}` : undefined,
      notes: [
        `${describeTrainStep(replay!, node)}it is false for an episode${describeEpisode(replay!, episode!, node)}`,
      ],
      hint: "change the terms so that it holds, or rule such rollouts out with `assume`",
      witness: answer.episodes,
    },
  ];
}
