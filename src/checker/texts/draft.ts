/** Values for the text and list leaves of one element, and what other nodes come to under them. */

import { ARITHMETIC } from "../../builtins/numbers.js";
import { HOST_FUNCTIONS } from "../../builtins/registry.js";
import type { Node, NodeOf } from "../../compiler/graph.js";
import { isNumeric, traitsOf, type Cell, type HostValue } from "../../compiler/types/type.js";
import { keptRuns, reduceRuns } from "../../runtime/backends/reference/reductions.js";
import { isMissing, tabulate } from "../../runtime/columns/columns.js";

/** What all drafts of one search share. */
export interface Desk {
  readonly fixed: ReadonlyMap<Node, Cell>;
  /** The work that is left. */
  steps: number;
  characters: number;
}

/** The search has done all the work that it may. */
export class Exhausted extends Error {}

/** Nodes further than this from a wish are not looked at, which bounds the stack. */
export const DEEPEST = 100;

export class Draft {
  private readonly values = new Map<Node, Cell>();

  constructor(
    readonly desk: Desk,
    readonly leaves: ReadonlyMap<Node, HostValue> = new Map(),
    /** The value of `item`, inside an `overList`. */
    readonly item = "",
  ) {}

  withLeaf(leaf: Node, value: HostValue): Draft {
    return new Draft(this.desk, new Map(this.leaves).set(leaf, value), this.item);
  }

  withItem(item: string): Draft {
    return new Draft(this.desk, this.leaves, item);
  }

  /** Charges one step that handles these values. */
  spend(...values: Cell[]): void {
    for (const value of values) this.desk.characters -= lengthOf(value);
    if (--this.desk.steps < 0 || this.desk.characters < 0) throw new Exhausted();
  }

  /** A number that the texts do not decide is NaN. */
  valueOf(node: Node, depth = 0): Cell {
    if (depth > DEEPEST) return blankOf(node);
    if (!this.values.has(node)) this.values.set(node, this.compute(node, depth + 1));
    return this.values.get(node) as Cell;
  }

  private compute(node: Node, depth: number): Cell {
    if (this.desk.fixed.has(node)) return this.desk.fixed.get(node) as Cell;
    if (this.leaves.has(node)) return this.leaves.get(node) as HostValue;

    const operand = (at: number): Cell => this.valueOf(node.operands[at]!, depth);
    const operands = (): Cell[] => node.operands.map((_, at) => operand(at));
    if (passesThrough(node)) return operand(0);
    this.spend();

    switch (node.op) {
      case "constant":
        return typeof node.value === "string" ? node.value : Number(node.value);
      case "item":
        return this.item;
      case "call":
        return this.call(node, operands());
      case "sameText":
        return Number(operand(0) === operand(1));
      case "present":
        return Number(!isMissing(operand(0)));
      case "default":
        return operand(isMissing(operand(0)) ? 1 : 0);
      case "select": {
        const condition = operand(0);
        const takesThen = Number.isNaN(condition) ? !node.operands[1]!.fixed : condition;
        return operand(takesThen ? 1 : 2);
      }
      case "arithmetic": {
        const [a, b = a] = operands() as [number, number?];
        return Number.isNaN(a) || Number.isNaN(b) ? NaN : ARITHMETIC[node.name].apply(a, b);
      }
      case "overList":
        return this.reduce(node, operand(0) as readonly string[], depth);
      case "input":
      case "grade":
      case "param":
      case "trainStep":
      case "summary":
      case "tokens":
      case "index":
      case "size":
      case "absent":
      case "key":
      case "logits":
      case "primitive":
      case "repeat":
      case "reduce":
      case "partition":
      case "discounted":
      case "running_sum":
      case "previous":
      case "next":
        return blankOf(node);
    }
  }

  call({ name }: NodeOf<"call">, operands: readonly Cell[]): Cell {
    this.spend(...operands);
    return HOST_FUNCTIONS[name].run(operands);
  }

  private reduce(node: NodeOf<"overList">, list: readonly string[], depth: number): Cell {
    const drafts = new Map([...new Set(list)].map((item) => [item, this.withItem(item)]));
    const [values, kept] = [node.value, node.where].map((inner) =>
      tabulate(inner, list.length, (at) => drafts.get(list[at]!)!.valueOf(inner, depth)),
    );
    this.spend(list);
    const runs = keptRuns(new Int32Array(list.length), 1, kept as Float64Array);
    return reduceRuns(node, node.reducer, values!, runs)[0] as Cell;
  }
}

/** Whether a node has its first operand's value, where all elements are alike. */
export function passesThrough(node: Node): boolean {
  if (node.op === "primitive" || node.op === "repeat") return true;
  return !isNumeric(node) && ["reduce", "partition", "previous", "next"].includes(node.op);
}

export function blankOf(node: Node): Cell {
  return isNumeric(node) ? NaN : traitsOf(node.type).empty;
}

export function isSame(a: Cell, b: Cell): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b || Object.is(a, b);
  return a.length === b.length && a.every((item, at) => item === b[at]);
}

function lengthOf(value: Cell): number {
  if (value === null || typeof value === "number") return 0;
  if (typeof value === "string") return value.length;
  return value.reduce((sum, item) => sum + item.length + 1, 0);
}
