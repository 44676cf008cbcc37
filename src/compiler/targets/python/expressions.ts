/**
 * Prints each graph op as a Python expression, using the classes and functions of `python/rewardc`.
 */

import type { Doc } from "prettier";
import { builders } from "prettier/doc";
import type { Interval } from "../../../base/interval.js";
import type { Arithmetic } from "../../../builtins/numbers.js";
import type { Level } from "../../../parser/syntax.js";
import type { Node, NodeOf } from "../../graph.js";
import type { Input, Param, Program } from "../../program.js";
import { rangeOf } from "../../ranges.js";
import { NUMBER, showType, traitsOf } from "../../types/type.js";
import { printCall, printInterval, printLiteral, printPlace, printText } from "./literals.js";

const { group, ifBreak, indent, line, softline } = builders;

/** Python's operator precedences, from lowest to highest. */
const [COMPARISON, OR, AND, SUM, PRODUCT, UNARY, POWER, ATOM] = [0, 1, 2, 3, 4, 5, 6, 7];

type Operator = readonly [symbol: string, precedence: number, mirrored?: string];

/** The Python operator for each op, or the name of its function. */
const ARITHMETIC: Readonly<Record<Arithmetic, Operator | string>> = {
  add: ["+", SUM],
  subtract: ["-", SUM],
  multiply: ["*", PRODUCT],
  divide: ["/", PRODUCT],
  power: ["**", POWER],
  negate: ["-", UNARY],
  less: ["<", COMPARISON, ">"],
  atMost: ["<=", COMPARISON, ">="],
  and: ["&", AND],
  or: ["|", OR],
  not: ["~", UNARY],
  equal: "equal",
  unequal: "unequal",
  min: "minimum",
  max: "maximum",
  number: "number",
  abs: "abs",
  exp: "exp",
  log: "log",
  sqrt: "sqrt",
  tanh: "tanh",
  floor: "floor",
  ceil: "ceil",
  sin: "sin",
  cos: "cos",
};

export interface Names {
  /** The node's variable, or undefined if the node is printed inline. */
  of(node: Node): string | undefined;
  ofLogits(input: string): string;
}

/** The value of a constant or a negated constant, or undefined for any other node. */
export function literalOf(node: Node): number | boolean | string | undefined {
  if (node.op === "constant") return node.value;
  const [operand] = node.operands;
  const isNegation = node.op === "arithmetic" && node.name === "negate";
  return isNegation && operand!.op === "constant" ? -operand!.value : undefined;
}

/** The nodes that appear in this node's Python expression. */
export function printedOperands(node: Node): readonly Node[] {
  if (literalOf(node) !== undefined) return [];
  if (node.op === "overList") return [node.operands[0]!, node.value, node.where];
  return node.op === "grade" ? node.operands.slice(2) : node.operands;
}

/** The name of the function in `python/rewardc` that implements a node's built-in. */
export function twinOf(node: Node): string | undefined {
  if (node.op === "call") return node.name;
  return "reducer" in node ? `${node.reducer}_of` : undefined;
}

export function printInput({ name, level, type, optional, range, span }: Input): Doc {
  const kind = printText(showType({ type, optional }));
  return printCall(
    "Input",
    printText(name),
    levelOf(level),
    kind,
    ...printInterval(range),
    at(span),
  );
}

function printParam({ name, value, range, span }: Param): Doc {
  return printCall(
    "Param",
    printText(name),
    printLiteral(value),
    ...printInterval(range),
    at(span),
  );
}

const levelOf = (level: Level): string => level.toUpperCase();
const at = (span: Node["span"]): Doc => ["at=", printPlace(span)];

export class ExpressionPrinter {
  private readonly ranges = new Map<Node, Interval>();

  constructor(
    private readonly program: Program,
    private readonly names: Names,
  ) {}

  /** Prints a node where Python needs a `Value`, so a literal is wrapped in `Constant`. */
  value(node: Node, precedence = COMPARISON): Doc {
    const isLiteral = literalOf(node) !== undefined;
    return isLiteral ? printCall("Constant", this.operand(node)) : this.operand(node, precedence);
  }

  /** Prints a node, in parentheses if its precedence is lower than `precedence`. */
  operand(node: Node, precedence = COMPARISON): Doc {
    const name = this.names.of(node);
    if (name) return name;
    const literal = literalOf(node);
    const doc = literal === undefined ? this.print(node) : printLiteral(literal);
    return precedenceOf(node) < precedence
      ? group(["(", indent([softline, doc]), softline, ")"])
      : doc;
  }

  /** Prints the right side of the assignment that defines a node. */
  definition(node: Node): Doc {
    const doc = this.print(node);
    if (precedenceOf(node) >= ATOM) return doc;
    return group([ifBreak("("), indent([softline, doc]), softline, ifBreak(")")]);
  }

