/**
 * Answers the question of a rule: with a proof that it never happens, or with rollouts in which it
 * does. Proofs use the general terms. Witnesses come from the terms of crowds that are alike, or
 * else from wandering, and count only once the reference interpreter has shown them.
 */

import type { Model } from "./model/model.js";
import type { Translator } from "./model/translator.js";
import { unitsIn, type Unit, type World } from "./model/world.js";
import type { Budget } from "./solver/budget.js";
import { solve, type Outcome } from "./solver/solve.js";
import type { Term } from "./terms/term.js";
import type { Assignment } from "./witness/assignment.js";
import { Stage } from "./witness/scene.js";
import { Search, type Sought, type Witness } from "./witness/search.js";

/** Operations for a first try, for the search among crowds, and for a second try. */
const [QUICK, SEARCH, THOROUGH] = [3_000, 20_000, 100_000];
/** For a recipe that has to be mended first anyway. */
const GLANCE = 600;

export interface Question extends Sought {
  /** Units besides the players at which the claim relies on the assumptions. */
  readonly sites?: readonly Unit[];
  /** The condition under which it happens. */
  claim(view: Translator): Term;
  /** A condition that follows from the claim, and may be easier to refute. */
  consequence?(view: Translator): Term;
}

export type Answer = "never" | "open" | Witness;

export class Inquiry {
  /** Once outputs are known to fail, the other questions are about the rollouts where they do not. */
  skipsFaults = false;
  /** Where an output seems to fail over the reals, but does not in doubles. */
  nearFaults: readonly Assignment[] = [];
  readonly budget: Budget;
  readonly stage: Stage;

  constructor(readonly model: Model) {
    this.budget = model.premises.budget;
    this.stage = new Stage(model);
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
    const { model, budget, skipsFaults } = this;
    const { terms, general, alike } = model;
    const { worlds, sites, consequence } = question;
    if (question.claim(general) === terms.zero) return "never";
    const given = this.given(general, worlds, sites);
    const claim = terms.and(given, question.claim(general));
    const search = new Search(this.stage, question);

    // Without crowds the general terms are exact, so one run can end in a proof or in a witness.
    const isExact = alike === general;
    const attempt = (effort: number): Outcome =>
      isExact ? search.solve(claim, effort) : solve(claim, budget.share(effort));
    const first = attempt(skipsFaults ? GLANCE : QUICK);
    if (first === "never" || search.witness) return search.witness ?? "never";
    const weaker = consequence && !skipsFaults ? terms.and(given, consequence(general)) : undefined;
    const second = weaker && solve(weaker, budget.share(QUICK));
    if (second === "never") return second;

    if (!isExact) {
      search.solve(
        terms.and(this.given(alike, worlds), search.fits(), question.claim(alike)),
        SEARCH,
      );
    }
    if (search.witness || skipsFaults) return search.witness ?? "open";

    // Where the terms have proposed rollouts, a witness is more likely than a proof.
    const mayWander = !isExact || this.stage.hasTexts;
    const wandersFirst = mayWander && search.refused.length > 0;
    if (wandersFirst && search.wander()) return search.witness!;
    if (second === "open" && solve(weaker!, budget.share(THOROUGH)) === "never") return "never";
    if (first === "open" && attempt(THOROUGH) === "never") return "never";
    if (mayWander && !wandersFirst && !search.witness) search.wander();
    if (question.wantsFault) this.nearFaults = search.refused;
    return search.witness ?? "open";
  }
}
