/**
 * Answers the question of a rule: with a proof that it never happens, or with rollouts in which it
 * does. Proofs use the general terms. Witnesses come from the terms of crowds that are alike, or
 * else from wandering, and count only once the reference interpreter has shown them.
 */

import type { JsonObject } from "../runtime/values.js";
import type { Model } from "./model/model.js";
import type { Translator } from "./model/translator.js";
import type { Unit, World } from "./model/world.js";
import { Circuit } from "./solver/box.js";
import type { Budget } from "./solver/budget.js";
import { Probe } from "./solver/sample.js";
import { solve } from "./solver/solve.js";
import type { Point, Term } from "./terms/term.js";
import { assignmentAt, plainWith, type Assignment, type Plain } from "./witness/assignment.js";
import { Replay } from "./witness/replay.js";
import { toRollouts } from "./witness/rollouts.js";
import { MAX_ELEMENTS, Stage } from "./witness/scene.js";
import { shrink } from "./witness/shrink.js";
import { wander, type Trial } from "./witness/wander.js";

/** Operations for a first try at a proof, for the search, and for a second try. */
const [QUICK, SEARCH, THOROUGH] = [3_000, 20_000, 100_000];

export interface Question {
  readonly worlds: readonly World[];
  /** Units besides the players at which the claim relies on the assumptions. */
  readonly sites?: readonly Unit[];
  /** The condition under which it happens. */
  claim(view: Translator): Term;
  /** A condition that follows from the claim, and may be easier to refute. */
  consequence?(view: Translator): Term;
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

export type Answer = "never" | "open" | Witness;

export class Inquiry {
  /** Once outputs are known to fail, the other questions are about the rollouts where they do not. */
  skipsFaults = false;
  private madeStage: Stage | undefined;

  constructor(
    readonly model: Model,
    readonly budget: Budget,
  ) {}

  get stage(): Stage {
    return (this.madeStage ??= new Stage(this.model, this.budget));
  }

  /** What may be taken for granted about these worlds. */
  given(view: Translator, worlds: readonly World[], sites: readonly Unit[] = []): Term {
    const { model } = this;
    const players = worlds.flatMap(({ players }) => players);
    const units =
      view === model.general
        ? [...players, ...sites]
        : worlds.flatMap(({ batch }) => unitsIn(batch));
    const { total } = model.premises.specification.program.outputs;
    const faults = this.skipsFaults
      ? players.map((player) => view.value(total.node, player).bad)
      : [];
    return model.terms.and(
      model.assumedAt(view, units),
      model.terms.not(model.terms.or(...faults)),
    );
  }

  ask(question: Question): Answer {
    const { terms, general, alike } = this.model;
    const { worlds, sites } = question;
    const plain = question.claim(general);
    if (plain === terms.zero) return "never";
    const given = this.given(general, worlds, sites);
    const claim = terms.and(given, plain);
    const search = new Search(this, question);

    // Without crowds the general terms are exact, so one run can end in a proof or in a witness.
    const isExact = alike === general;
    const first = solve(
      claim,
      this.budget.share(QUICK),
      (point) => !isExact || search.tries(point, claim),
    );
    if (first === "never") return first;
    if (search.witness) return search.witness;
    const consequence = question.consequence && terms.and(given, question.consequence(general));
    const second = consequence && solve(consequence, this.budget.share(QUICK));
    if (second === "never") return second;

    const exact = isExact
      ? claim
      : terms.and(this.given(alike, worlds), search.fits(), question.claim(alike));
    const found = solve(
      exact,
      this.budget.share(isExact && !this.skipsFaults ? THOROUGH : SEARCH),
      (point) => search.tries(point, exact),
    );
    if (search.witness) return search.witness;
    if (isExact && found === "never") return found;
    if (this.skipsFaults) return "open";

    const isRefuted = (tried: Term): boolean =>
      solve(tried, this.budget.share(THOROUGH)) === "never";
    if (second === "open" && isRefuted(consequence!)) return "never";
    if (!isExact && first === "open" && isRefuted(claim)) return "never";
    return search.wander() ?? "open";
  }

