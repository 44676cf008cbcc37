import { refuse } from "../../base/diagnostic.js";
import { show } from "../../base/json.js";
import { counted, quote } from "../../base/wording.js";
import { SUMMARIES } from "../../builtins/logits.js";
import type { NodeOf } from "../../compiler/graph.js";
import type { Logits, SummaryColumns, Workspace } from "../backends/backend.js";
import { byPosition, placeIn, refuseAt } from "../columns/places.js";
import type { Shape } from "../columns/shape.js";

/** A promise if a device is still at work, and undefined if the work is done. */
type Pending = Promise<void> | undefined;

/** One `logits` input of a batch: its summaries, and its rows if the batch has a vocabulary. */
export class LogitsColumn {
  readonly rows: Float32Array | undefined;
  private readonly node: NodeOf<"summary">;
  private readonly summaries: SummaryColumns;

  /**
   * `used` has the summaries that the recipe reads. The kernel writes the others to scratch
   * columns.
   */
  constructor(
    private readonly workspace: Workspace,
    used: readonly NodeOf<"summary">[],
    private readonly shape: Shape,
    private readonly vocabulary: number | undefined,
  ) {
    this.node = used[0]!;
    const count = shape.count(this.node.level);
    this.summaries = summaryColumns((part) => {
      const node = used.find((summary) => summary.part === part);
      return node ? workspace.column(node) : workspace.allocateNumbers(count);
    });
    if (vocabulary === undefined) return;

    this.rows = workspace.allocateLogits(count * vocabulary);
    // A leading NaN marks each row as missing, so an unfilled row never shows an earlier batch's
    // data.
    for (let row = 0; row < count; row++) this.rows[row * vocabulary] = NaN;
  }

  /** Summarizes all rows, which the caller may have put in another array. */
  reduceAll(filled: ArrayLike<number>): Pending {
    const rows = this.rows!;
    if (filled !== rows) rows.set(filled);
    return this.reduce(0, rows.length / this.vocabulary!, rows, this.vocabulary!);
  }

  reduceChunk(first: number, logits: Logits, vocabulary: number): Pending {
    const fail = (message: string): never => refuse("batch", message);
    if (this.rows) fail("`addLogits` is for a batch that was made without `vocabulary`");
    const length =
      (logits instanceof Float32Array ? logits.length : this.workspace.countLogits?.(logits)) ??
      fail("`addLogits` takes a Float32Array");

    const count = this.shape.count(this.node.level);
    const rows = length / vocabulary;
    if (!Number.isInteger(vocabulary) || vocabulary < 1 || !Number.isInteger(rows)) {
      fail(`${counted(length, "logit")} are not whole rows of ${show(vocabulary)}`);
    }
    if (!Number.isInteger(first) || first < 0 || first + rows > count) {
      const chunk = `${counted(rows, "row")} from token ${show(first)}`;
      fail(`${chunk} do not fit in a batch of ${counted(count, "token")}`);
    }
    return this.reduce(first, rows, logits, vocabulary);
  }

  private reduce(first: number, rows: number, logits: Logits, vocabulary: number): Pending {
    const into = summaryColumns((part) => this.summaries[part].subarray(first, first + rows));
    const expectValid = (row: number): undefined => {
      if (row >= 0) refuseLogits(this.node, this.shape, first + row);
    };
    const fault = this.workspace.reduceLogits(logits, vocabulary, into);
    return typeof fault === "number" ? expectValid(fault) : fault.then(expectValid);
  }
}

export function refuseLogits(
  { name, level, span }: NodeOf<"summary">,
  shape: Shape,
  row: number,
): never {
  const place = placeIn(shape, byPosition, level, row);
  refuseAt(place, "input", `${quote(name)} holds NaN or +inf, or has no finite logit`, { span });
}

function summaryColumns(columnOf: (part: keyof SummaryColumns) => Float64Array): SummaryColumns {
  return Object.fromEntries(SUMMARIES.map((part) => [part, columnOf(part)])) as SummaryColumns;
}
