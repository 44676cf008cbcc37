/** A pass of loops. Each lane folds its share of a unit, and then its team joins the shares. */

import type { Level } from "../../../parser/syntax.js";
import type { Loop } from "../../plan/plan.js";
import type { Fold, ValueOf } from "../../plan/values.js";
import { Element } from "./element.js";
import { block, forEach, inTeams, type Lines, type Tile } from "./nest.js";

/** The folds of one walk. Their rows of `scratch` fill the 16 KiB that every device has. */
const MAX_FOLDS = 16;

/** A fold's state is a pair, of which only a sum needs the second half. */
interface Folding {
  readonly start: string;
  readonly join: (a: string, b: string) => string;
  readonly result: (state: string) => string;
}

function extreme(start: string, wins: (a: string, b: string) => string): Folding {
  return {
    start,
    join: (a, b) => `select(${a}, ${b}, ${wins(`${b}.x`, `${a}.x`)})`,
    result: (state) => `${state}.x`,
  };
}

/** `sample` is only for windows, which a plan for the GPU does not have. */
const FOLDINGS: Readonly<Record<Exclude<Fold, "sample">, Folding>> = {
  sum: { start: "0.0", join: (a, b) => `add_sums(${a}, ${b})`, result: (sum) => `settle(${sum})` },
  low: extreme("infinity()", (a, b) => `less(${a}, ${b})`),
  high: extreme("-infinity()", (a, b) => `less(${b}, ${a})`),
};

/** The folds of a loop, in sets that one walk over its elements can take. */
export function walksOf({ columns }: Loop): ValueOf<"fold">[][] {
  const walks: ValueOf<"fold">[][] = [];
  for (const fold of columns.filter((column) => column.op === "fold")) {
    const walk = walks.find((found) => found[0]!.level === fold.level && found.length < MAX_FOLDS);
    if (walk) walk.push(fold);
    else walks.push([fold]);
  }
  return walks;
}

/** One function body for each walk. The first also stores and checks. */
export function printLoop(tile: Tile, level: Level, loop: Loop): Lines[] {
  const [folds = [], ...later] = walksOf(loop);
  const element = new Element(tile.frame, level, folds[0]?.level);
  for (const column of loop.columns) if (column.op !== "fold") element.store(column);
  for (const check of loop.checks) element.check(check);
  if (folds.length === 0) return [forEach(tile, level, element.lines)];
  return [
    printFolds(tile, level, folds, element),
    ...later.map((walk) =>
      printFolds(tile, level, walk, new Element(tile.frame, level, walk[0]!.level)),
    ),
  ];
}

function printFolds(
  tile: Tile,
  level: Level,
  folds: readonly ValueOf<"fold">[],
  element: Element,
): Lines {
  const unit = folds[0]!.level;
  const each = (
    print: (state: string, folding: Folding, fold: ValueOf<"fold">, row: string) => string,
  ): string[] =>
    folds.map((fold, at) =>
      print(`fold${fold.id}`, FOLDINGS[fold.fold as "sum"], fold, `scratch[${at}]`),
    );
  const steps = each(
    (state, { join }, { operands }) =>
      `${state} = ${join(state, `vec2(${element.number(operands[0]!)}, 0)`)};`,
  );
  return inTeams(
    tile,
    unit,
    level,
    each((state, { start }) => `var ${state} = vec2f(${start}, 0);`),
    block(
      `for (var ${level} = run.x + seat; ${level} < run.y; ${level} += team)`,
      element.lines,
      steps,
    ),
    block(
      "for (var gap = 1u; gap < team; gap *= 2)",
      each((state, _, __, row) => `${row}[lane] = ${state};`),
      "workgroupBarrier();",
      each((state, { join }, _, row) => `${state} = ${join(state, `${row}[lane ^ gap]`)};`),
      "workgroupBarrier();",
    ),
    block(
      "if (busy & (seat == 0))",
      each((state, { result }, fold) => `${tile.frame.cell(fold, unit)} = ${result(state)};`),
    ),
  );
}