  /** The replays of an assignment, unless scoring would refuse them. */
  replay(
    worlds: readonly World[],
    assignment: Assignment,
    plain: Plain,
  ): { replays?: Replay[]; unknowns: Term[] } {
    const scenes = worlds.flatMap((world) => this.stage.build(world, assignment, plain) ?? []);
    const unknowns = scenes.flatMap((scene) => [...scene.unknowns]);
    if (scenes.length < worlds.length) return { unknowns };
    const replays = scenes.map((scene) => new Replay(this.stage, scene, this.budget));
    return replays.every((replay) => replay.meetsAssumptions)
      ? { replays, unknowns }
      : { unknowns };
  }
}

function unitsIn(unit: Unit): Unit[] {
  return [unit, ...unit.parts.flatMap(unitsIn)];
}

/** The search for one witness. */
export class Search {
  witness: Witness | undefined;
  readonly plain: Plain;
  private readonly crowds: readonly Unit[];
  private readonly refused: Assignment[] = [];

  constructor(
    private readonly inquiry: Inquiry,
    private readonly question: Question,
  ) {
    this.crowds = question.worlds
      .flatMap(({ batch }) => unitsIn(batch))
      .filter(({ crowd }) => crowd);
    const lengths = this.crowds.filter(({ level }) => level === "step" || level === "token");
    this.plain = plainWith(new Set(lengths.map(({ crowd }) => crowd!.count)));
  }

  /** That no crowd is too large to be spelled out. */
  fits(): Term {
    const { model, stage } = this.inquiry;
    const listed = this.crowds.filter(({ level }) => stage.lists(level));
    return model.terms.and(
      ...listed.map(({ crowd }) =>
        model.terms.atMost(crowd!.count, model.terms.number(MAX_ELEMENTS / 2)),
      ),
    );
  }

  /** Whether a point at which `claim` holds leads to a witness. Shrinking on the claim spares replays. */
  tries(point: Point, claim: Term): boolean {
    const probe = new Probe(new Circuit([claim]), this.inquiry.budget);
    const holds = (tried: Assignment): boolean => {
      tried.forEach((values, unknown) => probe.set(unknown, values[0]!));
      return probe.evaluate().get(claim) === 1;
    };
    const found = assignmentAt(point);
    const shrunk = shrink(found, this.plain, holds);
    if (this.publish(shrunk)) return true;
    this.refused.push(shrunk);
    return (
      shrunk !== found && this.attempt(found).margin > 0 && this.publish(this.shrinkByReplay(found))
    );
  }

  wander(): Witness | undefined {
    const counts = new Set(this.crowds.map(({ crowd }) => crowd!.count));
    const starts = [...this.refused.slice(0, 2), new Map()];
    const found = wander(
      starts,
      counts,
      (tried) => this.attempt(tried),
      this.inquiry.budget.share(THOROUGH),
    );
    if (found) this.publish(this.shrinkByReplay(found));
    return this.witness;
  }

  private shrinkByReplay(assignment: Assignment): Assignment {
    const budget = this.inquiry.budget;
    return shrink(
      assignment,
      this.plain,
      (tried) => !budget.isSpent && this.attempt(tried).margin > 0,
    );
  }

  private attempt(assignment: Assignment): Trial & { replays?: readonly Replay[] } {
    const { question } = this;
    const { replays, unknowns } = this.inquiry.replay(question.worlds, assignment, this.plain);
    const isScored = replays && (question.wantsFault || !replays.some((replay) => replay.fault));
    return isScored
      ? { margin: question.margin(replays), replays, unknowns }
      : { margin: -Infinity, unknowns };
  }

  private publish(assignment: Assignment): boolean {
    const { margin, replays } = this.attempt(assignment);
    const episodes = margin > 0 ? toRollouts(replays!, this.inquiry.budget) : undefined;
    if (episodes) this.witness = { replays: replays!, episodes };
    return episodes !== undefined;
  }
}
