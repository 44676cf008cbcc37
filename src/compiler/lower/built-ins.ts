/** The built-in functions other than reductions: what each takes, and the node that it makes. */

import type { Span } from "../../parser/source.js";
import type { Level, Type } from "../../parser/syntax.js";
import { quote } from "../../parser/wording.js";
import type { Arithmetic } from "../arithmetic.js";
import { SUMMARIES, type Node, type Summary } from "../graph.js";
import { isFiner } from "../levels.js";
import { patternProblem } from "../pattern.js";
import { TEXT_FUNCTIONS, type Signature, type TextFunction } from "../text-functions.js";
import { all, fail, once, type Scope } from "./context.js";
import {
  commonType,
  expect,
  expectAtMost,
  expectOptional,
  NOT_LOGITS,
  type Operand,
} from "./typing.js";

interface BuiltIn {
  readonly parameters: readonly string[];
  /** Whether it takes any number of further arguments. */
  readonly variadic?: true;
  readonly build: (scope: Scope, args: readonly [Operand, ...Operand[]], span: Span) => Node;
}

function numeric(name: Arithmetic): BuiltIn {
  return {
    parameters: ["x"],
    build: (scope, [x], span) =>
      scope.lowering.graph.arithmetic(name, [expect(scope, x, "number")], span),
  };
}

function extreme(name: "min" | "max"): BuiltIn {
  return {
    parameters: ["a", "b"],
    variadic: true,
    build: (scope, args, span) =>
      all(args.map((argument) => () => expect(scope, argument, "number"))).reduce((a, b) =>
        scope.lowering.graph.arithmetic(name, [a, b], span),
      ),
  };
}

function each(level: Level): BuiltIn {
  return {
    parameters: ["x"],
    build: (scope, [x], span) => {
      expectAtMost(scope, x, level, `the argument of \`each_${level}\``);
      return scope.lowering.graph.repeat(expect(scope, x, x.node.type), level, span);
    },
  };
}

const present: BuiltIn = {
  parameters: ["x"],
  build: ({ lowering: { graph } }, [{ node }], span) => {
    if (!node.optional) return graph.repeat(graph.constant(true, span), node.level, span);
    const tested = node.type === "logits" ? node.operands[0]! : node;
    return graph.add({ op: "present" }, [tested], { type: "bool" }, span);
  },
};

const fallback: BuiltIn = {
  parameters: ["x", "fallback"],
  build: (scope, args, span) => {
    const { graph } = scope.lowering;
    const type = commonType(args);
    const [x, other] = args.map((argument) => expectOptional(scope, argument, type)) as [
      Node,
      Node,
    ];
    if (!x.optional) return graph.repeat(x, other.level, span);
    return graph.partwise([x, other], span, (parts) =>
      graph.add({ op: "default" }, parts, { type: parts[0]!.type, optional: other.optional }, span),
    );
  },
};

function expectSequence(scope: Scope, name: string, { node, span }: Operand): void {
  if (node.perItem) fail(scope, "level", `${quote(name)} cannot take a list's item`, { span });
  if (isFiner(node.level, "episode")) return;
  fail(scope, "level", `${quote(name)} runs along an episode, so it takes a step or token value`, {
    span,
    label: `this has one value for each ${node.level}`,
    hint: "repeat it with `each_step(x)`",
  });
}

function alongEpisode(
  op: "discounted" | "running_sum" | "previous" | "next",
  second?: string,
): BuiltIn {
  const isShift = op === "previous" || op === "next";
  return {
    parameters: second ? ["x", second] : ["x"],
    build: (scope, args, span) => {
      const [x, other] = args;
      expect(scope, x, ...NOT_LOGITS);
      const type = isShift ? commonType(args) : "number";
      const operands = all(args.map((argument) => () => expect(scope, argument, type)));
      expectSequence(scope, op, x);
      if (other?.node.perItem) expectSequence(scope, op, other);
      if (other) {
        expectAtMost(
          scope,
          other,
          isShift ? x.node.level : "episode",
          `the ${second} of ${quote(op)}`,
        );
      }
      return scope.lowering.graph.add({ op }, operands, { type }, span);
    },
  };
}