  private print(node: Node): Doc {
    const { inputs, params } = this.program;
    const operands = (from = 0): Doc[] =>
      node.operands.slice(from).map((read) => this.operand(read));
    const [first, second, third] = node.operands as [Node, Node, Node];
    const level = levelOf(node.level);
    switch (node.op) {
      case "constant":
        return this.value(node);
      case "param":
        return printParam(params.get(node.name)!);
      case "input":
        return printInput(inputs.get(node.name)!);
      case "summary":
        return printCall("Summary", this.names.ofLogits(node.name), printText(node.part));
      case "trainStep":
        return printCall("TrainStep", at(node.span));
      case "tokens":
        return printCall("TokenCount", level);
      case "index":
        return printCall("IndexOf", level, `within=${levelOf(node.within)}`);
      case "size":
        return printCall("NumberOf", levelOf(node.of), `per=${level}`);
      case "grade": {
        const field = printInput(inputs.get(node.name)!);
        return printCall(
          "Graded",
          field,
          printText(node.grader),
          ...operands(3),
          ...this.where(third),
        );
      }
      case "primitive": {
        // Params may be set to anything later.
        const range = rangeOf(node, { inputs, params: new Map() }, this.ranges);
        const within = node.type === NUMBER ? printInterval(range) : [];
        return printCall(
          "Primitive",
          printText(node.name),
          ...operands(),
          ...within,
          at(node.span),
        );
      }
      case "arithmetic":
        return this.arithmetic(node);
      case "repeat":
        return printCall("each", level, ...operands());
      case "select":
        return printCall("if_else", ...operands());
      case "sameText":
        return printCall("equal", ...operands());
      case "present":
      case "default":
      case "discounted":
      case "running_sum":
        return printCall(node.op, ...operands());
      case "previous":
      case "next":
        return printCall(`${node.op}_of`, ...operands());
      case "call":
        return printCall(
          "Apply",
          printText(traitsOf(node.type).name),
          twinOf(node)!,
          ...operands(),
        );
      // Texts are already dictionary-encoded in Python.
      case "key":
        return this.value(first);
      case "reduce":
        return printCall(twinOf(node)!, this.operand(first), `per=${level}`, ...this.where(second));
      case "partition": {
        const by =
          node.reducer === "rank" && literalOf(third) !== undefined
            ? []
            : [["by=", this.operand(third)]];
        const per = `per=${levelOf(node.per)}`;
        return printCall(twinOf(node)!, this.operand(first), per, ...this.where(second), ...by);
      }
      case "item":
        return printCall("ItemOf", this.operand(first));
      case "overList": {
        const [value, list] = [this.operand(node.value), this.operand(first)];
        return printCall("OverList", twinOf(node)!, value, list, ...this.where(node.where));
      }
      case "absent":
      case "logits":
        throw new Error(`A ${node.op} has no expression of its own.`);
    }
  }

  private where(condition: Node): Doc[] {
    return literalOf(condition) === true ? [] : [["where=", this.operand(condition)]];
  }

  private arithmetic(node: NodeOf<"arithmetic">): Doc {
    const spelling = ARITHMETIC[node.name];
    // A bool is already 0 or 1 in Python, so its conversion to a number is left out.
    const isWidened = (read: Node): boolean =>
      read.op === "arithmetic" && read.name === "number" && !this.names.of(read);
    const operands = node.operands.map((read) => (isWidened(read) ? read.operands[0]! : read));
    const [a, b] = operands as [Node, Node?];
    if (node.name === "abs") return printCall("abs", this.value(a));
    if (typeof spelling === "string") {
      return printCall(spelling, ...operands.map((read) => this.operand(read)));
    }

    const [symbol, precedence, mirrored] = spelling;
    if (!b) return [symbol, this.value(a, POWER)];
    if (mirrored && literalOf(a) !== undefined && literalOf(b) === undefined) {
      return [this.operand(b, SUM), line, mirrored, " ", this.operand(a)];
    }
    // Linters flag a name that is compared with itself.
    if (mirrored && a === b) {
      return [printCall("number", this.operand(a)), ` ${symbol} `, this.operand(b, SUM)];
    }
    const isChain = precedence !== POWER && precedence !== COMPARISON;
    // One side must be a `Value`: Python would evaluate two literals itself, and `&` and `|` have
    // no reflected methods.
    const needsValue = literalOf(b) !== undefined || precedence <= AND;
    const leftPrecedence = isChain ? precedence : precedence + 1;
    const left = needsValue ? this.value(a, leftPrecedence) : this.operand(a, leftPrecedence);
    const isTighter = precedenceOf(a) > precedence;
    return [
      isTighter ? group(left) : left,
      line,
      symbol,
      " ",
      group(this.operand(b, precedence + 1)),
    ];
  }
}

function precedenceOf(node: Node): number {
  if (node.op === "key") return precedenceOf(node.operands[0]!);
  const spelling = node.op === "arithmetic" ? ARITHMETIC[node.name] : "";
  return typeof spelling === "string" ? ATOM : spelling[1];
}
