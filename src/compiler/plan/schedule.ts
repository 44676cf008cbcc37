/**
 * Orders the columns into stages, and each stage into passes.
 *
 * A column goes into the earliest stage that can compute it, because each stage is a barrier
 * between threads. Within a stage it goes into the latest possible pass, so that columns that are
 * needed together share a loop.
 */

import { reachable } from "../dag.js";
import { loopLevel, MAX_WEIGHT, weightOf } from "./fusion.js";
import type { PlanNode, PlanNodeOf } from "./nodes.js";
import type { Loop, Pass, Stage } from "./stages.js";

/** Stages are numbered, and their kinds repeat in this order. Empty stages are dropped. */
const KINDS = ["host", "batch", "groups"] as const;
const MAX_PASS_WEIGHT = 2 * MAX_WEIGHT;

/** A column to compute, or a condition to check. */
interface Task {
  readonly node: PlanNode;
  readonly isCheck: boolean;
  readonly weight: number;
  /** The tasks whose columns it reads. A read is fusible if both tasks can run in one loop. */
  readonly reads: readonly (readonly [task: Task, fusible: boolean])[];
  readonly stage: number;
  /** How many rounds of passes it runs before the last round of its stage. */
  lead: number;
}

export function schedule(stored: ReadonlySet<PlanNode>, checks: readonly PlanNode[]): Stage[] {
  const producers = new Map<PlanNode, Task>();
  for (const node of [...stored].sort((a, b) => a.id - b.id)) {
    if (node.op !== "source") producers.set(node, toTask(node, false, stored, producers));
  }
  const tasks = [
    ...producers.values(),
    ...checks.map((check) => toTask(check, true, stored, producers)),
  ];

  for (const task of tasks.toReversed()) {
    for (const [read, fusible] of task.reads) {
      if (read.stage === task.stage) read.lead = Math.max(read.lead, task.lead + (fusible ? 0 : 1));
    }
  }
  const stages = groupBy(tasks, (task) => task.stage).sort(([a], [b]) => a!.stage - b!.stage);
  return stages.map(toStage);
}

function isWindowed(node: PlanNode): boolean {
  return node.op === "fold" && node.operands.length > 1;
}

function toTask(
  node: PlanNode,
  isCheck: boolean,
  stored: ReadonlySet<PlanNode>,
  producers: ReadonlyMap<PlanNode, Task>,
): Task {
  const body = reachable(isCheck ? [node] : node.operands, (other) => stored.has(other));
  const computed = [...body.filter((other) => !stored.has(other)), ...(isCheck ? [] : [node])];
  const shifted = computed.flatMap((other) => (other.op === "shift" ? other.operands : []));
  const canFuse = isCheck || (node.op !== "scan" && !isWindowed(node));

  const reads = body.flatMap((other) => {
    const producer = producers.get(other);
    const isElementwise = other.op !== "fold" && other.op !== "scan";
    const fusible =
      canFuse && isElementwise && other.level === loopLevel(node) && !shifted.includes(other);
    return producer ? [[producer, fusible] as const] : [];
  });

  const kind = node.op === "host" ? "host" : node.level === "batch" ? "batch" : "groups";
  let stage = reads.reduce((latest, [read]) => Math.max(latest, read.stage), 0);
  while (KINDS[stage % KINDS.length] !== kind) stage++;
  const weight = body.reduce((sum, other) => sum + weightOf(other), weightOf(node));
  return { node, isCheck, weight, reads, stage, lead: 0 };
}

function toStage(tasks: readonly Task[]): Stage {
  const kind = KINDS[tasks[0]!.stage % KINDS.length]!;
  if (kind === "host") return { kind, nodes: tasks.map(({ node }) => node as PlanNodeOf<"host">) };

  const loops = tasks.filter(({ isCheck, node }) => !isCheck && node.op !== "scan");
  for (const task of tasks) if (task.isCheck) task.lead = earliestLead(task, loops);

  const passKey = ({ node, lead }: Task): string =>
    `${lead} ${loopLevel(node)} ${node.op === "scan" ? node.id : ""}`;
  const rounds = groupBy(tasks, passKey).sort(([a], [b]) => b!.lead - a!.lead);
  return { kind, passes: rounds.flatMap(splitByWeight).map(toPass) };
}

/** A check joins the earliest loop that can run it, while its operands are still in registers. */
function earliestLead(check: Task, loops: readonly Task[]): number {
  const allowed = check.reads
    .filter(([read]) => read.stage === check.stage)
    .reduce((least, [read, fusible]) => Math.min(least, read.lead - (fusible ? 0 : 1)), Infinity);
  return loops
    .filter(({ node, lead }) => loopLevel(node) === check.node.level && lead <= allowed)
    .reduce((most, { lead }) => Math.max(most, lead), 0);
}

function splitByWeight(tasks: readonly Task[]): Task[][] {
  const parts: Task[][] = [];
  let weight = Infinity;
  for (const task of tasks) {
    if (weight + task.weight > MAX_PASS_WEIGHT) {
      parts.push([]);
      weight = 0;
    }
    weight += task.weight;
    parts.at(-1)!.push(task);
  }
  return parts;
}

function toPass(tasks: readonly Task[]): Pass {
  const { node } = tasks[0]!;
  const level = loopLevel(node);
  if (node.op === "scan") return { kind: "scan", level, scan: node };

  const windowOf = (task: Task): readonly PlanNode[] =>
    isWindowed(task.node) ? task.node.operands.slice(1) : [];
  const loops = groupBy(tasks, (task) =>
    windowOf(task)
      .map(({ id }) => id)
      .join(),
  ).map((members): Loop => {
    const [from, to] = windowOf(members[0]!);
    const nodesOf = (isCheck: boolean): PlanNode[] =>
      members.filter((task) => task.isCheck === isCheck).map((task) => task.node);
    return { window: from && to && [from, to], columns: nodesOf(false), checks: nodesOf(true) };
  });
  // The loop over all elements goes first, which loads them into the cache for the windowed loops.
  return {
    kind: "loops",
    level,
    loops: loops.sort((a, b) => Number(!!a.window) - Number(!!b.window)),
  };
}

function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Item[][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return [...groups.values()];
}
