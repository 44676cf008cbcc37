/**
 * Splits the work on episodes in two, for one set of `$given` primitives.
 *
 * Text and graders mostly concern one episode at a time. That part runs early, on each chunk of
 * episodes as it is read, so that their texts can go. Only its results are kept for the back end,
 * which has to wait for whole groups and batches.
 */

import { reachable } from "../../compiler/dag.js";
import { isNumeric, type Node, type NodeOf } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import { rootsOf, type Program } from "../../compiler/program.js";
import { isExternal, sourcesOf } from "../../compiler/sources.js";
import type { Backend, Executable } from "../backend.js";

export interface Variant {
  readonly given: ReadonlySet<Node>;
  /** What is read from each record. */
  readonly read: readonly Node[];
  /** Of those, the ones that only graders need, with those graders' `absent` nodes. */
  readonly forGraders: ReadonlyMap<Node, readonly Node[]>;
  readonly params: readonly NodeOf<"param">[];
  /** What is kept of each episode. */
  readonly kept: readonly Node[];
  /** What the back end is given: those, params and the training step. */
  readonly sources: readonly Node[];
  readonly executable: Executable;
  readonly hasSteps: boolean;
  readonly hasTokens: boolean;
  /** Whether some value depends on a whole batch. Otherwise groups may be scored a few at a time. */
  readonly spansBatch: boolean;
}

function isSetting({ op }: Node): boolean {
  return op === "param" || op === "trainStep";
}

export function makeVariant(program: Program, given: ReadonlySet<Node>, backend: Backend): Variant {
  const isGiven = (node: Node): boolean => given.has(node);
  const isRead = (node: Node): boolean => isGiven(node) || (isExternal(node) && !isSetting(node));
  const live = reachable(rootsOf(program), isGiven);

  const local = new Set<Node>();
  for (const node of live) {
    const isLocal = isRead(node)
      ? node.level !== "batch"
      : node.fixed ||
        (staysInEpisode(node) && node.operands.every((operand) => local.has(operand)));
    if (isLocal) local.add(node);
  }
  const needsHost = (node: Node): boolean => node.op === "grade" || !node.operands.every(isNumeric);
  const isEarly = (node: Node): boolean => local.has(node) && !node.fixed && needsHost(node);

  const sources = sourcesOf(program, (node) => isGiven(node) || isEarly(node));
  const hasTokens = live.some(({ level }) => level === "token");
  const countsSteps = (node: Node): boolean =>
    node.level === "step" || (node.op === "size" && node.of === "step");
  return {
    given,
    read: live.filter(isRead),
    forGraders: neededByGraders(program, isRead, (node) => node.op === "grade" && local.has(node)),
    params: live.filter((node) => node.op === "param"),
    kept: sources.filter((node) => !isSetting(node)),
    sources,
    executable: backend(program, sources),
    hasSteps: hasTokens || live.some(countsSteps),
    hasTokens,
    spansBatch: live.some((node) => !isGiven(node) && spansBatch(node)),
  };
}

/** Whether one episode, which carries its group's inputs, is enough to compute the node. */
function staysInEpisode(node: Node): boolean {
  if (node.op === "partition") return isFiner(node.per, "group");
  const sumsOrAsks = node.op === "reduce" || node.op === "size" || node.op === "grade";
  return isFiner(node.level, sumsOrAsks ? "group" : "batch");
}

function spansBatch(node: Node): boolean {
  if (node.op === "partition") return node.per === "batch";
  return (node.op === "reduce" || node.op === "grade") && node.level === "batch";
}

/** Rollouts that hold a graded field replay without what its grader would have been given. */
function neededByGraders(
  program: Program,
  isRead: (node: Node) => boolean,
  isGrader: (node: Node) => boolean,
): Map<Node, Node[]> {
  const direct = new Set(reachable(rootsOf(program), (node) => isRead(node) || isGrader(node)));
  const needed = new Map<Node, Node[]>();
  for (const grader of [...direct].filter(isGrader)) {
    const [, absent, ...handedOver] = grader.operands;
    for (const node of reachable(handedOver, isRead)) {
      if (isRead(node) && !direct.has(node)) {
        needed.set(node, [...(needed.get(node) ?? []), absent!]);
      }
    }
  }
  return needed;
}
