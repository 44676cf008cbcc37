/**
 * Prints a pass of loops. Each lane folds its share of a unit, and then its team combines the
 * partial results in a butterfly reduction.
 */

import type { Level } from "../../../parser/syntax.js";
import type { Fold, PlanNodeOf } from "../../plan/nodes.js";
import type { Loop } from "../../plan/stages.js";
import { ElementPrinter } from "./element.js";
import { block, forEach, inTeams, type Lines, type Tile } from "./nest.js";

/**
 * The limit on folds in one sweep. Their rows of `scratch` fill the 16 KiB of workgroup memory that
 * every device has.
 */
const MAX_FOLDS = 16;

/** The code of a fold. Its state is a pair, whose second half only a sum uses, for compensation. */
interface FoldCode {
  readonly start: string;
  readonly join: string;
  readonly result: (state: string) => string;
}

/** `sample` is only for windows, which a plan for the GPU does not have. */
const FOLD_CODE: Readonly<Record<Exclude<Fold, "sample">, FoldCode>> = {
  sum: { start: "0", join: "add_pairs", result: (state) => `round_pair(${state})` },
  low: { start: "infinity()", join: "keep_low", result: (state) => `${state}.x` },
  high: { start: "-infinity()", join: "keep_high", result: (state) => `${state}.x` },
};

/** Splits the folds of a loop into sets, each of which one sweep over the elements can compute. */
export function sweepsOf({ columns }: Loop): PlanNodeOf<"fold">[][] {
  const sweeps: PlanNodeOf<"fold">[][] = [];
  for (const fold of columns.filter((column) => column.op === "fold")) {
    const sweep = sweeps.find(
      (candidate) => candidate[0]!.level === fold.level && candidate.length < MAX_FOLDS,
    );
    if (sweep) sweep.push(fold);
    else sweeps.push([fold]);
  }
  return sweeps;
}

/**
 * Prints one function body for each sweep. The first also stores the columns and runs the checks.
 */
export function printLoop(tile: Tile, level: Level, loop: Loop): Lines[] {
  const [folds = [], ...later] = sweepsOf(loop);
  const element = new ElementPrinter(tile.frame, level, folds[0]?.level);
  for (const column of loop.columns) if (column.op !== "fold") element.store(column);
  for (const check of loop.checks) element.check(check);
  if (folds.length === 0) return [forEach(tile, level, element.lines)];
  return [
    printFolds(tile, level, folds, element),
    ...later.map((sweep) =>
      printFolds(tile, level, sweep, new ElementPrinter(tile.frame, level, sweep[0]!.level)),
    ),
  ];
}

function printFolds(
  tile: Tile,
  level: Level,
  folds: readonly PlanNodeOf<"fold">[],
  element: ElementPrinter,
): Lines {
  const unit = folds[0]!.level;
  const states = folds.map((fold, row) => ({
    ...FOLD_CODE[fold.fold as keyof typeof FOLD_CODE],
    name: `fold${fold.id}`,
    value: element.number(fold.operands[0]!),
    scratch: `scratch[${row}]`,
    cell: tile.frame.cell(fold, unit),
  }));
  return inTeams(
    tile,
    unit,
    level,
    states.map(({ name, start }) => `var ${name} = vec2f(${start}, 0);`),
    block(
      `for (var ${level} = run.x + team_lane; ${level} < run.y; ${level} += team)`,
      element.lines,
      states.map(({ name, join, value }) => `${name} = ${join}(${name}, vec2(${value}, 0));`),
    ),
    block(
      "for (var gap = 1u; gap < team; gap *= 2)",
      states.map(({ name, scratch }) => `${scratch}[lane] = ${name};`),
      "workgroupBarrier();",
      states.map(
        ({ name, join, scratch }) => `${name} = ${join}(${name}, ${scratch}[lane ^ gap]);`,
      ),
      "workgroupBarrier();",
    ),
    block(
      "if (is_active & (team_lane == 0))",
      states.map(({ name, result, cell }) => `${cell} = ${result(name)};`),
    ),
  );
}
