/**
 * Prints a pass as a loop nest. The outer loops load coarser values and hold the folds'
 * accumulators.
 *
 * The innermost loop takes two elements at a time, with SIMD. Its last iteration, which has one
 * element or two, is peeled and masked. So the main loop needs no mask, and nothing branches on an
 * odd length.
 */

import { LEVELS, type Level } from "../../../parser/syntax.js";
import { reachable } from "../../dag.js";
import { isFiner, levelsBetween } from "../../levels.js";
import type { Fold, PlanNode, PlanNodeOf } from "../../plan/nodes.js";
import type { Plan } from "../../plan/plan.js";
import type { Loop } from "../../plan/stages.js";
import { PRINTERS, printSelect } from "./arithmetic.js";
import { SHIFTER } from "./elementary.js";
import { Routine, type Import, type Local } from "./encode.js";
import { addressOf, firstElement, FRAME, inBytes, startAddress } from "./frame.js";
import { f64, f64x2, i32, i32x4, swapHalves, v128, type Code } from "./instructions.js";
import { forEach, narrow, wholeRange, type Range } from "./nest.js";

const FOLDS: Readonly<Record<Fold, { start: number; combine: (a: Code, b: Code) => Code }>> = {
  sum: { start: 0, combine: f64x2.add },
  low: { start: Infinity, combine: f64x2.pmin },
  high: { start: -Infinity, combine: f64x2.pmax },
  sample: { start: 0, combine: (first) => first },
};

/** One iteration of the innermost loop. */
interface Iteration {
  /** The byte offset of the iteration's first element. */
  readonly at: Code;
  readonly indexes: ReadonlyMap<PlanNode, Code>;
  /**
   * Set in the last iteration: the bytes that remain (8 or 16), and a mask of the lanes past them.
   */
  readonly last?: { readonly bytes: Code; readonly beyond: Code };
}

export function printLoops(
  plan: Plan,
  imports: readonly Import[],
  level: Level,
  loops: readonly Loop[],
): Routine {
  return new PassPrinter(plan, imports, level, loops).print();
}

class PassPrinter {
  private readonly routine = new Routine();
  /** For each loop, the nodes that it computes or loads, operands first. */
  private readonly bodies: ReadonlyMap<Loop, readonly PlanNode[]>;
  /** The current index of each outer loop. */
  private readonly units = new Map<Level, Code>();
  /** Coarser values, loaded by an outer loop. */
  private readonly outer = new Map<PlanNode, Code>();
  private readonly accumulators = new Map<PlanNode, Local>();
  private readonly checksPass = this.routine.let("v128", this.mask(true));

  constructor(
    private readonly plan: Plan,
    private readonly imports: readonly Import[],
    private readonly level: Level,
    loops: readonly Loop[],
  ) {
    const bodyOf = ({ columns, checks }: Loop): PlanNode[] => {
      const roots = [
        ...columns.map((node) => (node.op === "fold" ? node.operands[0]! : node)),
        ...checks,
      ];
      return reachable(roots, (node) => node.op === "shift" || this.isLoaded(node, columns));
    };
    this.bodies = new Map(loops.map((loop) => [loop, bodyOf(loop)]));
  }

  print(): Routine {
    const { routine } = this;
    const nodes = [...this.bodies].flatMap(([{ columns, window }, body]) => [
      ...columns,
      ...body,
      ...(window ?? []),
    ]);
    const levels = new Set(
      nodes.flatMap((node) => (node.op === "index" ? [node.within, node.level] : node.level)),
    );
    const nest = LEVELS.filter(
      (level) => level !== "batch" && levels.has(level) && isFiner(this.level, level),
    );

    const enter = (range: Range, [next, ...rest]: readonly Level[]): void => {
      if (next) {
        forEach(routine, range, next, (unit) =>
          this.unit(next, unit.from, () => enter(unit, rest)),
        );
      } else this.innermost(narrow(routine, range, this.level));
    };
    this.unit("batch", i32.const(0), () => enter(wholeRange(routine), nest));

    routine.when(v128.anyTrue(v128.not(this.checksPass)), () =>
      routine.emit(i32.store(i32.add(routine.frame, i32.const(4 * FRAME.fault)), i32.const(1))),
    );
    return routine;
  }

