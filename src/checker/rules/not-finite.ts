import type { Declared } from "../../compiler/program.js";
import { showOrigin, traceOrigin } from "../../runtime/scoring/origin.js";
import { Inquiry, type Question } from "../inquiry.js";
import { modelOf } from "../model/model.js";
import { membersOf } from "../model/world.js";
import type { Report, Rule } from "../rule.js";
import type { Subject } from "../subject.js";
import type { Witness } from "../witness/search.js";
import { circumstances, moment } from "../witness/telling.js";

export const notFinite: Rule<Subject> = {
  name: "not_finite",
  severity: "error",
  summary: "An output can be NaN or infinite",
  explanation: `Scoring stops at such an episode, and the training run with it. This covers the terms,
the metrics, the advantage and the forecast's weight, and looks inside primitives. Counts start at 0,
a group may agree, and \`clip\` does not remove a NaN.`,
  witness: "the episode",
  bad: `use agent

goal = agent.success

reward outcome = agent.success
reward brevity = 0.1 / episode.tokens
`,
  good: `use agent

goal = agent.success

reward outcome = agent.success
reward brevity = 0.1 / max(episode.tokens, 1)
`,

  find(subject) {
    const { model, specification } = subject;
    const inquiry = model.primitives.hidesFault
      ? new Inquiry(modelOf({ ...model.premises, holds: "none" }))
      : subject.inquiry;
    const { outputs } = inquiry.model;
    const answer = inquiry.ask(anyFault(inquiry, outputs));
    subject.inquiry.skipsFaults = typeof answer !== "string";
    const { span } = specification.program.outputs.total;
    return subject.conclude(
      answer,
      { rule: this.name, span, question: "an output can be NaN or infinite" },
      report,
    );
  },
};

function anyFault({ model }: Inquiry, outputs: readonly Declared[]): Question {
  const { terms, anyWorld } = model;
  const places = outputs.map(({ node }) => ({
    node,
    site: membersOf(anyWorld.players[0]!, node.level)[0]!,
  }));
  return {
    worlds: [anyWorld],
    sites: places.map(({ site }) => site),
    wantsFault: true,
    claim: (view) => {
      const faults = places.map(({ node, site }) =>
        terms.and(view.value(node, site).bad, view.exists(site)),
      );
      return terms.or(...new Set(faults));
    },
    margin: ([replay]) => {
      const output = replay!.fault;
      return output && !replay!.valuesAt(output.node, anyWorld.players[0]!).every(Number.isFinite)
        ? 1
        : -1;
    },
  };
}

function report({ replays: [replay] }: Witness): Report {
  const { fault, shape, columns, scene } = replay!;
  const { title, node, span } = fault!;
  const index = replay!.numbersOf(node).findIndex((value) => !Number.isFinite(value));
  const episode = circumstances(replay!, scene.world.players[0]!, node);
  const origin = traceOrigin(node, index, shape, columns);
  const isLocal = origin?.node.span.source === span.source;
  return {
    message: `${title} can be ${replay!.numbersOf(node)[index]}, which stops scoring`,
    span: isLocal ? origin.node.span : span,
    label: isLocal ? origin.calculation : undefined,
    notes: [
      `${moment(replay!, node)}that happens for ${episode ? `an episode${episode}` : "every episode"}`,
      ...(origin && !isLocal ? [showOrigin(origin)] : []),
    ],
    hint:
      HINTS[origin?.node.name ?? ""] ??
      "rule such rollouts out with `assume`, or guard the value with `if`",
  };
}

const HINTS: Readonly<Record<string, string>> = {
  divide:
    "keep the divisor from zero, as in `x / max(n, 1)`, or write `if n != 0 then x / n else 0`",
  log: "keep the argument above zero, as in `log(max(x, 1e-6))`",
  sqrt: "keep the argument from being negative, as in `sqrt(max(x, 0))`",
  power: "keep the base above zero, as in `max(x, 1e-6) ** p`",
};
