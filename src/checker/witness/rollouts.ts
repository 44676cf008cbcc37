/** Writes scenes as native episodes, so that `rewardc score` gives the numbers of their replays. */

import type { JsonObject } from "../../base/json.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import { referencesOf } from "../../compiler/references.js";
import { BOOL, type Cell } from "../../compiler/types/type.js";
import { isMissing } from "../../runtime/columns/columns.js";
import { isBlank } from "../../runtime/episodes/references.js";
import { Replay } from "./replay.js";
import { cellOf, type Element, type Stage } from "./scene.js";

type Fields = Record<string, unknown>;

/** What a reduced row of logits has for the summaries that the recipe does not read. */
const CERTAIN = { entropy: 0, top1: 1, top2: 0, choices: 2 };
const NEARBY = [1, -1, 2, -2, 3, -3];

/** The players of each replay in turn, then all others. Nothing where two batches cannot be told apart. */
export function toRollouts(replays: readonly Replay[]): JsonObject[] | undefined {
  const { stage } = replays[0]!;
  const batches = new Map<number, string>();
  const groups = new Map<string, number>();
  const [players, others]: [Fields[], Fields[]] = [[], []];

  for (const [place, replay] of replays.entries()) {
    const { elements, world } = replay.scene;
    /** Two scenes share a batch or a group where they agree on it, and nothing is computed over it. */
    const spell = (element: Element, isApart: boolean): string =>
      JSON.stringify([isApart && place, fieldsOf(stage, element)]);
    const batch = spell(elements.batch[0]!, stage.reach.otherGroups);
    const step = trainStepFor(replay, (step) => (batches.get(step) ?? batch) === batch);
    if (step === undefined) return undefined;
    batches.set(step, batch);

    for (const episode of elements.episode) {
      const key = `${step} ${elements.group.indexOf(episode.parent!)} ${spell(episode.parent!, stage.reach.peers)}`;
      if (!groups.has(key)) groups.set(key, groups.size + 1);
      const fields = fieldsOf(stage, episode);
      (world.players.includes(episode.unit) ? players : others).push({
        group: groups.get(key),
        train_step: step,
        ...fields,
      });
    }
  }
  return markedAsMadeUp([...players, ...others], stage);
}

/** Scoring refuses rollouts whose references are all empty, unless they have a `$given`. */
function markedAsMadeUp(episodes: Fields[], stage: Stage): Fields[] {
  const isRefused = referencesOf(stage.model.premises.specification.program).some(({ name }) =>
    episodes.every((episode) => isBlank(episode[name])),
  );
  return isRefused
    ? episodes.map((fields) => ({ ...fields, $given: fields.$given ?? {} }))
    : episodes;
}

/** Batches differ in their training step, so a second one needs a step at which nothing else differs. */
function trainStepFor(replay: Replay, isFree: (step: number) => boolean): number | undefined {
  const { stage, scene } = replay;
  const source = stage.sources.find(({ op }) => op === "trainStep");
  const { cells } = scene.elements.batch[0]!;
  const own = source ? (cells.get(source) as number) : 0;
  const changesNothing = (step: number): boolean => {
    if (!source || step === own) return true;
    cells.set(source, step);
    const moved = new Replay(stage, scene);
    cells.set(source, own);
    return stage.model.roots.every((root) =>
      moved.numbersOf(root).every((value, at) => Object.is(value, replay.numbersOf(root)[at])),
    );
  };
  return [0, ...NEARBY]
    .map((shift) => own + shift)
    .find((step) => step >= 0 && isFree(step) && changesNothing(step));
}

/** An episode holds the fields of its group and batch as well. */
function fieldsOf(stage: Stage, element: Element): Fields {
  const { level } = element.unit;
  // Maps, because a field may be called `__proto__`.
  const [fields, given] = [new Map<string, unknown>(), new Map<string, unknown>()];
  for (const source of stage.sources) {
    if (source.level !== level && (level !== "episode" || isFiner(source.level, level))) continue;
    const value = toJson(source, cellOf(element, source));
    if (source.op === "primitive") given.set(source.name, value);
    else if (source.op === "tokens") fields.set("tokens", value);
    else if (source.op === "summary") {
      fields.set(source.name, withSummary(fields.get(source.name), source.part, value));
    } else if (source.op === "input" || source.op === "grade") fields.set(source.name, value);
  }
  if (given.size > 0) fields.set("$given", Object.fromEntries(given));

  const inner = level === "episode" ? "step" : level === "step" ? "token" : undefined;
  if (inner && stage.lists(inner)) {
    fields.set(
      `${inner}s`,
      element.parts.map((part) => fieldsOf(stage, part)),
    );
  }
  return Object.fromEntries(fields);
}

function withSummary(earlier: unknown, part: string, value: unknown): unknown {
  return value === null || earlier === null
    ? null
    : { ...CERTAIN, ...(earlier as Fields), [part]: value };
}

export function toJson(source: Node, cell: Cell): unknown {
  if (isMissing(cell)) return null;
  return source.type === BOOL ? cell === 1 : cell;
}
