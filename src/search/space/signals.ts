/** Finds the signals of a base recipe: the values from which candidates are built. */

import { refuse } from "../../base/diagnostic.js";
import type { Interval } from "../../base/interval.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import type { Specification } from "../../compiler/lower/specification.js";
import { defaultsOf, type Namespace } from "../../compiler/program.js";
import { rangeOf } from "../../compiler/ranges.js";
import { isNumeric } from "../../compiler/types/type.js";
import type { Declaration, Direction } from "../../parser/syntax.js";
import { namesIn } from "./names.js";

/** A number or bool that is never missing. */
export interface Signal {
  /** The dotted name by which the base recipe reads it. */
  readonly name: string;
  readonly node: Node;
  readonly direction: Direction | undefined;
  readonly range: Interval;
  /** The fields of the rollouts that it reads. */
  readonly inputs: readonly string[];
}

/** The signal as one number for the episode. */
export function perEpisode({ name, node }: Signal): string {
  return isFiner(node.level, "episode") ? `mean(${name} per episode)` : name;
}

type Path = readonly string[];

function declarationAt({ tree, uses }: Namespace, [name, ...rest]: Path): Declaration | undefined {
  if (rest.length === 0) {
    return tree.declarations.find(
      (declaration) =>
        (declaration.kind === "input" ||
          declaration.kind === "let" ||
          declaration.kind === "primitive") &&
        declaration.name.value === name,
    );
  }
  const module = uses.get(name!);
  return module && declarationAt(module, rest);
}

function declared({ tree }: Namespace, kind: "primitive" | "input"): Path[] {
  return tree.declarations.flatMap((declaration) =>
    declaration.kind === kind ? [[declaration.name.value]] : [],
  );
}

function declaredInModules({ uses }: Namespace, kind: "primitive" | "input"): Path[] {
  return [...uses].flatMap(([alias, module]) =>
    declared(module, kind).map((path) => [alias, ...path]),
  );
}

function inputsOf(namespace: Namespace): Path[] {
  return [...declared(namespace, "input"), ...declaredInModules(namespace, "input")];
}

function readBy({ tree }: Namespace, kind: Declaration["kind"]): Path[] {
  const declarations = tree.declarations.filter((declaration) => declaration.kind === kind);
  return declarations.flatMap(namesIn).map((path) => path.map(({ value }) => value));
}

function signalsAt({ program, results }: Specification, paths: readonly Path[]): Signal[] {
  const leaves = { inputs: program.inputs, params: defaultsOf(program.params) };
  const signals = new Map<Node, Signal>();
  for (const path of paths) {
    const declaration = declarationAt(program.namespace, path);
    const [node] = (declaration && results.get(declaration)) ?? [];
    if (!node || !isNumeric(node) || node.optional || node.fixed || signals.has(node)) continue;
    signals.set(node, {
      name: path.join("."),
      node,
      direction: "direction" in declaration! ? declaration.direction : undefined,
      range: rangeOf(node, leaves),
      inputs: reachable([node]).flatMap((read) =>
        read.op === "input" || read.op === "summary" ? read.name : [],
      ),
    });
  }
  return [...signals.values()];
}

/**
 * The recipe's own signals, with the goal first. If the recipe offers nothing but the goal, it
 * borrows its modules' primitives.
 */
export function signalsOf(specification: Specification): {
  signals: Signal[];
  areBorrowed: boolean;
} {
  const { program, goal, unreferenced } = specification;
  const { namespace, source } = program;
  if (!goal) {
    refuse("no_goal", "a search needs a goal to check its candidates against", {
      span: { source, start: 0, end: 0 },
      hint: "name the true objective, as in `goal = agent.success`",
    });
  }

  const goalPaths = readBy(namespace, "goal");
  const unusedInputs = unreferenced.flatMap(({ kind, name }) =>
    kind === "input" ? [[name.value]] : [],
  );
  const recipePaths = [
    ...declared(namespace, "primitive"),
    ...unusedInputs,
    ...readBy(namespace, "reward"),
  ];
  for (const paths of [recipePaths, declaredInModules(namespace, "primitive")]) {
    const signals = signalsAt(specification, [...goalPaths, ...paths]);
    if (signals.length > 1) return { signals, areBorrowed: paths !== recipePaths };
  }
  refuse("search", "there is nothing but the goal to build a reward from", {
    span: goal.span,
    hint: "declare some building blocks, as in `primitive brief = episode.steps < 20`",
  });
}

/** The inputs of the recipe and its modules that have a range, and the modules' primitives. */
export function furtherSignalsOf(specification: Specification): Signal[] {
  const { namespace } = specification.program;
  const inputs = signalsAt(specification, inputsOf(namespace));
  return [
    ...inputs.filter(({ range }) => Number.isFinite(range.high - range.low)),
    ...signalsAt(specification, declaredInModules(namespace, "primitive")),
  ];
}

/** The dotted name by which the recipe can read an input of each step, if it or a module has one. */
export function stepInputOf({ program }: Specification, input: string): string | undefined {
  if (program.inputs.get(input)?.level !== "step") return undefined;
  return inputsOf(program.namespace)
    .find((path) => path.at(-1) === input)
    ?.join(".");
}
