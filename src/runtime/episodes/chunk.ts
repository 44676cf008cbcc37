/** A few episodes as cells, and the early work that lets their texts go. */

import type { Node } from "../../compiler/graph.js";
import { isNumeric, type Cell, type HostValue } from "../../compiler/types/type.js";
import { interpret } from "../backends/reference/interpret.js";
import type { Column } from "../columns/columns.js";
import type { Locate } from "../columns/places.js";
import { countingTo, NO_TOKENS, offsetsOf, Shape } from "../columns/shape.js";
import type { Scoring } from "../scoring/scoring.js";
import type { Specialization } from "./specialization.js";

/** Each episode is a group of its own here, and carries the inputs of its group and its batch. */
export interface Chunk {
  /** Their indexes in the input. */
  readonly episodes: number[];
  readonly stepCounts: number[];
  readonly tokenCounts: number[];
  readonly cells: ReadonlyMap<Node, Cell[]>;
  /** That of the first episode. */
  readonly trainStep: number | undefined;
  /** Characters and cells. */
  size: number;
}

export function emptyChunk(variant: Specialization, trainStep: number | undefined): Chunk {
  const cells = new Map(variant.read.map((node): [Node, Cell[]] => [node, []]));
  return { episodes: [], stepCounts: [], tokenCounts: [], cells, trainStep, size: 0 };
}

export function sizeOf(cell: Cell): number {
  if (typeof cell === "string") return cell.length;
  return Array.isArray(cell) ? (cell as string[]).reduce((sum, item) => sum + item.length, 1) : 1;
}

/** The column of each node that the variant keeps, in that order. */
export async function digest(
  chunk: Chunk,
  variant: Specialization,
  scoring: Scoring,
  locate: Locate,
): Promise<Column[]> {
  const { episodes, trainStep } = chunk;
  const locateRow: Locate = (row) => locate(episodes[row]!);
  const columns = new Map<Node, Column>();
  for (const node of variant.settings) {
    columns.set(
      node,
      scoring.setting(node, trainStep, () => locateRow(0))!,
    );
  }
  for (const [node, cells] of chunk.cells) {
    columns.set(
      node,
      isNumeric(node) ? new Float64Array(cells as number[]) : (cells as HostValue[]),
    );
  }

  const shape = new Shape({
    episode: countingTo(episodes.length),
    step: offsetsOf(chunk.stepCounts),
    token: variant.hasTokens ? offsetsOf(chunk.tokenCounts) : NO_TOKENS,
  });
  await interpret(variant.kept, columns, scoring.computeFor(shape, locateRow));
  return variant.kept.map((node) => columns.get(node)!);
}
