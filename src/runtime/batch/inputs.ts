/** Which columns the caller of a batch has to fill. */

import { refuse } from "../../base/diagnostic.js";
import { isSequence, show } from "../../base/json.js";
import { counted, quote } from "../../base/wording.js";
import type { Node } from "../../compiler/graph.js";
import type { Program } from "../../compiler/program.js";
import { sourcesOf } from "../../compiler/sources.js";
import type { Graders } from "../graders/graders.js";

/** In a batch, an input whose grader was not given is a column like any other. */
export function sourcesOfBatch(program: Program, graders: Graders): Node[] {
  return sourcesOf(program, (node) => node.op === "grade" && !graders.has(node.grader));
}

/** The sources that the caller fills, other than logits, by name. */
export function inputsAmong(sources: readonly Node[]): Map<string, Node> {
  const withGrader = new Set(sources.flatMap((node) => (node.op === "absent" ? node.name : [])));
  return new Map(
    sources.flatMap((node) =>
      (node.op === "input" || node.op === "grade") && !withGrader.has(node.name)
        ? [[node.name, node] as const]
        : [],
    ),
  );
}

export function expectColumn(name: string, column: unknown, length: number): ArrayLike<unknown> {
  if (isSequence(column) && column.length === length) return column;
  refuseColumn(name, length, isSequence(column) ? `has ${column.length}` : `is ${show(column)}`);
}

export function refuseColumn(name: string, length: number, actual: string): never {
  refuse("batch", `the column ${quote(name)} needs ${counted(length, "value")}, but ${actual}`);
}
