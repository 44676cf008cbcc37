/**
 * Computes the losses of a batch, as means over its turns, and accumulates their gradients in the
 * bags.
 */

import type { UpdateSettings } from "../../../experiment/settings.js";
import type { Lesson } from "../../policy.js";
import type { Sampled } from "./categorical.js";
import type { EmbeddedDecision, Heads } from "./heads.js";
import { NO_CUE, type LinearHead } from "./network.js";
import type { Bag } from "./vocabulary.js";

const VALUE_WEIGHT = 0.5;

export type Losses = Record<"policy" | "kl" | "value" | "forecast", number>;

export function lossesOf(
  heads: Heads,
  lessons: readonly Lesson<EmbeddedDecision>[],
  settings: UpdateSettings,
): Losses {
  const { layer } = heads;
  const losses = { policy: 0, kl: 0, value: 0, forecast: 0 };
  const turnWeight = 1 / lessons.reduce((sum, { advantages }) => sum + advantages.length, 0);

  const addVerdictLoss = (
    head: LinearHead,
    bags: readonly Bag[],
    sampled: Sampled,
    advantage: number,
  ): void => {
    losses.policy += head.distributionOf(bags).clippedLoss(sampled, advantage, settings);
    head.backward();
  };

  const addValueLoss = (target: number): void => {
    const { logits, logitGradient } = layer.distributionOf(heads.critic, NO_CUE);
    const error = logits[0]! - target;
    losses.value += (turnWeight * VALUE_WEIGHT * error * error) / 2;
    logitGradient[0] = turnWeight * VALUE_WEIGHT * error;
    layer.backward();
  };

  /** Each later action is predicted among the commands of its own turn. */
  const addForecastLoss = (
    ahead: readonly { decision: EmbeddedDecision }[],
    weight: number,
  ): void =>
    ahead.forEach(({ decision: { input, sampled } }, turns) => {
      const distribution = layer.distributionOf(input.options, heads.cueAhead(turns));
      losses.forecast += distribution.crossEntropy(
        sampled.index,
        (turnWeight * weight) / ahead.length,
      );
      layer.backward();
    });

  for (const {
    transcript: { turns },
    advantages,
    verdictAdvantages,
    returns,
    forecast,
  } of lessons) {
    for (let turn = 0; turn < turns.length; turn++) {
      const { input, sampled, verdict, hindsight } = turns[turn]!.decision;
      // A turn has one token.
      const turnAdvantage = advantages[turn]!;
      const advantage =
        turnWeight * (typeof turnAdvantage === "number" ? turnAdvantage : turnAdvantage[0]!);
      // With a sparse reward most advantages are 0, and such a turn adds no gradient.
      const hasOtherLoss =
        settings.kl > 0 || returns || verdictAdvantages || forecast?.weights[turn];
      if (advantage === 0 && !hasOtherLoss) continue;

      layer.forward(input.context);
      const distribution = layer.distributionOf(input.options, heads.cueOf(verdict));
      losses.policy += distribution.clippedLoss(sampled, advantage, settings);
      if (settings.kl > 0) losses.kl += distribution.klFromUniform(turnWeight * settings.kl);
      layer.backward();

      if (verdict) {
        const own = verdictAdvantages?.assessment;
        addVerdictLoss(
          heads.verdict,
          input.context,
          verdict,
          own ? turnWeight * own[turn]! : advantage,
        );
      }
      if (hindsight) {
        const own = verdictAdvantages?.hindsight;
        addVerdictLoss(
          heads.hindsight,
          hindsight.bags,
          hindsight.sampled,
          own ? turnWeight * own[turn]! : advantage,
        );
      }
      if (returns) addValueLoss(returns[turn]!);
      if (forecast?.weights[turn]) {
        addForecastLoss(turns.slice(turn, turn + forecast.chunk), forecast.weights[turn]!);
      }
      layer.finish();
    }
  }
  return losses;
}
