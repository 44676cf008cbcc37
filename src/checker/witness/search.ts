/** The search for one witness. Whatever proposes an assignment, a replay decides. */

import type { JsonObject } from "../../base/json.js";
import { unitsIn, type Unit, type World } from "../model/world.js";
import { neighbour } from "../numbers/rational.js";
import { holds } from "../numbers/simplest.js";
import type { Probe } from "../solver/sample.js";
import { solve, type Outcome } from "../solver/solve.js";
import type { Point, Term } from "../terms/term.js";
import { assignmentAt, plainFor, type Assignment, type Plain } from "./assignment.js";
import { replayOf, type Replay } from "./replay.js";
import { toRollouts } from "./rollouts.js";
import { MAX_ELEMENTS, type Stage } from "./scene.js";
import { shrink } from "./shrink.js";
import { wander, type Trial } from "./wander.js";

const WANDERING = 100_000;
/** How many doubles on either side of a pole are tried. */
const NUDGES = 3;

export interface Sought {
  readonly worlds: readonly World[];
  /** Positive where the replays of the worlds show it. */
  margin(replays: readonly Replay[]): number;
  /** Otherwise a replay counts only if all its outputs are finite. */
  readonly wantsFault?: boolean;
}

export interface Witness {
  /** One for each world. */
  readonly replays: readonly Replay[];
  readonly episodes: readonly JsonObject[];
}

export class Search {
  witness: Witness | undefined;
  /** What the terms proposed, and the replays did not bear out. */
  readonly refused: Assignment[] = [];
  private readonly plain: Plain;
  private readonly crowds: readonly Unit[];

  constructor(
    private readonly stage: Stage,
    private readonly sought: Sought,
  ) {
    this.crowds = sought.worlds.flatMap(({ batch }) => unitsIn(batch)).filter(({ crowd }) => crowd);
    this.plain = plainFor(this.crowds);
  }

  /** That no crowd is too large to be spelled out. */
  fits(): Term {
    const { terms } = this.stage.model;
    const listed = this.crowds.filter(({ level }) => this.stage.lists(level));
    return terms.and(
      ...listed.map(({ crowd }) => terms.atMost(crowd!.count, terms.number(MAX_ELEMENTS / 2))),
    );
  }

  /** Tries the points at which `claim` holds. */
  solve(claim: Term, effort: number): Outcome {
    return solve(claim, this.stage.budget.share(effort), (point, probe) =>
      this.tries(point, probe, claim),
    );
  }

  wander(): boolean {
    const counts = new Set(this.crowds.map(({ crowd }) => crowd!.count));
    const starts = [...this.refused.slice(0, 2), new Map()];
    const found = wander(
      starts,
      counts,
      (tried) => this.attempt(tried),
      this.stage.budget.share(WANDERING),
    );
    return found !== undefined && this.publish(this.shrinkByReplay(found));
  }

  /** Shrinking on the claim spares replays. */
  private tries(point: Point, probe: Probe, claim: Term): boolean {
    const found = assignmentAt(point);
    const shrunk = shrink(found, this.plain, (tried) => {
      tried.forEach((values, unknown) => probe.set(unknown, values[0]!));
      return probe.evaluate().get(claim) === 1;
    });
    if (this.publish(shrunk)) return true;
    this.refused.push(shrunk);
    if (this.sought.wantsFault && nudged(shrunk).some((tried) => this.publish(tried))) return true;
    return (
      shrunk !== found && this.attempt(found).margin > 0 && this.publish(this.shrinkByReplay(found))
    );
  }

  private shrinkByReplay(assignment: Assignment): Assignment {
    const { budget } = this.stage;
    return shrink(
      assignment,
      this.plain,
      (tried) => !budget.isSpent && this.attempt(tried).margin > 0,
    );
  }

  private attempt(assignment: Assignment): Trial & { replays?: readonly Replay[] } {
    const { stage, sought, plain } = this;
    const unknowns = new Set(assignment.keys());
    const noting: Plain = (unknown) => {
      unknowns.add(unknown);
      return plain(unknown);
    };
    const replays: Replay[] = [];
    for (const world of sought.worlds) {
      const replay = replayOf(stage, world, assignment, noting);
      if (replay && (sought.wantsFault || !replay.fault)) replays.push(replay);
    }
    if (replays.length < sought.worlds.length) return { margin: -Infinity, unknowns };
    return { margin: sought.margin(replays), replays, unknowns };
  }

  private publish(assignment: Assignment): boolean {
    const { margin, replays } = this.attempt(assignment);
    const episodes = margin > 0 ? toRollouts(replays!) : undefined;
    if (episodes) this.witness = { replays: replays!, episodes };
    return episodes !== undefined;
  }
}

/** In doubles, a divisor is zero a little beside the place where it is over the reals. */
function nudged(assignment: Assignment): Assignment[] {
  const inexact = [...assignment].filter(([, [value]]) => !Number.isInteger(value));
  return inexact.slice(0, 4).flatMap(([unknown, [start]]) =>
    ([1, -1] as const).flatMap((direction) => {
      let value = start!;
      const values = Array.from({ length: NUDGES }, () => (value = neighbour(value, direction)));
      return values
        .filter((near) => holds(unknown.range, near))
        .map((near) => new Map(assignment).set(unknown, [near]));
    }),
  );
}
