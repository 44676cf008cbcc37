/**
 * Finds the signals of a base recipe: the values from which formulas are built. Each is one number
 * per episode.
 */

import { refuse } from "../../base/diagnostic.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import type { Specification } from "../../compiler/lower/specification.js";
import type { Namespace } from "../../compiler/program.js";
import { isNumeric } from "../../compiler/types/type.js";
import type { Declaration } from "../../parser/syntax.js";
import { namesIn } from "./names.js";

export interface Signal {
  readonly text: string;
  /** Whether the signal is declared `bad`, so that less is better. */
  readonly isBad: boolean;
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

function primitivesOf({ tree }: Namespace): Path[] {
  return tree.declarations.flatMap((declaration) =>
    declaration.kind === "primitive" ? [[declaration.name.value]] : [],
  );
}

function readBy({ tree }: Namespace, kind: Declaration["kind"]): Path[] {
  const declarations = tree.declarations.filter((declaration) => declaration.kind === kind);
  return declarations.flatMap(namesIn).map((path) => path.map(({ value }) => value));
}

function signalsAt({ program, results }: Specification, paths: readonly Path[]): Signal[] {
  const signals = new Map<Node, Signal>();
  for (const path of paths) {
    const declaration = declarationAt(program.namespace, path);
    const [node] = (declaration && results.get(declaration)) ?? [];
    if (!node || !isNumeric(node) || node.optional || node.fixed || signals.has(node)) continue;
    const name = path.join(".");
    signals.set(node, {
      text: isFiner(node.level, "episode") ? `mean(${name} per episode)` : name,
      isBad: "direction" in declaration! && declaration.direction === "bad",
    });
  }
  return [...signals.values()];
}

/**
 * Returns the signals, with the goal first. The modules' primitives are used only if the recipe
 * offers nothing but the goal.
 */
export function signalsOf(specification: Specification): Signal[] {
  const { program, goal, unreferenced: unmentioned } = specification;
  const { namespace, source } = program;
  if (!goal) {
    refuse("no_goal", "a search needs a goal to check its candidates against", {
      span: { source, start: 0, end: 0 },
      hint: "name the true objective, as in `goal = agent.success`",
    });
  }

  const goalPaths = readBy(namespace, "goal");
  const unusedInputs = unmentioned.flatMap(({ kind, name }) =>
    kind === "input" ? [[name.value]] : [],
  );
  const recipePaths = [...primitivesOf(namespace), ...unusedInputs, ...readBy(namespace, "reward")];
  const modulePaths = [...namespace.uses].flatMap(([alias, module]) =>
    primitivesOf(module).map((path) => [alias, ...path]),
  );
  for (const paths of [recipePaths, modulePaths]) {
    const signals = signalsAt(specification, [...goalPaths, ...paths]);
    if (signals.length > 1) return signals;
  }
  refuse("search", "there is nothing but the goal to build a reward from", {
    span: goal.span,
    hint: "declare some building blocks, as in `primitive brief = episode.steps < 20`",
  });
}
