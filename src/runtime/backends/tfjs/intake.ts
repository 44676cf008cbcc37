/** From a caller's tensors and arrays to the columns of the sources. It reads no tensor's values. */

import { refuse } from "../../../base/diagnostic.js";
import { own, show, type JsonObject } from "../../../base/json.js";
import { counted, didYouMean, listOf, quote } from "../../../base/wording.js";
import type { Node, NodeOf } from "../../../compiler/graph.js";
import { isNumeric, missingOf } from "../../../compiler/types/type.js";
import { expectColumn, inputsAmong, refuseColumn } from "../../batch/inputs.js";
import { tabulate, type Column } from "../../columns/columns.js";
import { sizesOf } from "../../columns/shape.js";
import { readColumn, type Scene } from "../../scoring/faults.js";
import type { Scoring } from "../../scoring/scoring.js";
import { isTensor, type Tensor, type Tf } from "./library.js";
import { summarizeRows, type RowSummaries } from "./logits.js";

/** All of its tensors are new, so the caller may dispose of its own while graders are awaited. */
export interface Intake {
  readonly columns: ReadonlyMap<Node, Column | Tensor>;
  /** For each input of logits, one of its summaries, and which of its rows are sound. */
  readonly soundRows: ReadonlyMap<NodeOf<"summary">, Tensor>;
  readonly tensors: readonly Tensor[];
}

export function takeIn(
  tf: Tf,
  scene: Scene,
  scoring: Scoring,
  sources: readonly Node[],
  given: JsonObject,
): Intake {
  const inputs = inputsAmong(sources);
  const logits = new Map(
    sources.filter((node) => node.op === "summary").map((node) => [node.name, node]),
  );
  expectNames(given, [...inputs.keys(), ...logits.keys()]);

  const columns = new Map<Node, Column | Tensor>();
  const soundRows = new Map<NodeOf<"summary">, Tensor>();
  const tensors = tf.tidy(() => {
    for (const [name, node] of inputs) {
      columns.set(node, readInput(tf, scene, name, node, own(given, name)));
    }

    const summaries = new Map<string, RowSummaries>();
    for (const [name, node] of logits) {
      const rows = decodeLogits(tf, name, scene.shape.count(node.level), own(given, name));
      if (!rows) continue;
      summaries.set(name, rows);
      soundRows.set(node, rows.isSound);
    }

    for (const node of sources.filter((source) => !columns.has(source))) {
      const summary = node.op === "summary" ? summaries.get(node.name)?.[node.part] : undefined;
      columns.set(node, summary ?? impliedColumn(scene, scoring, node));
    }
    return [...columns.values(), ...soundRows.values()].filter(isTensor);
  });
  return { columns, soundRows, tensors };
}

/** A misspelt column must not pass for one that was left missing. */
function expectNames(given: JsonObject, known: readonly string[]): void {
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const all = known.length > 0 ? listOf(known.map(quote), "and") : "none";
  refuse("batch", `the recipe reads no column called ${show(unknown)}`, {
    hint: didYouMean(unknown, known) ?? `it reads ${all}`,
  });
}

function readInput(tf: Tf, scene: Scene, name: string, node: Node, raw: unknown): Column | Tensor {
  const count = scene.shape.count(node.level);
  if (!isTensor(raw)) {
    const column = tabulate(node, count, () => missingOf(node));
    readColumn(
      scene,
      node,
      raw === undefined ? new Array(count) : expectColumn(name, raw, count),
      column,
    );
    return column;
  }
  if (!isNumeric(node)) wrong(name, "is a tensor, but texts and lists are arrays");
  expectUsable(name, raw, ["float32", "int32", "bool"]);
  if (raw.shape.length !== 1) refuseColumn(name, count, `has the shape ${showShape(raw)}`);
  if (raw.size !== count) refuseColumn(name, count, `has ${raw.size}`);
  return tf.clone(raw);
}

/** Nothing where there are no rows to summarize. */
function decodeLogits(tf: Tf, name: string, count: number, raw: unknown): RowSummaries | undefined {
  if (raw === undefined) return undefined;
  if (!isTensor(raw)) wrong(name, `is ${show(raw)}, but logits are a tensor`);
  expectUsable(name, raw, ["float32"]);
  const [rows, vocabulary = 0] = raw.shape;
  if (raw.shape.length !== 2 || rows !== count || vocabulary === 0) {
    const needed = `[${count}, vocabulary] for ${counted(count, "token")}`;
    wrong(name, `has the shape ${showShape(raw)}, but needs ${needed}`);
  }
  if (count === 0) return undefined;
  return summarizeRows(tf, [count, vocabulary], (first, length) =>
    tf.slice(raw, [first, 0], [length, vocabulary]),
  );
}

/** The column of a source that comes from the settings or the offsets, or else is missing. */
function impliedColumn({ shape }: Scene, scoring: Scoring, node: Node): Column {
  if (node.op === "tokens") return sizesOf(shape.bounds(node.level, "token"));
  return (
    scoring.setting(node, undefined, () => ({ name: "this batch" })) ??
    tabulate(node, shape.count(node.level), () => (node.op === "absent" ? 1 : missingOf(node)))
  );
}

function expectUsable(
  name: string,
  { isDisposed, dtype }: Tensor,
  dtypes: readonly string[],
): void {
  if (isDisposed) wrong(name, "has been disposed");
  if (!dtypes.includes(dtype)) {
    wrong(name, `is of ${dtype}, but should be of ${listOf(dtypes, "or")}`);
  }
}

function wrong(name: string, problem: string): never {
  refuse("batch", `the column ${quote(name)} ${problem}`);
}

function showShape({ shape }: Tensor): string {
  return `[${shape.join(", ")}]`;
}