  private isLoaded(node: PlanNode, columns: readonly PlanNode[]): boolean {
    return this.plan.slots.has(node) && (!columns.includes(node) || node.op === "fold");
  }

  /**
   * Prints the body of the outer loop over `level`: loads and accumulators, then `elements`, then
   * the stores of the folds.
   */
  private unit(level: Level, index: Code, elements: () => void): void {
    const { routine } = this;
    this.units.set(level, index);
    for (const node of new Set([...this.bodies.values()].flat())) {
      if (node.level !== level || level === this.level || node.op === "constant") continue;
      const loaded = v128.loadSplat64(this.address(node, inBytes(index)));
      this.outer.set(node, routine.let("v128", this.fromColumn(node, loaded)));
    }

    const folds = [...this.bodies.keys()]
      .flatMap(({ columns }) => columns)
      .filter((node): node is PlanNodeOf<"fold"> => node.op === "fold" && node.level === level);
    for (const node of folds) {
      this.accumulators.set(node, routine.let("v128", routine.splat(FOLDS[node.fold].start)));
    }
    elements();
    for (const node of folds) {
      const lanes = this.accumulators.get(node)!;
      const result = FOLDS[node.fold].combine(lanes, swapHalves(lanes));
      routine.emit(v128.storeLane64(this.address(node, inBytes(index)), result, 0));
    }
  }

  private innermost(range: Range): void {
    // All window bounds are computed first, so that no loop's branch has to wait for its bounds.
    const ends = new Set([...this.bodies.keys()].flatMap(({ window }) => window ?? []));
    const indexes = new Map([...ends].map((end) => [end, this.windowEnd(range, end)]));
    for (const loop of this.bodies.keys()) {
      const [from, to] = loop.window?.map((end) => indexes.get(end)) ?? [range.from, range.to];
      this.routine.when(i32.less(from!, to!), () => this.loop(loop, from!, to!));
    }
  }

  /**
   * Converts a window bound to an index. It is a small integer, so adding `SHIFTER` converts it
   * much faster than a checked `trunc`.
   */
  private windowEnd(steps: Range, end: PlanNode): Code {
    const place =
      end.op === "constant"
        ? f64.const(end.value)
        : f64.load(this.address(end, inBytes(this.units.get(end.level)!)));
    const whole = i32.lowBitsOf(f64.add(place, f64.const(SHIFTER)));
    return this.routine.let("i32", i32.add(steps.from, whole));
  }

  private loop(loop: Loop, from: Code, to: Code): void {
    const { routine } = this;
    const at = routine.let("i32", inBytes(from));
    const end = routine.let("i32", inBytes(to));
    const lastPair = routine.let("i32", i32.sub(end, i32.const(16)));

    const indexes = new Map<PlanNode, Local>();
    for (const node of this.bodies.get(loop)!) {
      if (node.op !== "index" || this.isLoaded(node, loop.columns)) continue;
      const start = firstElement(routine, node.within, this.units.get(node.within)!, this.level);
      const first = f64x2.splat(f64.fromI32(i32.sub(from, start)));
      indexes.set(
        node,
        routine.let("v128", f64x2.add(first, routine.vector(Float64Array.of(0, 1)))),
      );
    }

    routine.while(i32.less(at, lastPair), () => {
      this.iteration(loop, { at, indexes });
      routine.set(at, i32.add(at, i32.const(16)));
      for (const index of indexes.values()) routine.set(index, f64x2.add(index, routine.splat(2)));
    });

    const bytes = routine.let("i32", i32.sub(end, at));
    const laneEnds = routine.vector(Int32Array.of(8, 8, 16, 16));
    const beyond = routine.let("v128", i32x4.greater(laneEnds, i32x4.splat(bytes)));
    this.iteration(loop, { at, indexes, last: { bytes, beyond } });
  }

