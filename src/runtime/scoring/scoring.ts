/** The state of one call of `score`: its settings, and what its batches share. */

import type { Node } from "../../compiler/graph.js";
import type { Program } from "../../compiler/program.js";
import { align, evaluate } from "../backends/reference/evaluate.js";
import type { Compute } from "../backends/reference/interpret.js";
import { Dictionary } from "../columns/dictionary.js";
import { placeIn, refuseAt, type Locate, type Place } from "../columns/places.js";
import type { Shape } from "../columns/shape.js";
import { grade, type GraderStats } from "../graders/grade.js";
import type { Graders } from "../graders/graders.js";
import type { ParamValues } from "./params.js";

export interface ScoreSettings {
  readonly params: ParamValues;
  readonly step: number | undefined;
  readonly graders: Graders;
}

export class Scoring {
  readonly keys = new Dictionary();
  /** The statistics of each graded input, by name. */
  readonly graderStats = new Map<string, GraderStats>();
  /** This is aborted when the call fails, so that no more graders are called for it. */
  readonly failure = new AbortController();

  constructor(
    readonly program: Program,
    readonly settings: ScoreSettings,
  ) {}

  /**
   * The column of a param or of `train.step`, or undefined for any other node. The call's `step`
   * overrides the `recorded` one.
   */
  setting(node: Node, recorded: number | undefined, place: () => Place): Float64Array | undefined {
    if (node.op === "param") return Float64Array.of(this.settings.params.get(node.name)!);
    if (node.op !== "trainStep") return undefined;
    const step = this.settings.step ?? recorded;
    if (step !== undefined) return Float64Array.of(step);
    refuseAt(place(), "step", `the recipe reads \`train.step\`, and no training step is given`, {
      span: node.span,
      hint: "pass `--step N` or the `step` option, or give each episode a `train_step`",
    });
  }

  /** Returns the function that computes nodes on the host, for a batch of this shape. */
  computeFor(shape: Shape, locate: Locate): Compute {
    return (node, operands) => {
      if (node.op !== "grade") return evaluate(node, operands, { shape, keys: this.keys });
      const stats = this.graderStats.get(node.name) ?? {
        elements: 0,
        missing: 0,
        calls: 0,
        failures: 0,
      };
      this.graderStats.set(node.name, stats);
      return grade(this.settings.graders, {
        node,
        stats,
        input: this.program.inputs.get(node.name)!,
        signal: this.failure.signal,
        operands: align(node, operands, node.level, shape),
        placeOf: (index) => placeIn(shape, locate, node.level, index),
      });
    };
  }
}
