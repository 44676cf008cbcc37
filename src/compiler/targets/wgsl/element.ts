/**
 * Prints the straight-line code for one element of a loop. In that code, a variable named after a
 * level, such as `step`, is the current index at that level.
 */

import type { Level } from "../../../parser/syntax.js";
import { isFiner } from "../../levels.js";
import type { PlanNode } from "../../plan/nodes.js";
import { PRINTERS, printNumber, takesBools } from "./arithmetic.js";
import type { Frame } from "./frame.js";

export class Element {
  readonly lines: string[] = [];
  private readonly names = new Map<PlanNode, string>();
  private readonly indexes: Set<Level>;

  /** The enclosing loops must define the indexes of `level` and `unit`. */
  constructor(
    private readonly frame: Frame,
    private readonly level: Level,
    private readonly unit: Level = level,
  ) {
    this.indexes = new Set([level, unit]);
  }

  number(value: PlanNode): string {
    return value.kind === "bool" ? `f32(${this.read(value)})` : this.read(value);
  }

  bool(value: PlanNode): string {
    return value.kind === "bool" ? this.read(value) : `(${this.read(value)} != 0)`;
  }

  store(column: PlanNode): void {
    this.name(column, this.compute(column));
    this.lines.push(`${this.frame.cell(column, this.level)} = ${this.number(column)};`);
  }

  check(condition: PlanNode): void {
    this.lines.push(`is_sound &= ${this.bool(condition)};`);
  }

  private read(value: PlanNode): string {
    const isColumn = this.frame.plan.slots.has(value);
    if (value.op === "constant") return this.compute(value);
    return (
      this.names.get(value) ??
      this.name(value, isColumn ? this.load(value, this.index(value.level)) : this.compute(value))
    );
  }

  private name(value: PlanNode, expression: string): string {
    this.lines.push(`let v${value.id} = ${expression};`);
    this.names.set(value, `v${value.id}`);
    return `v${value.id}`;
  }

  private load(column: PlanNode, index: string): string {
    const cell = this.frame.cell(column, index);
    return column.kind === "bool" ? `${cell} != 0` : cell;
  }

  private index(level: Level): string {
    if (!this.indexes.has(level)) {
      const known = isFiner(this.unit, level) ? this.unit : this.level;
      this.lines.push(`let ${level} = ${this.frame.owner(known, level, known)};`);
      this.indexes.add(level);
    }
    return level;
  }

  private compute(value: PlanNode): string {
    const { frame } = this;
    const [a, b = a, c = a] = value.operands as [PlanNode, PlanNode?, PlanNode?];
    const like = (operand: PlanNode): string =>
      this[value.kind === "bool" ? "bool" : "number"](operand);
    switch (value.op) {
      case "constant":
        return value.kind === "bool" ? String(value.value === 1) : printNumber(value.value);
      case "index": {
        const start = frame.start(value.within, value.level, this.index(value.within));
        return `f32(${this.index(value.level)} - ${start})`;
      }
      case "size": {
        const start = (index: string): string => frame.start(value.level, value.of, index);
        return `f32(${start(`${this.index(value.level)} + 1`)} - ${start(value.level)})`;
      }
      case "arithmetic": {
        const kind = takesBools(value.name) ? "bool" : "number";
        return PRINTERS[value.name](this[kind](a), this[kind](b));
      }
      case "select":
        return `select(${like(c)}, ${like(b)}, ${this.bool(a)})`;
      case "repeat":
        return like(a);
      case "shift":
        return this.load(a, `${this.index(a.level)} ${value.by < 0 ? "-" : "+"} 1`);
      case "source":
      case "host":
      case "fold":
      case "scan":
        throw new Error(`A ${value.op} is always a column.`);
    }
  }
}
