/**
 * Gives the policy's verdicts on its own turns (`assessment` and `hindsight`) a meaning before
 * training, by a supervised fit to the environment's `progress` in warm-up episodes. This stands in
 * for a language model's pre-training.
 */

import { JUDGEMENTS, VERDICTS, type EmbeddedDecision, type Heads } from "./heads.js";
import type { LinearHead } from "./network.js";
import type { Bag } from "./vocabulary.js";

const [PASSES, UPDATES, LEARNING_RATE] = [3, 60, 0.1];

export interface LabelledTurn {
  readonly decision: EmbeddedDecision;
  readonly hindsightFeatures: readonly Bag[];
  readonly hasHelped: boolean;
}

interface Example {
  readonly head: LinearHead;
  readonly bags: readonly Bag[];
  readonly label: number;
}

function verdictAfter(turn: LabelledTurn | undefined): (typeof VERDICTS)[number] {
  if (turn?.hasHelped) return "positive";
  return turn?.decision.isRepeat ? "negative" : "neutral";
}

export function groundVerdicts(heads: Heads, episodes: readonly LabelledTurn[][]): void {
  const examples: Example[] = [];
  for (const turns of episodes) {
    turns.forEach(({ decision, hindsightFeatures, hasHelped }, turn) => {
      const verdict = VERDICTS.indexOf(verdictAfter(turn > 0 ? turns[turn - 1] : undefined));
      const judgement = JUDGEMENTS.indexOf(hasHelped ? 1 : -1);
      examples.push(
        { head: heads.verdict, bags: decision.input.context, label: verdict },
        { head: heads.hindsight, bags: hindsightFeatures, label: judgement },
      );
    });
  }
  const batch = Math.ceil((PASSES * examples.length) / UPDATES);
  for (let at = 0; at < batch * UPDATES; at++) {
    const { head, bags, label } = examples[at % examples.length]!;
    head.distributionOf(bags).addCrossEntropyGradient(label, 1 / batch);
    head.backward();
    if ((at + 1) % batch === 0) heads.descend(LEARNING_RATE);
  }
  heads.weights.resetAdam();
}
