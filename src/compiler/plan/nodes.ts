/** The plan's own small vocabulary: what is left of the graph's ops once they are spelled out. */

import { ARITHMETIC, type Arithmetic } from "../../builtins/numbers.js";
import type { Level } from "../../parser/syntax.js";
import { identity } from "../dag.js";
import type { Node } from "../graph.js";
import { finest, isFiner } from "../levels.js";
import { BOOL } from "../types/type.js";
import { certainOperand, factsOf, type Facts } from "./facts.js";
import type { Machine } from "./machine.js";

/**
 * `low` and `high` pass over NaN, and give an infinity where nothing is left. `sample` gives
 * whichever element is cheapest to get, or 0.
 */
export type Fold = "sum" | "low" | "high" | "sample";

export type PlanOp = Readonly<
  | { op: "constant"; value: number }
  // A column that the caller fills.
  | { op: "source"; node: Node }
  // A column that the host computes, as the interpreter does, from the node's operands.
  | { op: "host"; node: Node }
  | { op: "index"; within: Level }
  | { op: "size"; of: Level }
  | { op: "arithmetic"; name: Arithmetic }
  | { op: "select" }
  | { op: "repeat" }
  // (x), or (x, from, to) over only those steps of an episode.
  | { op: "fold"; fold: Fold }
  // (x, rate): y = x + rate * the y before it, along each episode.
  | { op: "scan"; backward: boolean }
  // (x): the neighbour in the column, which means nothing at an episode's edge.
  | { op: "shift"; by: -1 | 1 }
>;

/** Only the host can hold an opaque value: a text or a list. */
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

/** Makes values, each only once. It simplifies only where no bit of a result changes. */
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

  /** A value that can be a column at exactly this level. */
  at(level: Level, value: PlanNode): PlanNode {
    if (value.op !== "constant" && !isFiner(level, value.level)) return value;
    return this.add({ op: "repeat" }, [value], value.kind, level);
  }

  asNumber(value: PlanNode): PlanNode {
    if (value.kind !== "bool") return value;
    // A column of bools holds nothing but 0 and 1, so there is no need to go there and back.
    const [column, zero] = value.operands;
    const isColumn =
      (column?.op === "source" || column?.op === "host") && column.node.type === BOOL;
    const isItsTest = isColumn && isArithmetic(value, "unequal") && isConstant(zero!, 0);
    return isItsTest ? column : this.apply("number", value);
  }

  asBool(value: PlanNode): PlanNode {
    return value.kind === "bool" ? value : this.apply("unequal", value, 0);
  }

  /** False only for NaN. */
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
