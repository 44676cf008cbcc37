import type { Declared } from "../../compiler/program.js";
import { NUMBER } from "../../compiler/types/type.js";
import type { Question } from "../inquiry.js";
import { membersOf } from "../model/world.js";
import type { Report, Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import { circumstances, moment, showNumbers } from "../witness/telling.js";

export const requireFailed: Rule<Subject> = {
  name: "require_failed",
  severity: "error",
  summary: "A `require` is false, or could not be proved",
  explanation: `A \`require\` has to hold for all rollouts that satisfy the \`assume\` lines. Only those
of the file that is checked count, and a module may have them too.`,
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

  find: (subject) =>
    subject.specification.requirements.flatMap((required) => examine(subject, required)),
};

function examine({ model, inquiry }: Subject, { node, title, span }: Declared): Report[] {
  const { terms, anyWorld } = model;
  const [episode] = anyWorld.players;
  const [site] = membersOf(episode!, node.level);
  const question: Question = {
    worlds: [anyWorld],
    sites: [site!],
    claim: (view) => terms.and(view.exists(site), terms.not(view.real(node, site!))),
    margin: ([replay]) => (replay!.valuesAt(node, episode!).includes(0) ? 1 : -1),
  };
  const answer = inquiry.ask(question);
  if (answer === "never") return [];
  if (answer === "open") {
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
  const place = replay!.valuesAt(node, episode!).indexOf(0);
  const sides =
    node.op === "arithmetic"
      ? node.operands.filter(({ type, fixed }) => type === NUMBER && !fixed)
      : [];
  const values = showNumbers(
    ...sides.map(
      (side) => replay!.valuesAt(side, episode!)[side.level === node.level ? place : 0]!,
    ),
  );
  return [
    {
      message: `${title} can be false`,
      span,
      label: values.length > 0 ? `it compares ${values.join(" and ")}` : undefined,
      notes: [
        `${moment(replay!, node)}it is false for an episode${circumstances(replay!, episode!, node)}`,
      ],
      hint: "change the terms so that it holds, or rule such rollouts out with `assume`",
      witness: answer.episodes,
    },
  ];
}
