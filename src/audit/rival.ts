/** What `--against` names: another recipe, or columns of the rollouts. A column is scored as a recipe too. */

import { existsSync } from "node:fs";
import { recipeAt } from "../api/loader.js";
import { loadProgram } from "../api/program.js";
import type { Program } from "../compiler/program.js";
import type { Scores } from "../runtime/scores.js";
import { totalsDiffer, type Other } from "./comparison.js";
import { advantagesOf, type Facts } from "./facts.js";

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
  facts: Facts,
): Other {
  if (kind === "advantages") return { name, advantage: theirs.total };
  const { total } = theirs;
  const advantage = advantagesOf(program, theirs).mean;
  if (kind === "rewards") {
    // A column says nothing of the estimator, and equal totals have equal advantages under any.
    const { groups } = facts;
    const changes = groups.means(
      total.map((value, at) => Number(totalsDiffer(value, facts.total[at]!))),
    );
    const pick = (value: number, at: number): number =>
      changes[groups.partOf[at]!] ? value : facts.advantage[at]!;
    return { name, total, advantage: advantage.map(pick) };
  }
  const { level } = program.outputs.advantage.node;
  const isFiner = level !== "episode" && level === own.outputs.advantage.node.level;
  const gaps = isFiner
    ? ours.advantage.map((value, at) => value - theirs.advantage[at]!)
    : undefined;
  return {
    name,
    total,
    advantage,
    keep: theirs.keep,
    finerGaps: gaps && advantagesOf(own, { ...ours, advantage: gaps }).largest,
  };
}
