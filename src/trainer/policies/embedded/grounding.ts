/** Gives verdicts a meaning before training: a supervised fit to the progress of other episodes. */

import { JUDGEMENTS, VERDICTS, type Heads, type Move } from "./heads.js";
import type { LinearHead } from "./network.js";
import type { Bag, Weights } from "./weights.js";

const [PASSES, UPDATES, LEARNING_RATE] = [3, 60, 0.1];

export interface Labelled {
  readonly move: Move;
  readonly inHindsight: readonly Bag[];
  readonly hasHelped: boolean;
}

type Example = readonly [head: LinearHead, bags: readonly Bag[], label: number];

function verdictAfter(turn: Labelled | undefined): (typeof VERDICTS)[number] {
  if (turn?.hasHelped) return "positive";
  return turn?.move.isRepeat ? "negative" : "neutral";
}

export function groundVerdicts(
  weights: Weights,
  heads: Heads,
  episodes: readonly Labelled[][],
): void {
  const examples = episodes.flatMap((turns) =>
    turns.flatMap(({ move, inHindsight, hasHelped }, turn): Example[] => [
      [heads.verdict, move.position.context, VERDICTS.indexOf(verdictAfter(turns[turn - 1]))],
      [heads.hindsight, inHindsight, JUDGEMENTS.indexOf(hasHelped ? 1 : -1)],
    ]),
  );
  const batch = Math.ceil((PASSES * examples.length) / UPDATES);
  for (let at = 0; at < batch * UPDATES; at++) {
    const [head, bags, label] = examples[at % examples.length]!;
    head.choose(bags).crossEntropy(label, 1 / batch);
    head.backward();
    if ((at + 1) % batch === 0) weights.descend(LEARNING_RATE);
  }
  weights.forgetMomentum();
}
