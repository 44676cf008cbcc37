/**
 * Lowers `name.x` in an `expect` line, where `name` is one of the test's episodes.
 *
 * A test's episodes form one group. If `x` is at episode level, `name.x` is that episode's value,
 * as a group-level node. If `x` is finer, `name.x` keeps its level and gets a mask, and a reduction
 * over it reads only that episode.
 */

import type { Span } from "../../base/source.js";
import { didYouMean, quote } from "../../base/wording.js";
import type { Level, Name } from "../../parser/syntax.js";
import { reachable } from "../dag.js";
import type { Node } from "../graph.js";
import { isFiner } from "../levels.js";
import type { Declared } from "../program.js";
import { NUMBER } from "../types/type.js";
import { fail, type Scope, type TestScope } from "./context.js";
import { lowerPath } from "./names.js";

/** The value of a path that starts with the name of one of the test's episodes. */
export function lowerEpisodePath(
  scope: Scope,
  test: TestScope,
  path: readonly Name[],
  span: Span,
): Node {
  const { graph } = scope.lowering;
  const [episode, ...members] = path as [Name, ...Name[]];
  if (members.length === 0) {
    const hint = `read one of its values, as in ${quote(`${episode.value}.total`)}`;
    fail(scope, "name", `${quote(episode.value)} is an episode`, { span, hint });
  }
  const value =
    outputAt(scope, test, members) ??
    lowerPath({ ...scope, test: undefined, locals: new Map() }, members, span);
  if (isFiner("episode", value.level)) return value;

  const index = graph.add(
    { op: "index", within: "group" },
    [],
    { type: NUMBER, level: "episode" },
    span,
  );
  const place = graph.constant(test.episodes.indexOf(episode.value), span);
  const isSelected = graph.arithmetic("equal", [index, place], span);
  return graph.partwise([value], span, ([part]) => {
    if (value.level === "episode") {
      return graph.reduce("first", [part!, isSelected], { ...part!, level: "group" }, span);
    }
    const masked = graph.add({ op: "select" }, [isSelected, part!, part!], part!, span);
    test.episodeMasks.set(masked, isSelected);
    return masked;
  });
}

/** Resolves outputs such as `advantage` and `metrics.x`, which only a test can read by name. */
function outputAt(scope: Scope, { outputs }: TestScope, path: readonly Name[]): Node | undefined {
  const [key, label, ...rest] = path.map(({ value }) => value);
  if (!outputs || rest.length > 0) return undefined;
  if (label === undefined) {
    const single: Record<string, Declared | undefined> = {
      advantage: outputs.advantage,
      keep: outputs.keep,
      forecast: outputs.forecast?.weight,
    };
    return Object.hasOwn(single, key!) ? single[key!]?.node : undefined;
  }
  const table = new Map<string, ReadonlyMap<string, Declared>>([
    ["terms", outputs.terms],
    ["metrics", outputs.metrics],
    ["verdict_advantages", outputs.verdictAdvantages],
  ]).get(key!);
  if (!table) return undefined;
  const hint = didYouMean(label, table.keys());
  return (
    table.get(label)?.node ??
    fail(scope, "name", `${quote(key!)} has no ${quote(label)}`, { span: path[1]!.span, hint })
  );
}

/**
 * Returns a reduction's level and condition, restricted to the test episode whose values it reads.
 */
export function restrictToEpisode(
  scope: Scope,
  per: Level,
  [value, where]: readonly [Node, Node],
  span: Span,
): [per: Level, where: Node] {
  const { test, lowering } = scope;
  if (!test || isFiner(per, "episode")) return [per, where];
  const read = reachable([value, where], (node) => !isFiner(node.level, "episode"));
  const [isSelected, other] = new Set(read.flatMap((node) => test.episodeMasks.get(node) ?? []));
  if (other) {
    fail(scope, "test", "this mixes the steps or tokens of two episodes", {
      span,
      hint: "reduce each by itself",
    });
  }
  return isSelected
    ? ["group", lowering.graph.arithmetic("and", [where, isSelected], span)]
    : [per, where];
}
