/** The nodes of a plan: a low-level IR with far fewer ops than the typed graph. */

import { ARITHMETIC, type Arithmetic } from "../../builtins/numbers.js";
import type { Level } from "../../parser/syntax.js";
import { identity } from "../dag.js";
import type { Node } from "../graph.js";
import { finest, isFiner } from "../levels.js";
import { BOOL } from "../types/type.js";
import { certainOperand, factsOf, type Facts } from "./facts.js";
import type { Machine } from "./machine.js";

/**
 * The primitive reductions. `low` and `high` are a minimum and maximum that skip NaN, and give an
 * infinity for no elements. `sample` gives whichever element is cheapest to get, or 0.
 */
export type Fold = "sum" | "low" | "high" | "sample";

/** What a plan node computes. A comment in parentheses lists the node's operands. */
export type PlanOp = Readonly<
  | { op: "constant"; value: number }
  // A column that the caller fills.
  | { op: "source"; node: Node }
  // A column that the host (JavaScript) computes between kernels, as the interpreter would.
  | { op: "host"; node: Node }
  | { op: "index"; within: Level }
  | { op: "size"; of: Level }
  | { op: "arithmetic"; name: Arithmetic }
  | { op: "select" }
  | { op: "repeat" }
  // (x), or (x, from, to) to fold only that window of an episode's steps.
  | { op: "fold"; fold: Fold }
  // (x, rate): y[i] = x[i] + rate * y[i - 1] along each episode, or y[i + 1] if backward.
  | { op: "scan"; backward: boolean }
  // (x): the adjacent element of the column. The result is meaningless at an episode's edge.
  | { op: "shift"; by: -1 | 1 }
>;

/** An `opaque` node is a text or a list, which only the host can hold. */
export type Kind = "number" | "bool" | "opaque";

export type PlanNode = PlanOp & {
  readonly id: number;
  readonly kind: Kind;
  readonly level: Level;
  readonly operands: readonly PlanNode[];
  readonly facts: Facts | undefined;
};

export type ValueOf<Op extends PlanOp["op"]> = Extract<PlanNode, { op: Op }>;

export function isConstant(value: PlanNode, number: number): boolean {
  return value.op === "constant" && Object.is(value.value, number);
}

export function isArithmetic(value: PlanNode, name: Arithmetic): boolean {
  return value.op === "arithmetic" && value.name === name;
}

/**
 * Builds plan nodes with hash-consing and constant folding. No simplification changes a bit of any
 * result.
 */
export class PlanBuilder {
  private readonly made = new Map<string, PlanNode>();

  constructor(readonly machine: Machine) {}

  add(form: PlanOp, operands: readonly PlanNode[], kind: Kind, at?: Level): PlanNode {
    const level = at ?? finest(operands.map((operand) => operand.level));
    const key = identity([kind, level, ...Object.values(form), ...operands]);
    let value = this.made.get(key);
    if (!value) {
      value = {
        ...form,
        id: this.made.size,
        kind,
        level,
        operands,
        facts: factsOf(form, operands),
      };
      this.made.set(key, value);
    }
    return value;
  }

  constant(value: number, kind: Kind = "number"): PlanNode {
    return this.add({ op: "constant", value }, [], kind);
  }

  apply(name: Arithmetic, ...given: readonly (PlanNode | number)[]): PlanNode {
    const operands = given.map((operand) => this.lift(operand));
    const [a, b = a] = operands as [PlanNode, PlanNode?];
    if (a.op === "constant" && b.op === "constant") {
      return this.constant(ARITHMETIC[name].apply(a.value, b.value), kindOf(name));
    }
    return (
      this.simplify(name, a, b) ?? this.add({ op: "arithmetic", name }, operands, kindOf(name))
    );
  }

  select(condition: PlanNode, ...given: readonly [PlanNode | number, PlanNode | number]): PlanNode {
    const [then, otherwise] = given.map((operand) => this.lift(operand)) as [PlanNode, PlanNode];
    if (condition.op === "constant") return condition.value ? then : otherwise;
    return this.add({ op: "select" }, [condition, then, otherwise], then.kind);
  }

  /** Broadcasts a node or a constant, so that it can be stored as a column at exactly `level`. */
  at(level: Level, value: PlanNode): PlanNode {
    if (value.op !== "constant" && !isFiner(level, value.level)) return value;
    return this.add({ op: "repeat" }, [value], value.kind, level);
  }

  asNumber(value: PlanNode): PlanNode {
    if (value.kind !== "bool") return value;
    // A bool column holds only 0 and 1, so `number(column != 0)` is the column itself.
    const [column, zero] = value.operands;
    const isColumn =
      (column?.op === "source" || column?.op === "host") && column.node.type === BOOL;
    const isItsTest = isColumn && isArithmetic(value, "unequal") && isConstant(zero!, 0);
    return isItsTest ? column : this.apply("number", value);
  }

  asBool(value: PlanNode): PlanNode {
    return value.kind === "bool" ? value : this.apply("unequal", value, 0);
  }

  /** A condition that is false only for NaN. */
  isNumber(value: PlanNode): PlanNode {
    return value.facts ? this.constant(1, "bool") : this.apply("equal", value, value);
  }

  private lift(operand: PlanNode | number): PlanNode {
    return typeof operand === "number" ? this.constant(operand) : operand;
  }

  private simplify(name: Arithmetic, a: PlanNode, b: PlanNode): PlanNode | undefined {
    if (name === "and" || name === "multiply") {
      return isConstant(a, 1) ? b : isConstant(b, 1) ? a : undefined;
    }
    if (name === "divide" && isConstant(b, 1)) return a;
    if (name === "power" && isConstant(b, 2)) return this.apply("multiply", a, a);
    return certainOperand(name, a, b);
  }
}

function kindOf(name: Arithmetic): "bool" | "number" {
  return ARITHMETIC[name].givesBool ? "bool" : "number";
}
