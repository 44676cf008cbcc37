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
import type { Fold, PlanNode, ValueOf } from "../../plan/nodes.js";
import type { Loop, Plan } from "../../plan/plan.js";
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
interface Turn {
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
  private readonly sound = this.routine.let("v128", this.mask(true));

  constructor(
    private readonly plan: Plan,
    private readonly imports: readonly Import[],
    private readonly level: Level,
    loops: readonly Loop[],
  ) {
    const bodyOf = ({ columns, checks }: Loop): PlanNode[] => {
      const roots = [
        ...columns.map((value) => (value.op === "fold" ? value.operands[0]! : value)),
        ...checks,
      ];
      return reachable(roots, (value) => value.op === "shift" || this.isLoaded(value, columns));
    };
    this.bodies = new Map(loops.map((loop) => [loop, bodyOf(loop)]));
  }

  print(): Routine {
    const { routine } = this;
    const known = [...this.bodies].flatMap(([{ columns, window }, body]) => [
      ...columns,
      ...body,
      ...(window ?? []),
    ]);
    const levels = new Set(
      known.flatMap((value) => (value.op === "index" ? [value.within, value.level] : value.level)),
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

    routine.when(v128.anyTrue(v128.not(this.sound)), () =>
      routine.emit(i32.store(i32.add(routine.frame, i32.const(4 * FRAME.fault)), i32.const(1))),
    );
    return routine;
  }

  private isLoaded(value: PlanNode, columns: readonly PlanNode[]): boolean {
    return this.plan.slots.has(value) && (!columns.includes(value) || value.op === "fold");
  }

  /**
   * Prints the body of the outer loop over `level`: loads and accumulators, then `elements`, then
   * the stores of the folds.
   */
  private unit(level: Level, index: Code, elements: () => void): void {
    const { routine } = this;
    this.units.set(level, index);
    for (const value of new Set([...this.bodies.values()].flat())) {
      if (value.level !== level || level === this.level || value.op === "constant") continue;
      const loaded = v128.loadSplat64(this.address(value, inBytes(index)));
      this.outer.set(value, routine.let("v128", this.fromColumn(value, loaded)));
    }

    const folds = [...this.bodies.keys()]
      .flatMap(({ columns }) => columns)
      .filter((value): value is ValueOf<"fold"> => value.op === "fold" && value.level === level);
    for (const value of folds) {
      this.accumulators.set(value, routine.let("v128", routine.splat(FOLDS[value.fold].start)));
    }
    elements();
    for (const value of folds) {
      const lanes = this.accumulators.get(value)!;
      const result = FOLDS[value.fold].combine(lanes, swapHalves(lanes));
      routine.emit(v128.storeLane64(this.address(value, inBytes(index)), result, 0));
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
    for (const value of this.bodies.get(loop)!) {
      if (value.op !== "index" || this.isLoaded(value, loop.columns)) continue;
      const start = firstElement(routine, value.within, this.units.get(value.within)!, this.level);
      const first = f64x2.splat(f64.fromI32(i32.sub(from, start)));
      indexes.set(
        value,
        routine.let("v128", f64x2.add(first, routine.vector(Float64Array.of(0, 1)))),
      );
    }

    routine.while(i32.less(at, lastPair), () => {
      this.turn(loop, { at, indexes });
      routine.set(at, i32.add(at, i32.const(16)));
      for (const index of indexes.values()) routine.set(index, f64x2.add(index, routine.splat(2)));
    });

    const bytes = routine.let("i32", i32.sub(end, at));
    const laneEnds = routine.vector(Int32Array.of(8, 8, 16, 16));
    const beyond = routine.let("v128", i32x4.greater(laneEnds, i32x4.splat(bytes)));
    this.turn(loop, { at, indexes, last: { bytes, beyond } });
  }

  private turn(loop: Loop, turn: Turn): void {
    const { routine } = this;
    const { at, last } = turn;
    const held = new Map(this.outer);
    for (const value of this.bodies.get(loop)!) {
      if (held.has(value)) continue;
      const code = this.isLoaded(value, loop.columns)
        ? this.fromColumn(value, v128.load(this.address(value, at)))
        : this.compute(
            value,
            value.operands.map((operand) => held.get(operand)!),
            turn,
          );
      held.set(value, routine.let("v128", code));
    }

    for (const value of loop.columns) {
      if (value.op === "fold") this.accumulate(value, held.get(value.operands[0]!)!, turn);
      else this.store(value, held.get(value)!, turn);
    }
    if (loop.checks.length > 0) {
      const hold = loop.checks.map((check) => held.get(check)!).reduce((a, b) => v128.and(a, b));
      routine.set(this.sound, v128.and(this.sound, last ? v128.or(hold, last.beyond) : hold));
    }
  }

  private compute(value: PlanNode, operands: readonly Code[], turn: Turn): Code {
    const { routine, imports } = this;
    const [a, b, c] = operands as [Code, Code, Code];
    switch (value.op) {
      case "constant":
        return value.kind === "bool" ? this.mask(value.value === 1) : routine.splat(value.value);
      case "index":
        return turn.indexes.get(value)!;
      case "size":
        return this.size(value, turn);
      case "arithmetic":
        return PRINTERS[value.name]({ routine, imports, value }, a, b);
      case "select":
        return printSelect(value, a, b, c);
      case "repeat":
        return a;
      case "shift": {
        const neighbour = i32.add(turn.at, i32.const(8 * value.by));
        return this.fromColumn(value, v128.load(this.address(value.operands[0]!, neighbour)));
      }
      case "source":
      case "host":
      case "fold":
      case "scan":
        throw new Error(`A ${value.op} is always a column.`);
    }
  }

  private size({ level, of }: ValueOf<"size">, { at, last }: Turn): Code {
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
  private accumulate(value: ValueOf<"fold">, x: Code, { last }: Turn): void {
    const lanes = this.accumulators.get(value)!;
    // The first lane of the last iteration always holds an element.
    if (value.fold === "sample") return last && this.routine.set(lanes, x);
    const kept = last ? (value.fold === "sum" ? v128.andNot : v128.or)(x, last.beyond) : x;
    this.routine.set(lanes, FOLDS[value.fold].combine(lanes, kept));
  }

  private store(value: PlanNode, x: Code, { at, last }: Turn): void {
    const { routine } = this;
    const numbers = value.kind === "bool" ? v128.and(x, routine.splat(1)) : x;
    const address = this.address(value, at);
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