  private iteration(loop: Loop, iteration: Iteration): void {
    const { routine } = this;
    const { at, last } = iteration;
    const locals = new Map(this.outer);
    for (const node of this.bodies.get(loop)!) {
      if (locals.has(node)) continue;
      const code = this.isLoaded(node, loop.columns)
        ? this.fromColumn(node, v128.load(this.address(node, at)))
        : this.compute(
            node,
            node.operands.map((operand) => locals.get(operand)!),
            iteration,
          );
      locals.set(node, routine.let("v128", code));
    }

    for (const node of loop.columns) {
      if (node.op === "fold") this.accumulate(node, locals.get(node.operands[0]!)!, iteration);
      else this.store(node, locals.get(node)!, iteration);
    }
    if (loop.checks.length > 0) {
      const passed = loop.checks
        .map((check) => locals.get(check)!)
        .reduce((a, b) => v128.and(a, b));
      routine.set(
        this.checksPass,
        v128.and(this.checksPass, last ? v128.or(passed, last.beyond) : passed),
      );
    }
  }

  private compute(node: PlanNode, operands: readonly Code[], iteration: Iteration): Code {
    const { routine, imports } = this;
    const [a, b, c] = operands as [Code, Code, Code];
    switch (node.op) {
      case "constant":
        return node.kind === "bool" ? this.mask(node.value === 1) : routine.splat(node.value);
      case "index":
        return iteration.indexes.get(node)!;
      case "size":
        return this.size(node, iteration);
      case "arithmetic":
        return PRINTERS[node.name]({ routine, imports, node }, a, b);
      case "select":
        return printSelect(node, a, b, c);
      case "repeat":
        return a;
      case "shift": {
        const neighbour = i32.add(iteration.at, i32.const(8 * node.by));
        return this.fromColumn(node, v128.load(this.address(node.operands[0]!, neighbour)));
      }
      case "source":
      case "host":
      case "fold":
      case "scan":
        throw new Error(`A ${node.op} is always a column.`);
    }
  }

  private size({ level, of }: PlanNodeOf<"size">, { at, last }: Iteration): Code {
    const { routine } = this;
    const index = i32.shr(at, i32.const(3));
    if (levelsBetween(level, of).length === 1) {
      const starts = routine.let("i32", startAddress(routine, of, index));
      return f64x2.fromLowI32(i32x4.sub(v128.loadLow64(starts, 4), v128.loadLow64(starts)));
    }
    // An offset past the end is garbage, so it must not be used as an index.
    const count = last ? i32.shr(last.bytes, i32.const(3)) : i32.const(2);
    const [first, second, third] = [i32.const(0), i32.const(1), count].map((ahead) =>
      routine.let("i32", firstElement(routine, level, i32.add(index, ahead), of)),
    ) as [Local, Local, Local];
    return f64x2.of(f64.fromI32(i32.sub(second, first)), f64.fromI32(i32.sub(third, second)));
  }

  /** A lane past the end is set to 0 for a sum, and to NaN for `low` and `high`, which skip NaN. */
  private accumulate(node: PlanNodeOf<"fold">, x: Code, { last }: Iteration): void {
    const lanes = this.accumulators.get(node)!;
    // The first lane of the last iteration always holds an element.
    if (node.fold === "sample") return last && this.routine.set(lanes, x);
    const kept = last ? (node.fold === "sum" ? v128.andNot : v128.or)(x, last.beyond) : x;
    this.routine.set(lanes, FOLDS[node.fold].combine(lanes, kept));
  }

  private store(node: PlanNode, x: Code, { at, last }: Iteration): void {
    const { routine } = this;
    const numbers = node.kind === "bool" ? v128.and(x, routine.splat(1)) : x;
    const address = this.address(node, at);
    if (!last) return routine.emit(v128.store(address, numbers));
    // If only one element remains, both lanes go to its address, and the valid lane is stored last.
    const second = i32.add(address, i32.sub(last.bytes, i32.const(8)));
    routine.emit(v128.storeLane64(second, numbers, 1), v128.storeLane64(address, numbers, 0));
  }

  private address(column: PlanNode, offset: Code): Code {
    return i32.add(addressOf(this.routine, this.plan, column), offset);
  }

  private fromColumn({ kind }: PlanNode, numbers: Code): Code {
    return kind === "bool" ? f64x2.unequal(numbers, this.routine.splat(0)) : numbers;
  }

  private mask(isSet: boolean): Code {
    return this.routine.vector(new Int32Array(4).fill(isSet ? -1 : 0));
  }
}
