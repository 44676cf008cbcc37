/** Asks the host's functions for the inputs that the rollouts lack. */

import { reasonOf } from "../../base/json.js";
import { didYouMean, quote } from "../../base/wording.js";
import type { Node, NodeOf } from "../../compiler/graph.js";
import type { Input } from "../../compiler/program.js";
import { BadValue } from "../../compiler/types/decode.js";
import { BOOL, decodeCell, missingOf, showType, type Cell } from "../../compiler/types/type.js";
import { isMissing, type Cells, type Column } from "../columns/columns.js";
import { refuseAt, type Place } from "../columns/places.js";
import type { Graders } from "./graders.js";

/** What became of one graded input. */
export interface Tally {
  elements: number;
  missing: number;
  calls: number;
  /** The calls that threw, and what the first one said. */
  failures: number;
  firstFailure?: string;
}

export interface Grading {
  readonly node: NodeOf<"grade">;
  readonly input: Input;
  /** All at the node's level. */
  readonly operands: readonly Column[];
  readonly tally: Tally;
  readonly placeOf: (index: number) => Place;
  /** Once this is aborted, no further call is begun. */
  readonly signal: AbortSignal;
}

export async function grade(graders: Graders, grading: Grading): Promise<Column> {
  const { node, operands, tally, placeOf, signal } = grading;
  const [held, absent, where] = operands as [Column, Float64Array, Float64Array];
  const column = held.slice();
  const asked = [...absent.keys()].filter((index) => absent[index] && where[index]);

  if (!graders.has(node.grader) && asked.length > 0) {
    const lack = `${quote(node.name)} is missing, and no grader ${quote(node.grader)} was given`;
    refuseAt(placeOf(asked[0]!), "grader", lack, {
      span: node.span,
      hint:
        didYouMean(node.grader, Object.keys(graders.functions)) ??
        "pass `--graders FILE` or the `graders` option, or put the field in the rollouts",
    });
  }
  const { limiter } = graders;
  const queue = asked.values();
  const lane = async (): Promise<void> => {
    for (const index of queue) {
      await limiter.run(async () => {
        signal.throwIfAborted();
        (column as Cells)[index] = await ask(graders, grading, index);
      });
    }
  };
  await Promise.all(Array.from({ length: Math.min(limiter.limit, asked.length) }, lane));

  tally.elements += column.length;
  column.forEach((cell: Cell, index: number) => {
    if (!isMissing(cell)) return;
    tally.missing++;
    if (node.optional) return;
    const cause =
      absent[index] && where[index]
        ? `the grader ${quote(node.grader)} gave none`
        : "no grader was asked";
    refuseAt(placeOf(index), "grader", `${quote(node.name)} is missing, and ${cause}`, {
      span: node.span,
      notes: tally.firstFailure ? [`it failed with: ${tally.firstFailure}`] : [],
      hint: `let the input be missing with ${quote(showType({ type: node.type, optional: true }))}`,
    });
  });
  return column;
}

async function ask(
  graders: Graders,
  { node, input, operands, tally, placeOf }: Grading,
  index: number,
): Promise<Cell> {
  const args = operands
    .map((column, place) => toArgument(node.operands[place]!, column[index]!))
    .slice(3);
  const result = await graders.call(node.grader, args);
  tally.calls++;
  if ("failure" in result) {
    tally.failures++;
    tally.firstFailure ??= reasonOf(result.failure);
    return missingOf(node);
  }
  try {
    return decodeCell(result.answer, { ...node, optional: true }, input.range);
  } catch (thrown) {
    if (!(thrown instanceof BadValue)) throw thrown;
    const subject = `${quote(node.name)} from the grader ${quote(node.grader)}`;
    refuseAt(placeOf(index), "grader", `${subject} ${thrown.message}`, { span: input.span });
  }
}

/** A list is copied, so that no grader can change what the recipe reads. */
function toArgument({ type }: Node, cell: Cell): unknown {
  return type === BOOL ? cell === 1 : Array.isArray(cell) ? [...(cell as string[])] : cell;
}
