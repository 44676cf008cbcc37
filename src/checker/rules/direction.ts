/** What `penalizes_good` and `rewards_bad` share: an episode, and the same with one signal raised. */

import { quote } from "../../base/wording.js";
import type { Node } from "../../compiler/graph.js";
import type { Direction } from "../../parser/syntax.js";
import { compare, pairOf, sidesOf, sumsOf } from "../comparison.js";
import type { Report } from "../rule.js";
import type { Subject } from "../subject.js";
import {
  circumstances,
  moment,
  nameOfSignal,
  showNumbers,
  showSignal,
} from "../witness/telling.js";

export function findReversals(subject: Subject, rule: string, direction: Direction): Report[] {
  return subject
    .directed(direction)
    .flatMap((signal) => findReversal(subject, rule, direction, signal));
}

function findReversal(
  subject: Subject,
  rule: string,
  direction: Direction,
  signal: Node,
): Report[] {
  const { total, inquiry, model, specification } = subject;
  const isGood = direction === "good";
  const pair = pairOf(
    model.world({ role: "first", settings: new Map([[signal, "raised"]]) }),
    model.anyWorld,
  );
  const answer = inquiry.ask(compare(pair, { node: total, is: isGood ? "below" : "above" }));
  const name = quote(nameOfSignal(signal));
  const message = `more of ${name}, which is ${direction}, can ${isGood ? "lower" : "raise"} \`total\``;

  const doubt = { rule, span: specification.program.outputs.total.span, question: message };
  return subject.conclude(answer, doubt, (witness) => {
    const [raised, usual] = sidesOf(witness.replays);
    const { span, sums } = subject.blame(witness, pair, isGood ? -1 : 1);
    const totals = showNumbers(...sumsOf(witness, pair, total));
    const episode = circumstances(usual, pair.second, total, [signal]);
    const [higher, lower] = [
      showSignal(raised, pair.first, signal),
      showSignal(usual, pair.second, signal),
    ];
    return {
      message,
      span,
      label: `${isGood ? "falls" : "rises"} by ${showNumbers(Math.abs(sums[0] - sums[1]))[0]}`,
      notes: [
        `${moment(usual, total)}an episode${episode} gets ${totals[1]} with ${name} = ${lower}, and ${totals[0]} with ${higher}`,
      ],
      hint: `check the sign, and where the term turns, stop it there with \`min\` or \`clip\` on ${name}`,
    };
  });
}
