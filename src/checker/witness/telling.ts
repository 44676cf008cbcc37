/** Puts a witness into words. */

import { counted, listOf, quote, shorten, significant } from "../../base/wording.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import { traitsOf } from "../../compiler/types/type.js";
import { reachOf, type Unit } from "../model/world.js";
import type { Replay } from "./replay.js";
import { toJson } from "./rollouts.js";
import { cellOf, type Element } from "./scene.js";

/** With more signals than this, those that are zero or empty go without saying. */
const FEW = { episode: 3, step: 1 };
const MOST = 6;

/** With four digits, or as many more as it takes to tell the numbers apart. */
export function showNumbers<const Numbers extends readonly number[]>(
  ...numbers: Numbers
): { [Place in keyof Numbers]: string } {
  const shown = (digits: number): string[] => numbers.map((number) => significant(number, digits));
  const distinct = new Set(numbers).size;
  const digits = [4, 6, 9, 12].find((tried) => new Set(shown(tried)).size === distinct) ?? 17;
  return shown(digits) as { [Place in keyof Numbers]: string };
}

export function nameOfSignal(signal: Node): string {
  if (signal.op === "tokens") return `${signal.level}.tokens`;
  if (signal.op === "summary") return `${signal.part}(${signal.name})`;
  return "name" in signal ? signal.name : "train.step";
}

/** The values that an episode has for a signal, as in "0.5" or "1, then 0". */
export function showSignal(replay: Replay, player: Unit, signal: Node): string {
  const episode = replay.scene.elements.episode[replay.episodeOf(player)]!;
  return showCells(signal, within([episode], signal));
}

function within(elements: readonly Element[], signal: Node): readonly Element[] {
  if (elements.length === 0 || !isFiner(signal.level, elements[0]!.unit.level)) return elements;
  return within(
    elements.flatMap(({ parts }) => parts),
    signal,
  );
}

function showCells(signal: Node, elements: readonly Element[]): string {
  const shown = elements.map((element) => {
    const value = toJson(signal, cellOf(element, signal));
    if (typeof value === "number") return significant(value, 12);
    return value === null ? "missing" : shorten(JSON.stringify(value), 40);
  });
  if (new Set(shown).size === 1) return shown[0]!;
  return `[${shown.length > MOST ? [...shown.slice(0, MOST), "…"].join(", ") : shown.join(", ")}]`;
}

/** As in "at training step 50, ", where `root` reads the step. */
export function moment(replay: Replay, root: Node): string {
  const step = sourcesOf(replay, root).find(({ op }) => op === "trainStep");
  return step ? `at training step ${replay.numbersOf(step)[0]}, ` : "";
}

/** What `root` reads of an episode, as in " with `score` = 1 and 11 steps of `progress` = 1". */
export function circumstances(
  replay: Replay,
  player: Unit,
  root: Node,
  omitted: readonly Node[] = [],
): string {
  const episode = replay.scene.elements.episode[replay.episodeOf(player)]!;
  const signals = sourcesOf(replay, root).filter(
    (signal) =>
      signal.op !== "trainStep" && !isFiner(signal.level, "episode") && !omitted.includes(signal),
  );
  const parts = factsOf(signals, [episode], FEW.episode);
  if (reachOf(reachable([root], (node) => replay.stage.sources.includes(node))).steps) {
    parts.push(showSteps(replay, root, episode.parts, "step", omitted));
  }
  const peers = episode.parent!.parts.length - replay.scene.world.players.length;
  if (peers > 0) parts.push(counted(peers, "peer"));
  if (parts.length === 0 && signals.length > 0) return " with all else at 0";
  return parts.length > 0 ? ` with ${listOf(parts, "and")}` : "";
}

/** As in "11 steps of `progress` = 1". */
export function showSteps(
  replay: Replay,
  root: Node,
  steps: readonly Element[],
  noun: string,
  omitted: readonly Node[] = [],
): string {
  const signals = sourcesOf(replay, root).filter(
    (signal) => isFiner(signal.level, "episode") && !omitted.includes(signal),
  );
  const facts = factsOf(
    signals.filter((signal) => within(steps, signal).length > 0),
    steps,
    FEW.step,
  );
  const tokens = steps.reduce((sum, { parts }) => sum + parts.length, 0);
  const inAll = tokens > steps.length ? ` (${counted(tokens, "token")})` : "";
  return counted(steps.length, noun) + inAll + (facts.length > 0 ? ` of ${facts.join(", ")}` : "");
}

function factsOf(signals: readonly Node[], elements: readonly Element[], few: number): string[] {
  const isBlank = (signal: Node): boolean =>
    within(elements, signal).every(
      (element) => String(cellOf(element, signal)) === String(traitsOf(signal.type).empty),
    );
  const told = signals.length > few ? signals.filter((signal) => !isBlank(signal)) : signals;
  return told
    .slice(0, MOST)
    .map(
      (signal) => `${quote(nameOfSignal(signal))} = ${showCells(signal, within(elements, signal))}`,
    );
}

function sourcesOf({ stage }: Replay, root: Node): Node[] {
  const isSource = (node: Node): boolean => stage.sources.includes(node);
  return reachable([root], isSource).filter(isSource);
}
