/** The offsets that a caller gives for a batch. Kernels trust them, so they are checked here. */

import { refuse } from "../../base/diagnostic.js";
import { isSequence, show } from "../../base/json.js";
import { counted, quote } from "../../base/wording.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { rootsOf, type Program } from "../../compiler/program.js";
import { countingTo, MAX_ELEMENTS, NO_TOKENS, Shape } from "../columns/shape.js";

/** Each array starts at 0, and has one entry more than its level has units. */
export interface Layout {
  /** Where each group's episodes start. Without it, each episode is alone. */
  readonly groups?: ArrayLike<number>;
  /** Where each episode's steps start. Without it, each episode has one step. */
  readonly steps?: ArrayLike<number>;
  /** Where each step's tokens start. */
  readonly tokens?: ArrayLike<number>;
  /** The logits in a row. Without it, logits are handed over with `addLogits`. */
  readonly vocabulary?: number;
}

export function shapeOf(program: Program, sources: readonly Node[], layout: Layout): Shape {
  const { groups, steps, tokens, vocabulary } = layout;
  const outermost = groups ?? steps ?? tokens;
  if (!outermost) refuse("batch", "a batch needs the offsets `groups`, `steps` or `tokens`");
  if (vocabulary !== undefined && !(Number.isInteger(vocabulary) && vocabulary >= 1)) {
    refuse("batch", `\`vocabulary\` is ${show(vocabulary)}, but should be a whole number from 1`);
  }
  const reader = tokens ? undefined : readerOfTokens(program, sources);
  if (reader) {
    refuse("batch", "the recipe reads tokens, so the batch needs `tokens`", { span: reader.span });
  }

  const episode = groups
    ? readOffsets("groups", groups)
    : countingTo(Math.max(outermost.length - 1, 0));
  const step = steps
    ? readOffsets("steps", steps, [episode.at(-1)!, "episode"])
    : countingTo(episode.at(-1)!);
  const token = tokens ? readOffsets("tokens", tokens, [step.at(-1)!, "step"]) : NO_TOKENS;
  return new Shape({ episode, step, token });
}

function readerOfTokens(program: Program, sources: readonly Node[]): Node | undefined {
  const live = reachable(rootsOf(program), (node) => sources.includes(node));
  return live.find(({ op, level }) => op === "tokens" || level === "token");
}

function readOffsets(
  name: string,
  offsets: unknown,
  units?: [count: number, noun: string],
): Int32Array {
  const fail = (problem: string): never => refuse("batch", `the offsets ${quote(name)} ${problem}`);
  if (!isSequence(offsets) || offsets[0] !== 0) return fail("should be an array that starts at 0");
  if (units && offsets.length !== units[0] + 1) {
    fail(`have ${offsets.length} entries, but it takes ${units[0] + 1} for ${counted(...units)}`);
  }

  const copy = new Int32Array(offsets.length);
  for (let at = 1; at < copy.length; at++) {
    const offset = offsets[at] as number;
    if (!Number.isInteger(offset) || offset < copy[at - 1]!) {
      fail(`should be whole and never fall, but entry ${at} is ${show(offset)}`);
    }
    if (offset > MAX_ELEMENTS) fail(`go past the limit of ${counted(MAX_ELEMENTS, "element")}`);
    if (!units && offset === copy[at - 1]) fail(`leave group ${at - 1} without an episode`);
    copy[at] = offset;
  }
  return copy;
}
