/** How messages name a place in the rollouts. */

import { isFiner } from "../../compiler/levels.js";
import type { Level } from "../../parser/syntax.js";
import type { Shape } from "./shape.js";

/** Names an episode by its index, as in `rollouts.jsonl:7`. */
export type Locate = (episode: number) => string;

export const byPosition: Locate = (episode) => `episode ${episode + 1} (index ${episode})`;

/** Steps and tokens are named by their index, as paths into the episode. */
export function inside(episode: string, step?: number, token?: number): string {
  if (step === undefined) return episode;
  return `${episode}, steps[${step}]${token === undefined ? "" : `.tokens[${token}]`}`;
}

/** Names an element of a batch. A group or the batch goes by its first episode. */
export function placeIn(shape: Shape, locate: Locate, level: Level, index: number): string {
  if (shape.count("episode") === 0) return "an empty batch";
  if (!isFiner(level, "episode")) return locate(shape.bounds(level, "episode")[index]!);
  const step = shape.owners(level, "step")[index]!;
  const episode = shape.owners("step", "episode")[step]!;
  const token = level === "token" ? index - shape.starts.token[step]! : undefined;
  return inside(locate(episode), step - shape.starts.step[episode]!, token);
}
