/** The loss on a batch: a mean over its turns. Working it out leaves its gradient in the bags. */

import type { Lesson, UpdateSettings } from "../../policy.js";
import type { Drawn } from "./choices.js";
import type { Heads, Move } from "./heads.js";
import type { LinearHead } from "./network.js";
import type { Bag } from "./weights.js";

const VALUE_WEIGHT = 0.5;

export type Losses = Record<"policy" | "kl" | "value" | "forecast", number>;

export function lossesOf(
  heads: Heads,
  lessons: readonly Lesson<Move>[],
  settings: UpdateSettings,
): Losses {
  const { layer } = heads;
  const losses = { policy: 0, kl: 0, value: 0, forecast: 0 };
  const share = 1 / lessons.reduce((sum, { advantages }) => sum + advantages.length, 0);

  const ofVerdict = (
    head: LinearHead,
    bags: readonly Bag[],
    drawn: Drawn,
    advantage: number,
  ): void => {
    losses.policy += head.choose(bags).clipped(drawn, advantage, settings);
    head.backward();
  };

  const ofValue = (target: number): void => {
    const { logits, slopes } = layer.choose(heads.critic, undefined);
    const miss = logits[0]! - target;
    losses.value += (share * VALUE_WEIGHT * miss * miss) / 2;
    slopes[0] = share * VALUE_WEIGHT * miss;
    layer.backward();
  };

  /** Each later action is picked out among the commands of its own turn. */
  const ofForecast = (ahead: readonly { decision: Move }[], weight: number): void =>
    ahead.forEach(({ decision: { position, drawn } }, turns) => {
      const cue = turns > 0 ? heads.cueAhead(turns) : undefined;
      const choice = layer.choose(position.options, cue);
      losses.forecast += choice.crossEntropy(drawn.index, (share * weight) / ahead.length);
      layer.backward();
    });

  for (const {
    transcript: { turns },
    advantages,
    returns,
    forecast,
  } of lessons) {
    for (let turn = 0; turn < turns.length; turn++) {
      const { position, drawn, verdict, hindsight } = turns[turn]!.decision;
      // A turn has one token.
      const given = advantages[turn]!;
      const advantage = share * (typeof given === "number" ? given : given[0]!);
      // Most episodes of a sparse reward are level with their group.
      if (advantage === 0 && settings.kl === 0 && !returns && !forecast?.weights[turn]) continue;

      layer.forward(position.context);
      const choice = layer.choose(position.options, heads.cueOf(verdict));
      losses.policy += choice.clipped(drawn, advantage, settings);
      losses.kl += choice.divergence(share * settings.kl);
      layer.backward();

      if (verdict) ofVerdict(heads.verdict, position.context, verdict, advantage);
      if (hindsight) ofVerdict(heads.hindsight, hindsight.bags, hindsight.drawn, advantage);
      if (returns) ofValue(returns[turn]!);
      if (forecast?.weights[turn]) {
        ofForecast(turns.slice(turn, turn + forecast.chunk), forecast.weights[turn]!);
      }
      layer.finish();
    }
  }
  return losses;
}
