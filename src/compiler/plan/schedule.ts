/**
 * Orders the columns into stages, and each stage into passes.
 *
 * A column goes into the earliest stage that can compute it, because each stage is a barrier
 * between threads. Within a stage it goes into the latest possible pass, so that columns that are
 * needed together share a loop.
 */

import { reachable } from "../dag.js";
import { loopLevel, MAX_WEIGHT, weightOf } from "./fusion.js";
import type { PlanNode, ValueOf } from "./nodes.js";
import type { Loop, Pass, Stage } from "./plan.js";

/** Stages are numbered, and their kinds repeat in this order. Empty stages are dropped. */
const KINDS = ["host", "batch", "groups"] as const;
const MAX_PASS_WEIGHT = 2 * MAX_WEIGHT;

/** A column to compute, or a condition to check. */
interface Task {
  readonly value: PlanNode;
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
  for (const value of [...stored].sort((a, b) => a.id - b.id)) {
    if (value.op !== "source") producers.set(value, toTask(value, false, stored, producers));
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

function isWindowed(value: PlanNode): boolean {
  return value.op === "fold" && value.operands.length > 1;
}

function toTask(
  value: PlanNode,
  isCheck: boolean,
  stored: ReadonlySet<PlanNode>,
  producers: ReadonlyMap<PlanNode, Task>,
): Task {
  const body = reachable(isCheck ? [value] : value.operands, (found) => stored.has(found));
  const computed = [...body.filter((found) => !stored.has(found)), ...(isCheck ? [] : [value])];
  const shifted = computed.flatMap((found) => (found.op === "shift" ? found.operands : []));
  const inStep = isCheck || (value.op !== "scan" && !isWindowed(value));

  const reads = body.flatMap((found) => {
    const producer = producers.get(found);
    const isElementwise = found.op !== "fold" && found.op !== "scan";
    const fusible =
      inStep && isElementwise && found.level === loopLevel(value) && !shifted.includes(found);
    return producer ? [[producer, fusible] as const] : [];
  });

  const kind = value.op === "host" ? "host" : value.level === "batch" ? "batch" : "groups";
  let stage = reads.reduce((latest, [read]) => Math.max(latest, read.stage), 0);
  while (KINDS[stage % KINDS.length] !== kind) stage++;
  const weight = body.reduce((sum, found) => sum + weightOf(found), weightOf(value));
  return { value, isCheck, weight, reads, stage, lead: 0 };
}

function toStage(tasks: readonly Task[]): Stage {
  const kind = KINDS[tasks[0]!.stage % KINDS.length]!;
  if (kind === "host") return { kind, values: tasks.map(({ value }) => value as ValueOf<"host">) };

  const loops = tasks.filter(({ isCheck, value }) => !isCheck && value.op !== "scan");
  for (const task of tasks) if (task.isCheck) task.lead = earliestLead(task, loops);

  const passKey = ({ value, lead }: Task): string =>
    `${lead} ${loopLevel(value)} ${value.op === "scan" ? value.id : ""}`;
  const rounds = groupBy(tasks, passKey).sort(([a], [b]) => b!.lead - a!.lead);
  return { kind, passes: rounds.flatMap(splitByWeight).map(toPass) };
}

/** A check joins the earliest loop that can run it, while its operands are still in registers. */
function earliestLead(check: Task, loops: readonly Task[]): number {
  const allowed = check.reads
    .filter(([read]) => read.stage === check.stage)
    .reduce((least, [read, fusible]) => Math.min(least, read.lead - (fusible ? 0 : 1)), Infinity);
  return loops
    .filter(({ value, lead }) => loopLevel(value) === check.value.level && lead <= allowed)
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
  const { value } = tasks[0]!;
  const level = loopLevel(value);
  if (value.op === "scan") return { kind: "scan", level, scan: value };

  const windowOf = (task: Task): readonly PlanNode[] =>
    isWindowed(task.value) ? task.value.operands.slice(1) : [];
  const loops = groupBy(tasks, (task) =>
    windowOf(task)
      .map(({ id }) => id)
      .join(),
  ).map((members): Loop => {
    const [from, to] = windowOf(members[0]!);
    const valuesOf = (isCheck: boolean): PlanNode[] =>
      members.filter((task) => task.isCheck === isCheck).map((task) => task.value);
    return { window: from && to && [from, to], columns: valuesOf(false), checks: valuesOf(true) };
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
