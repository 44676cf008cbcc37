/** Scores sampled rollouts and notes what they show. It knows nothing of the checker's verdict. */

import { compile, type Recipe, type Row } from "../../../src/api/index.js";
import { RewardError } from "../../../src/base/diagnostic.js";
import type { Random } from "../random.js";
import { summedAdvantage } from "../witnesses.js";
import type { Target } from "./recipes.js";
import {
  MOST_OTHER_GROUPS,
  Scenes,
  withFirst,
  type Episode,
  type Fields,
  type Scene,
} from "./scenes.js";

/** A number that was seen, how much of it may be rounding, and the batches that give it. */
export interface Sighting {
  readonly value: number;
  readonly error: number;
  readonly batches: () => Fields[][];
}

export interface Evidence {
  /** The rules whose finding was seen. */
  readonly findings: Map<string, Sighting>;
  /** The rules for which some rollouts were tried. */
  readonly tried: Set<string>;
  readonly totals: Extremes;
  readonly lifts: Extremes;
}

/** The lowest and the highest, by what is certain despite rounding. */
class Extremes {
  low?: Sighting;
  high?: Sighting;

  add(seen: Sighting): void {
    const { low, high } = this;
    if (!low || seen.value + seen.error < low.value + low.error) this.low = seen;
    if (!high || seen.value - seen.error > high.value - high.error) this.high = seen;
  }
}

/**
 * A double is off by 1e-16 of its size, and `grpo` may multiply that by 1e6. So a gap counts once
 * it is above this share of the terms that it comes from, or of 1 if that is more.
 */
const ROUNDING = 1e-9;

const ROUNDS = 4;
const SCENES_IN_ROUND = 4;
const TRAIN_STEPS = [0, 0, 1, 2, 3, 4, 6, 8, 12, 16, 1000];

/** Some scenes, and what to make of the rows of each. */
interface Trial {
  readonly scenes: readonly Scene[];
  judge(rows: Row[][], batches: Sighting["batches"]): void;
}

export async function attack(random: Random, target: Target): Promise<Evidence> {
  const { source, slack } = target;
  const probe = slack ? `${source}metric slack = ${slack}\n` : source;
  const recipe = await compile(probe, { backend: "reference" });
  const evidence: Evidence = {
    findings: new Map(),
    tried: new Set(),
    totals: new Extremes(),
    lifts: new Extremes(),
  };
  const rivals: Rivals = {};
  for (let round = 0; round < ROUNDS; round++) {
    const scenes = new Scenes(random, target, round > 0);
    await new Round(target, scenes, random.pick(TRAIN_STEPS), evidence, rivals).play(recipe);
  }

  const { low, high } = evidence.lifts;
  if (low && high) {
    note(evidence, "veto", {
      value: high.value / 100 - Math.max(low.value, 0),
      error: low.error + high.error,
      batches: () => [...low.batches(), ...high.batches()],
    });
  }
  return evidence;
}

/** A finding is seen where the value is positive beyond doubt. */
function note({ tried, findings }: Evidence, rule: string, seen: Sighting): void {
  tried.add(rule);
  if (seen.value > seen.error && !findings.has(rule)) findings.set(rule, seen);
}

function errorOf(...rows: Row[]): number {
  let size = 1;
  for (const { terms } of rows) for (const name in terms) size += Math.abs(terms[name]!);
  return ROUNDING * size;
}

/** The worst success and the best failure so far, which chance would seldom put in one group. */
type Rivals = Partial<Record<"success" | "failure", { episode: Episode; total: number }>>;

/** The trials at one training step, which are scored in one call. */
class Round {
  constructor(
    private readonly target: Target,
    private readonly scenes: Scenes,
    private readonly step: number,
    private readonly evidence: Evidence,
    private readonly rivals: Rivals,
  ) {}

  async play(recipe: Recipe): Promise<void> {
    const { scenes } = this;
    const trials = Array.from({ length: SCENES_IN_ROUND }, (_, index) =>
      this.trialsAround(scenes.draw(), index === 0),
    )
      .flat()
      .filter((trial) => trial.scenes.every((scene) => scenes.admits(scene)));
    const scored = await this.score(recipe, [...new Set(trials.flatMap((trial) => trial.scenes))]);

    for (const [scene, rows] of scored) this.survey(rows, this.batches(scene));
    for (const trial of trials) {
      if (!trial.scenes.every((scene) => scored.has(scene))) continue;
      const rows = trial.scenes.map((scene) => scored.get(scene)!);
      trial.judge(rows, this.batches(...trial.scenes));
    }
  }

