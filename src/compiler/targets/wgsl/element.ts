/**
 * Prints the straight-line code for one element of a loop. In that code, a variable named after a
 * level, such as `step`, is the current index at that level.
 */

import type { Level } from "../../../parser/syntax.js";
import { isFiner } from "../../levels.js";
import type { PlanNode } from "../../plan/nodes.js";
import { PRINTERS, printNumber, takesBools } from "./arithmetic.js";
import type { Frame } from "./frame.js";

export class ElementPrinter {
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

  number(node: PlanNode): string {
    return node.kind === "bool" ? `f32(${this.read(node)})` : this.read(node);
  }

  bool(node: PlanNode): string {
    return node.kind === "bool" ? this.read(node) : `(${this.read(node)} != 0)`;
  }

  store(column: PlanNode): void {
    this.name(column, this.compute(column));
    this.lines.push(`${this.frame.cell(column, this.level)} = ${this.number(column)};`);
  }

  check(condition: PlanNode): void {
    this.lines.push(`checks_pass &= ${this.bool(condition)};`);
  }

  private read(node: PlanNode): string {
    const isColumn = this.frame.plan.slots.has(node);
    if (node.op === "constant") return this.compute(node);
    return (
      this.names.get(node) ??
      this.name(node, isColumn ? this.load(node, this.index(node.level)) : this.compute(node))
    );
  }

  private name(node: PlanNode, expression: string): string {
    this.lines.push(`let v${node.id} = ${expression};`);
    this.names.set(node, `v${node.id}`);
    return `v${node.id}`;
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

  private compute(node: PlanNode): string {
    const { frame } = this;
    const [a, b = a, c = a] = node.operands as [PlanNode, PlanNode?, PlanNode?];
    const like = (operand: PlanNode): string =>
      this[node.kind === "bool" ? "bool" : "number"](operand);
    switch (node.op) {
      case "constant":
        return node.kind === "bool" ? String(node.value === 1) : printNumber(node.value);
      case "index": {
        const start = frame.start(node.within, node.level, this.index(node.within));
        return `f32(${this.index(node.level)} - ${start})`;
      }
      case "size": {
        const start = (index: string): string => frame.start(node.level, node.of, index);
        return `f32(${start(`${this.index(node.level)} + 1`)} - ${start(node.level)})`;
      }
      case "arithmetic": {
        const kind = takesBools(node.name) ? "bool" : "number";
        return PRINTERS[node.name](this[kind](a), this[kind](b));
      }
      case "select":
        return `select(${like(c)}, ${like(b)}, ${this.bool(a)})`;
      case "repeat":
        return like(a);
      case "shift":
        return this.load(a, `${this.index(a.level)} ${node.by < 0 ? "-" : "+"} 1`);
      case "source":
      case "host":
      case "fold":
      case "scan":
        throw new Error(`A ${node.op} is always a column.`);
    }
  }
}
