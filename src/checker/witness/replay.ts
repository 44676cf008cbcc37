/** Scores a scene on the reference interpreter. Nothing is reported that this has not shown. */

import type { Node } from "../../compiler/graph.js";
import type { Declared } from "../../compiler/program.js";
import { evaluateEach } from "../../runtime/backends/reference/interpret.js";
import { tabulate, type Column } from "../../runtime/columns/columns.js";
import { offsetsOf, Shape } from "../../runtime/columns/shape.js";
import type { Unit, World } from "../model/world.js";
import type { Assignment, Plain } from "./assignment.js";
import { cellOf, sizeOf, type Element, type Scene, type Stage } from "./scene.js";

/** Nothing where the scene would be too large, or breaks an assumption. */
export function replayOf(
  stage: Stage,
  world: World,
  assignment: Assignment,
  plain: Plain,
): Replay | undefined {
  const scene = stage.build(world, assignment, plain);
  const replay = scene && new Replay(stage, scene);
  return replay?.meetsAssumptions ? replay : undefined;
}

export class Replay {
  readonly shape: Shape;
  readonly columns = new Map<Node, Column>();

  constructor(
    readonly stage: Stage,
    readonly scene: Scene,
  ) {
    const { elements } = scene;
    const startsIn = (units: readonly Element[]): Int32Array =>
      offsetsOf(units.map(({ parts }) => parts.length));
    this.shape = new Shape({
      episode: startsIn(elements.group),
      step: startsIn(elements.episode),
      token: startsIn(elements.step),
    });

    for (const source of stage.sources) {
      const own = elements[source.level];
      this.columns.set(
        source,
        tabulate(source, own.length, (at) => cellOf(own[at], source)),
      );
    }
    const { computed: pending, budget } = stage;
    for (const node of pending) {
      if (node.op === "param") {
        this.columns.set(node, Float64Array.of(stage.model.params.get(node.name)!));
      }
    }
    evaluateEach(
      pending.filter(({ op }) => op !== "param"),
      this.columns,
      this.shape,
    );
    budget.spend(pending.length * (2 + (sizeOf(scene) >> 4)));
  }

  get meetsAssumptions(): boolean {
    const { assumptions } = this.stage.model.premises.specification.program;
    return assumptions.every(({ node }) => !this.numbersOf(node).includes(0));
  }

  /** The first output that is not finite. Scoring would stop there. */
  get fault(): Declared | undefined {
    return this.stage.model.outputs.find(
      ({ node }) => !this.numbersOf(node).every(Number.isFinite),
    );
  }

  numbersOf(node: Node): Float64Array {
    return this.columns.get(node) as Float64Array;
  }

  episodeOf(player: Unit): number {
    return this.scene.elements.episode.findIndex(({ unit }) => unit === player);
  }

  /** The values of a node in an episode, or the one that it has around the episode. */
  valuesAt(node: Node, player: Unit): Float64Array {
    if (node.level === "batch" || node.level === "group") {
      return this.numbersOf(node).subarray(0, 1);
    }
    const [bounds, episode] = [this.shape.bounds("episode", node.level), this.episodeOf(player)];
    return this.numbersOf(node).subarray(bounds[episode], bounds[episode + 1]);
  }

  sumAt(node: Node, player: Unit): number {
    return this.valuesAt(node, player).reduce((sum, value) => sum + value, 0);
  }
}