function summary(part: Summary): BuiltIn {
  return {
    parameters: ["l"],
    build: (scope, [logits]) =>
      expectOptional(scope, logits, "logits").operands[SUMMARIES.indexOf(part)]!,
  };
}

/** Looks through the choices that a literal condition makes. */
function chosen(node: Node): Node {
  for (;;) {
    const [condition, then, otherwise] = node.operands;
    if (node.op !== "select" || condition?.op !== "constant") return node;
    node = condition.value ? then! : otherwise!;
  }
}

function expectPattern(scope: Scope, operand: Operand): Node {
  const node = chosen(expect(scope, operand, "text"));
  const { span } = operand;
  if (node.op !== "constant") {
    fail(scope, "pattern", "a pattern must be a literal text, or a name for one", {
      span,
      hint: "to look for a text from the rollouts, use `contains`",
    });
  }
  const problem = once(
    scope,
    node,
    { name: "", span },
    () => patternProblem(String(node.value)) ?? "",
  );
  if (problem) fail(scope, "pattern", `this pattern cannot be used: ${problem}`, { span });
  return node;
}

/** A number that has to be whole and at least 1. A fixed one is held to that before scoring. */
export function expectCount(scope: Scope, operand: Operand, what: string, span: Span): Node {
  const { graph, guards } = scope.lowering;
  const count = expect(scope, operand, "number");
  if (count.fixed) {
    const whole = graph.arithmetic(
      "equal",
      [graph.arithmetic("floor", [count], span), count],
      span,
    );
    const positive = graph.arithmetic("atMost", [graph.constant(1, span), count], span);
    const finite = graph.arithmetic("less", [count, graph.constant(Infinity, span)], span);
    guards.push({
      condition: [whole, positive, finite].reduce((a, b) => graph.arithmetic("and", [a, b], span)),
      message: `${what} must be a whole number, at least 1`,
      shown: new Map([["it", count]]),
      span,
    });
  }
  return count;
}

function textual(name: TextFunction): BuiltIn {
  const { takes, gives, optional }: Signature = TEXT_FUNCTIONS[name];
  const kinds = Object.values(takes);
  return {
    parameters: Object.keys(takes),
    build: (scope, args, span) => {
      const check = (argument: Operand, kind: Type | "pattern" | "count"): Node => {
        if (kind === "pattern") return expectPattern(scope, argument);
        if (kind === "count") return expectCount(scope, argument, `the n of ${quote(name)}`, span);
        return expect(scope, argument, kind);
      };
      const operands = all(args.map((argument, index) => () => check(argument, kinds[index]!)));
      return scope.lowering.graph.add(
        { op: "text", name },
        operands,
        { type: gives, optional },
        span,
      );
    },
  };
}

function table<Name extends string>(
  names: readonly Name[],
  make: (name: Name) => BuiltIn,
): [Name, BuiltIn][] {
  return names.map((name) => [name, make(name)]);
}

export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map<string, BuiltIn>([
  ...table(["abs", "exp", "log", "sqrt", "tanh", "floor", "ceil", "sin", "cos"], numeric),
  ...table(["min", "max"], extreme),
  ["each_episode", each("episode")],
  ["each_step", each("step")],
  ["each_token", each("token")],
  ["present", present],
  ["default", fallback],
  ["discounted", alongEpisode("discounted", "rate")],
  ["running_sum", alongEpisode("running_sum")],
  ["previous", alongEpisode("previous", "fallback")],
  ["next", alongEpisode("next", "fallback")],
  ...table(SUMMARIES, summary),
  ...table(Object.keys(TEXT_FUNCTIONS) as TextFunction[], textual),
]);
