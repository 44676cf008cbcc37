/**
 * Finds texts on which the signals that are computed from text have wished values.
 *
 * A best-first search from empty texts. It takes the draft that is nearest to the wishes, and
 * revises it for one that it misses. Every revision is measured with the real built-ins.
 */

import { RewardError } from "../../base/diagnostic.js";
import type { HostFunction } from "../../builtins/host-function.js";
import { HOST_FUNCTIONS } from "../../builtins/registry.js";
import type { Node } from "../../compiler/graph.js";
import { BOOL, isNumeric, type Cell, type HostValue } from "../../compiler/types/type.js";
import { Draft, Exhausted } from "./draft.js";
import { attainable, revise } from "./revise.js";

type Wish = readonly [node: Node, wanted: number];

interface Attempt {
  readonly draft: Draft;
  /** By wish: 0 where it is met, and at most 1. */
  readonly misses: readonly number[];
  readonly distance: number;
  /** The wishes that it misses, and has not been revised for. */
  readonly untried: number[];
}

const STEPS_PER_WISH = 2500;
const MOST_STEPS = 100_000;
const MOST_CHARACTERS_READ = 8_000_000;
/** The search ends after this many rounds without progress, beyond one for each wish. */
const PATIENCE = 12;
const MOST_REVISIONS = 48;

/**
 * Values for the text and list leaves of one element, as near to the wishes as it finds. Those in
 * `fixed` stay as they are, and one that is left out of the result is "" or []. `fixed` may also
 * give the numbers that the wishes read, such as a param or the condition of an `if`, and the
 * text of a `previous` or `next`, which is otherwise taken to be this element's.
 * A wish of NaN asks for a missing value (to_number). Bools are 0 and 1.
 */
export function composeTexts(
  wishes: ReadonlyMap<Node, number>,
  fixed: ReadonlyMap<Node, Cell>,
): Map<Node, HostValue> {
  const ordered = [...wishes]
    .map(([node, wanted]): Wish => [node, attainable(node, wanted)])
    .sort(([a], [b]) => turnOf(a) - turnOf(b) || a.id - b.id);

  const steps = Math.min(STEPS_PER_WISH * (wishes.size + 1), MOST_STEPS);
  let best = new Draft({ fixed, steps, characters: MOST_CHARACTERS_READ });
  try {
    for (const draft of improvements(best, ordered)) best = draft;
  } catch (thrown) {
    // `replace` refuses to make a text that is too long.
    if (!(thrown instanceof Exhausted || thrown instanceof RewardError)) throw thrown;
  }
  const kept = [...fixed].filter(
    ([node]) => ["input", "grade"].includes(node.op) && !isNumeric(node),
  );
  return new Map([...(kept as [Node, HostValue][]), ...best.leaves]);
}

/** Each draft that it gives is nearer to the wishes than the one before. */
function* improvements(start: Draft, wishes: readonly Wish[]): Iterable<Draft> {
  let open = [measure(start, wishes)];
  let nearest = open[0]!.distance;
  const seen = new Set([spell(start)]);

  for (let idle = 0; nearest > 0 && idle < PATIENCE + wishes.length; idle++) {
    open = open.filter(({ untried }) => untried.length > 0).sort((a, b) => a.distance - b.distance);
    const [parent] = open;
    if (!parent) return;
    const wish = parent.untried.shift()!;

    let revisions = 0;
    for (const draft of revise(parent.draft, ...wishes[wish]!)) {
      if (seen.size === seen.add(spell(draft)).size) continue;
      const attempt = measure(draft, wishes);
      open.push(attempt);
      if (attempt.distance < nearest) {
        [nearest, idle] = [attempt.distance, 0];
        yield draft;
      }
      const spoilsNothing = attempt.misses.every(
        (miss, at) => miss === 0 || parent.misses[at]! > 0,
      );
      if ((attempt.misses[wish] === 0 && spoilsNothing) || ++revisions === MOST_REVISIONS) break;
    }
  }
}

function measure(draft: Draft, wishes: readonly Wish[]): Attempt {
  const misses = wishes.map(([node, wanted]) =>
    missOf(node, draft.valueOf(node) as number, wanted),
  );
  return {
    draft,
    misses,
    distance: misses.reduce((sum, miss) => sum + miss, 0),
    untried: [...misses.keys()].filter((at) => misses[at]! > 0),
  };
}

/** A near miss counts half, so that meeting one wish is worth more than nearing another. */
function missOf(node: Node, value: number, wanted: number): number {
  const gap = Math.abs(value - wanted);
  const tolerance = hintsOf(node)?.tolerance?.(wanted) ?? 0;
  if (Object.is(value, wanted) || gap <= 1e-9 + tolerance) return 0;
  if (node.type === BOOL || !Number.isFinite(gap)) return 1;
  return 0.5 + (0.5 * gap) / (gap + Math.abs(wanted) + 1);
}

function turnOf(node: Node): number {
  return hintsOf(node)?.paddingOrder ?? -1;
}

function hintsOf(node: Node): HostFunction["witness"] | undefined {
  return node.op === "call" ? HOST_FUNCTIONS[node.name].witness : undefined;
}

function spell({ leaves }: Draft): string {
  return JSON.stringify([...leaves].map(([{ id }, value]) => [id, value]));
}
