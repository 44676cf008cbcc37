/** What `--against` names: another recipe, or columns of the rollouts. A column is scored as a recipe too. */

import { existsSync } from "node:fs";
import { recipeAt } from "../api/loader.js";
import { loadProgram } from "../api/program.js";
import type { Program } from "../compiler/program.js";
import type { Scores } from "../runtime/scores.js";
import type { Other } from "./comparison.js";
import { advantagesOf } from "./facts.js";

export interface Rival {
  readonly name: string;
  readonly kind: "recipe" | "rewards" | "advantages";
  readonly program: Program;
  /** From the inputs of a column's program to the columns. */
  readonly map: Readonly<Record<string, string>>;
}

export function rivalNamed(name: string): Rival {
  if (name.endsWith(".reward") || (name.includes("/") && existsSync(name))) {
    return {
      name,
      kind: "recipe",
      program: loadProgram(recipeAt(name)),
      map: {},
    };
  }
  const columns = name
    .split("+")
    .map((column, at) => [`against_${at + 1}`, column.trim()] as const);
  // TRL leaves a function's column empty where it does not apply, and adds up the rest.
  const lines = columns.map(([input]) =>
    columns.length === 1
      ? `input ${input}: episode number\nreward ${input} = ${input}`
      : `input ${input}: episode number?\nreward ${input} = default(${input}, 0)`,
  );
  return {
    name,
    kind: /(?:^|\.)advantages?$/i.test(name) ? "advantages" : "rewards",
    program: loadProgram({ path: `--against ${name}`, text: lines.join("\n") }),
    map: Object.fromEntries(columns),
  };
}

export function otherOf(
  { name, kind, program }: Rival,
  theirs: Scores,
  own: Program,
  ours: Scores,
): Other {
  if (kind === "advantages") {
    return {
      name,
      total: undefined,
      advantage: theirs.total,
      keep: undefined,
      finerGaps: undefined,
    };
  }
  const { level } = program.outputs.advantage.node;
  const isFiner = level !== "episode" && level === own.outputs.advantage.node.level;
  const gaps = isFiner
    ? ours.advantage.map((value, at) => value - theirs.advantage[at]!)
    : undefined;
  return {
    name,
    total: theirs.total,
    advantage: advantagesOf(program, theirs).mean,
    keep: kind === "recipe" ? theirs.keep : undefined,
    finerGaps: gaps && advantagesOf(own, { ...ours, advantage: gaps }).largest,
  };
}