  private trialsAround(scene: Scene, usesRivals: boolean): Trial[] {
    const { scenes, rivals, target } = this;
    const { goal, signals } = target;
    const episode = scene.group[0]!;
    const succeeding = (base: Episode) => ({ ...base, [goal.name]: goal.high });
    const failing = (base: Episode) => ({ ...base, [goal.name]: goal.low });
    const [success, failure] = [succeeding(episode), failing(episode)];
    const trials = [
      { scenes: [scene], judge() {} },
      this.lift(withFirst(scene, success), withFirst(scene, failure)),
      this.twins(withFirst(scene, success, failure)),
      this.contest(withFirst(scene, success, failing(scenes.peerOf(episode)))),
    ];
    // The remaining rules hold primitives still, which takes `$given`.
    if (!scenes.givesAll) return trials;

    if (usesRivals && rivals.success && rivals.failure) {
      const pair = [rivals.success, rivals.failure].map((one) => scenes.seat(one.episode, episode));
      trials.push(this.contest(withFirst(scene, ...pair)));
    }
    for (const signal of signals.filter(({ direction }) => direction)) {
      const raised = scenes.raise(scene, signal);
      trials.push(
        signal.direction === "good"
          ? this.gain("penalizes_good", scene, raised)
          : this.gain("rewards_bad", raised, scene),
      );
    }
    if (scenes.hasSteps) {
      const quitter = scenes.withOneStep(failure);
      const [stalling, trying] = [
        scenes.lengthen(episode, "good"),
        scenes.lengthen(quitter, "bad"),
      ];
      trials.push(
        this.gain("stalling_pays", withFirst(scene, stalling), scene),
        this.gain("quitting_pays", withFirst(scene, quitter), withFirst(scene, trying)),
      );
    }
    return trials;
  }

  /** The rule's finding is that the first episode of `ahead` gets more than that of `behind`. */
  private gain(rule: string, ahead: Scene, behind: Scene): Trial {
    return {
      scenes: [ahead, behind],
      judge: ([first, second], batches) =>
        note(this.evidence, rule, { ...gap(first![0]!, second![0]!), batches }),
    };
  }

  private lift(success: Scene, failure: Scene): Trial {
    const { evidence, rivals } = this;
    return {
      scenes: [success, failure],
      judge: (rows, batches) => {
        const [higher, lower] = [rows[0]![0]!, rows[1]![0]!];
        const lift = { ...gap(higher, lower), batches };
        evidence.lifts.add(lift);
        note(evidence, "goal_penalized", { ...lift, value: -lift.value });
        if (!this.scenes.givesAll) return;
        if (higher.total < (rivals.success?.total ?? Infinity)) {
          rivals.success = { episode: success.group[0]!, total: higher.total };
        }
        if (lower.total > (rivals.failure?.total ?? -Infinity)) {
          rivals.failure = { episode: failure.group[0]!, total: lower.total };
        }
      },
    };
  }

  /** A success and a failure in one group. */
  private contest(scene: Scene): Trial {
    return {
      scenes: [scene],
      judge: ([rows], batches) =>
        note(this.evidence, "failure_can_win", { ...gap(rows![1]!, rows![0]!), batches }),
    };
  }

  /** Two episodes of one group that differ only in the goal. */
  private twins(scene: Scene): Trial {
    return {
      scenes: [scene],
      judge: ([rows], batches) => {
        const [first, second] = rows as [Row, Row];
        const { value, error } = gap(first, second);
        if (Math.abs(value) <= error) return;
        const [a, b] = [summedAdvantage(first), summedAdvantage(second)];
        note(this.evidence, "advantage_opposes", {
          value: Math.sign(value) * (b - a),
          error: error + ROUNDING * (Math.abs(a) + Math.abs(b)),
          batches,
        });
      },
    };
  }

  private survey(rows: readonly Row[], batches: Sighting["batches"]): void {
    this.evidence.tried.add("not_finite");
    for (const row of rows) {
      const error = errorOf(row);
      this.evidence.totals.add({ value: row.total, error, batches });
      if (!this.target.slack) continue;
      const value = -Math.min(...([row.metrics.slack].flat(2) as number[]));
      note(this.evidence, "require_failed", { value, error, batches });
    }
  }

  private batches(...scenes: Scene[]): Sighting["batches"] {
    return () => scenes.map((scene) => this.scenes.toRollouts(scene, this.step));
  }

  /** The rows of each scene that is finite. A fault stops a call, so the halves are tried apart. */
  private async score(recipe: Recipe, all: readonly Scene[]): Promise<Map<Scene, Row[]>> {
    const { scenes, step, evidence } = this;
    // Under the option `step`, the field `train_step` only tells the batches apart.
    const rollouts = all.map((scene, index) =>
      scenes.toRollouts(scene, scenes.spansBatch ? index : 0, index * (1 + MOST_OTHER_GROUPS)),
    );
    try {
      const rows = (await recipe.score(rollouts.flat(), { step })).rows();
      return new Map(all.map((scene, index) => [scene, rows.splice(0, rollouts[index]!.length)]));
    } catch (thrown) {
      if (RewardError.causesOf(thrown)[0]!.code !== "not_finite") throw thrown;
    }
    if (all.length === 1) {
      note(evidence, "not_finite", { value: 1, error: 0, batches: this.batches(...all) });
    }
    if (evidence.findings.has("not_finite")) return new Map();
    const half = all.length >> 1;
    const first = await this.score(recipe, all.slice(0, half));
    return new Map([...first, ...(await this.score(recipe, all.slice(half)))]);
  }
}

function gap(first: Row, second: Row): Omit<Sighting, "batches"> {
  return { value: first.total - second.total, error: errorOf(first, second) };
}
