/** The hot path: the caller gives offsets, and writes columns where the back end reads them. */

import { refuse } from "../../base/diagnostic.js";
import { show } from "../../base/json.js";
import { didYouMean } from "../../base/wording.js";
import type { Node } from "../../compiler/graph.js";
import type { Program } from "../../compiler/program.js";
import { isNumeric, missingOf, type Cell, type HostValue } from "../../compiler/types/type.js";
import type { Executable, Logits, Workspace } from "../backends/backend.js";
import { copyOf, isMissing, tabulate, toBytes, type Column } from "../columns/columns.js";
import { byPosition } from "../columns/places.js";
import { firstWhere, sizesOf } from "../columns/shape.js";
import { readColumn, verify, type Scene } from "../scoring/faults.js";
import { offsetsFor, outputNodes, toScores, type Scores } from "../scoring/scores.js";
import type { Scoring } from "../scoring/scoring.js";
import { expectColumn, inputsAmong } from "./inputs.js";
import { shapeOf, type Layout } from "./layout.js";
import { LogitsColumn } from "./logits-column.js";

/** Numbers and bools are a `Float64Array`, logits a `Float32Array`, texts and lists an array. */
export type InputColumn = Float64Array | Float32Array | HostValue[];

/** Columns to fill and score, as often as you like. They start out missing. */
export interface Batch {
  /** By the name of each input that the recipe reads. */
  readonly columns: Record<string, InputColumn>;
  /** Reduces the logits of some tokens now, so that they need not be kept. */
  addLogits(name: string, firstToken: number, logits: Logits, vocabulary: number): Promise<void>;
  /** Hands the memory to later batches. The columns must not be touched afterwards. */
  dispose(): void;
}

export class ColumnBatch implements Batch {
  readonly columns = Object.create(null) as Batch["columns"];

  private readonly scene: Scene;
  private readonly workspace: Workspace;
  private readonly inputs: ReadonlyMap<string, Node>;
  private readonly logits = new Map<string, LogitsColumn>();
  /** One call at a time may use the workspace. This is the last that asked. */
  private turn: Promise<unknown> | undefined;
  private disposed = false;

  constructor(
    readonly program: Program,
    private readonly sources: readonly Node[],
    executable: Executable,
    layout: Layout,
  ) {
    const shape = shapeOf(program, sources, layout);
    this.scene = { program, shape, locate: byPosition };
    this.inputs = inputsAmong(sources);
    this.workspace = executable(shape);
    try {
      this.prepareColumns(layout.vocabulary);
    } catch (refusal) {
      this.dispose();
      throw refusal;
    }
    // A misspelt column must not pass for one that was left missing.
    Object.preventExtensions(this.columns);
  }

  async addLogits(
    name: string,
    firstToken: number,
    logits: Logits,
    vocabulary: number,
  ): Promise<void> {
    const input = this.logits.get(name);
    if (!input) {
      refuse("batch", `the recipe reads no logits called ${show(name)}`, {
        hint: didYouMean(String(name), this.logits.keys()),
      });
    }
    const reduce = (): Promise<void> | undefined =>
      input.reduceChunk(firstToken, logits, vocabulary);
    if (this.turn || this.disposed) return this.inTurn(async () => reduce());
    // At once where it can be, so that the caller's chunk is free again.
    const pending = reduce();
    if (pending) await this.inTurn(() => pending);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    const release = (): void => {
      for (const name of Object.keys(this.columns)) Reflect.deleteProperty(this.columns, name);
      this.workspace.dispose();
    };
    if (this.turn) this.turn.then(release, release);
    else release();
  }

  score(scoring: Scoring): Promise<Scores> {
    return this.inTurn(async () => {
      const { program, shape, locate } = this.scene;
      for (const [name, logits] of this.logits) {
        const filled = logits.rows && (this.filled(name, logits.rows.length) as ArrayLike<number>);
        const pending = filled && logits.reduceAll(filled);
        if (pending) await pending;
      }
      const columns = this.takeColumns(scoring);
      const texts = new Map(
        [...columns].filter((entry): entry is [Node, HostValue[]] => Array.isArray(entry[1])),
      );
      const outcome = await this.workspace.run(texts, scoring.computeFor(shape, locate));
      verify(this.scene, columns, outcome);

      const read = (node: Node): Float64Array => outcome.read(node) as Float64Array;
      const groups = shape.starts.episode;
      return toScores(scoring, {
        columns: new Map(outputNodes(program).map((node) => [node, copyOf(read(node))])),
        keep: toBytes(read(program.outputs.keep.node)),
        offsets: offsetsFor(program, (level) => shape.starts[level].slice()),
        groupOf: (episode) => firstWhere(0, groups.length, (group) => groups[group + 1]! > episode),
        groupCount: shape.count("group"),
      });
    });
  }

  private async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.disposed) refuse("batch", "this batch has been disposed");
    const turn = this.turn ? this.turn.then(work, work) : work();
    this.turn = turn;
    try {
      return await turn;
    } finally {
      if (this.turn === turn) this.turn = undefined;
    }
  }

  private prepareColumns(vocabulary: number | undefined): void {
    const { workspace, scene, sources } = this;
    for (const node of sources) {
      if (node.op === "tokens") {
        workspace.column(node).set(sizesOf(scene.shape.bounds(node.level, "token")));
      } else if (isNumeric(node)) workspace.column(node).fill(node.op === "absent" ? 1 : NaN);
      if (node.op === "summary" && !this.logits.has(node.name)) {
        this.prepareLogits(node.name, vocabulary);
      }
    }
    for (const [name, node] of this.inputs) {
      this.columns[name] = isNumeric(node) ? workspace.column(node) : this.missingColumn(node);
    }
  }

  private prepareLogits(name: string, vocabulary: number | undefined): void {
    const read = this.sources
      .filter((node) => node.op === "summary")
      .filter((node) => node.name === name);
    const column = new LogitsColumn(this.workspace, read, this.scene.shape, vocabulary);
    this.logits.set(name, column);
    if (column.rows) this.columns[name] = column.rows;
  }

  private missingColumn(node: Node): Column {
    return tabulate(node, this.scene.shape.count(node.level), () => missingOf(node));
  }

  /** Brings every other source up to date, and gives their columns. */
  private takeColumns(scoring: Scoring): Map<Node, Column> {
    const { workspace, scene } = this;
    const columns = new Map(
      this.sources.map((node) => [
        node,
        isNumeric(node) ? workspace.column(node) : this.missingColumn(node),
      ]),
    );
    for (const [node, column] of columns) {
      const setting = scoring.setting(node, undefined, () => ({ name: "this batch" }));
      if (setting) column[0] = setting[0]!;
    }
    for (const [name, node] of this.inputs) {
      const column = columns.get(node)!;
      const filled = this.filled(name, column.length);
      // The kernels check the numbers that were written in place.
      if (filled !== column) readColumn(scene, node, filled, column);
      if (node.op !== "grade") continue;
      const missing = (column as Cell[]).filter(isMissing).length;
      scoring.tallies.set(name, { elements: column.length, missing, calls: 0, failures: 0 });
    }
    return columns;
  }

  /** The caller may have put another array in a column's place. */
  private filled(name: string, length: number): ArrayLike<unknown> {
    return expectColumn(name, this.columns[name], length);
  }
}
