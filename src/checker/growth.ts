/**
 * Evidence that `total` grows without end. No rollout can show that, so where no bound is proved,
 * this follows rays from the best point that is known, and looks for a rise that does not slow.
 */

import type { Node } from "../compiler/graph.js";
import type { Inquiry } from "./inquiry.js";
import { unitsIn } from "./model/world.js";
import { holds } from "./numbers/simplest.js";
import { Rational } from "./numbers/rational.js";
import { highest } from "./solver/extremes.js";
import { solve } from "./solver/solve.js";
import { unknownsIn, type Term } from "./terms/term.js";
import { assignmentAt, plainFor, type Assignment } from "./witness/assignment.js";
import { replayOf, type Replay } from "./witness/replay.js";

const EFFORT = 20_000;
/** Each is the same multiple of the one before, so even a logarithm rises by equal amounts. */
const RAYS = {
  counts: [[16, 128, 1024]],
  wholes: [
    [1e5, 1e10, 1e15],
    [1e2, 3e3, 9e4],
  ],
  reals: [
    [1e10, 1e30, 1e50],
    [-1e10, -1e30, -1e50],
    [1e-10, 1e-30, 1e-50],
    [-1e-10, -1e-30, -1e-50],
    [5, 50, 500],
    [-5, -50, -500],
  ],
};
/** Near a pole, a value this large is evidence enough. */
const HUGE = 1e10;

/** Two replays, of which the second lies further out. */
export function findGrowth(
  inquiry: Inquiry,
  total: Node,
  sign: 1 | -1,
): readonly [Replay, Replay] | undefined {
  const { model, budget } = inquiry;
  const { terms, alike, anyWorld: world } = model;
  const [episode] = world.players;
  const real = alike.real(total, episode!);
  const [term, given] = [sign > 0 ? real : terms.negate(real), inquiry.given(alike, [world])];
  const units = unitsIn(world.batch);
  const replayAt = (assignment: Assignment): Replay | undefined =>
    replayOf(inquiry.stage, world, assignment, plainFor(units));
  const heightOf = (replay: Replay | undefined): number =>
    sign * (replay?.sumAt(total, episode!) ?? NaN);

  for (const pole of inquiry.nearFaults) {
    const [near, far] = [replayAt(new Map()), replayAt(pole)];
    if (heightOf(far) > HUGE && heightOf(near) < HUGE) return [near!, far!];
  }

  const counts = units.flatMap(({ level, crowd }) =>
    crowd && inquiry.stage.lists(level) ? crowd.count : [],
  );
  const isSmall = terms.and(
    ...counts.map((count) =>
      terms.atMost(count, terms.max(terms.number(8), terms.constant(count.range.low))),
    ),
  );
  const start = highest(
    terms,
    term,
    terms.and(given, isSmall),
    Rational.INFINITY,
    budget.share(EFFORT / 4),
  ).best?.point;

  for (const base of start
    ? [assignmentAt(start), new Map<Term, number[]>()]
    : [new Map<Term, number[]>()]) {
    for (const unknown of unknownsIn([term, ...counts])) {
      for (const ray of RAYS[
        counts.includes(unknown) ? "counts" : unknown.whole ? "wholes" : "reals"
      ]) {
        if (budget.isSpent || !ray.every((value) => holds(unknown.range, value))) continue;
        const replays = ray.map((value) => replayAt(new Map(base).set(unknown, [value])));
        const [near, between, far] = replays.map(heightOf) as [number, number, number];
        const keepsRising =
          between - near > 1e-9 * Math.abs(near) && far - between > 0.9 * (between - near);
        if (keepsRising) return [replays[0]!, replays[Number.isFinite(far) ? 2 : 1]!];
      }
    }
  }

  const [near, far] = [Math.sqrt(HUGE), HUGE].map((height) => {
    const point = solve(
      terms.and(given, isSmall, terms.less(terms.number(height), term)),
      budget.share(EFFORT),
    );
    return typeof point === "string" ? undefined : replayAt(assignmentAt(point));
  });
  return near && heightOf(far) > HUGE / 2 ? [near, far!] : undefined;
}
