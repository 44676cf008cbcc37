/**
 * Answers a rule's query with a proof that its situation is impossible, or with a witness: a
 * counterexample in the form of rollouts.
 *
 * Proofs use the general translation, which over-approximates every batch. Candidate witnesses come
 * from the uniform translation or from local search, and count only after the reference interpreter
 * has replayed them.
 */

import type { Model } from "./model/model.js";
import { unitsIn, type SymbolicUnit, type SymbolicBatch } from "./model/symbolic-batch.js";
import type { Translator } from "./model/translator.js";
import type { Budget } from "./solver/budget.js";
import { solve, type SolverResult } from "./solver/solve.js";
import type { Term } from "./terms/term.js";
import type { Assignment } from "./witness/assignment.js";
import { Concretizer } from "./witness/concrete-batch.js";
import { WitnessSearch, type WitnessTarget, type Witness } from "./witness/search.js";

/** Budgets in operations, for the stages of `Prover.ask`. */
const FIRST_TRY_BUDGET = 3_000;
const WITNESS_BUDGET = 20_000;
const SECOND_TRY_BUDGET = 100_000;
/** Replaces the first budget once `not_finite` has fired, since the user must fix that first. */
const SMALL_BUDGET = 600;

/** Asks whether some situation, such as "the lift is negative", can occur. */
export interface Query extends WitnessTarget {
  /** The units, besides the focal episodes, at which the recipe's assumptions should be applied. */
  readonly sites?: readonly SymbolicUnit[];
  /** The condition under which the situation occurs. */
  formula(translator: Translator): Term;
  /**
   * A condition that the formula implies. It may be easier to refute, which also refutes the
   * formula.
   */
  relaxation?(translator: Translator): Term;
}

/** "unsat" is a proof that the situation cannot occur. A witness shows that it can. */
export type QueryResult = "unsat" | "undecided" | Witness;

export class Prover {
  /**
   * Set once `not_finite` has fired. Later queries then only cover rollouts with a finite `total`.
   */
  assumesFinite = false;
  /**
   * Points at which an output is non-finite over the reals, but was finite when replayed in
   * doubles.
   */
  suspectedPoles: readonly Assignment[] = [];
  readonly budget: Budget;
  readonly concretizer: Concretizer;

  constructor(readonly model: Model) {
    this.budget = model.options.budget;
    this.concretizer = new Concretizer(model);
  }

  /**
   * The condition that the `assume` lines hold in these batches, and `total` is finite if that is
   * assumed.
   */
  precondition(
    translator: Translator,
    batches: readonly SymbolicBatch[],
    sites: readonly SymbolicUnit[] = [],
  ): Term {
    const { model } = this;
    const focalEpisodes = batches.flatMap(({ focalEpisodes }) => focalEpisodes);
    const units =
      translator === model.general
        ? [...focalEpisodes, ...sites]
        : batches.flatMap(({ root }) => unitsIn(root));
    const { total } = model.options.specification.program.outputs;
    const nonFiniteTotals = this.assumesFinite
      ? focalEpisodes.map((focal) => translator.value(total.node, focal).nonFinite)
      : [];
    return model.terms.and(
      model.assumedAt(translator, units),
      model.terms.not(model.terms.or(...nonFiniteTotals)),
    );
  }

  /**
   * Alternates between proof and witness search, from the cheapest attempt to the most expensive.
   */
  ask(query: Query): QueryResult {
    const { model, budget, assumesFinite } = this;
    const { terms, general, uniform } = model;
    const { batches, sites, relaxation } = query;
    if (query.formula(general) === terms.zero) return "unsat";
    const precondition = this.precondition(general, batches, sites);
    const formula = terms.and(precondition, query.formula(general));
    const search = new WitnessSearch(this.concretizer, query);

    // Without collections the translation is exact, so one solver run can prove or find a witness.
    const isExact = uniform === general;
    const attempt = (operations: number): SolverResult =>
      isExact ? search.solve(formula, operations) : solve(formula, budget.share(operations));
    const firstTry = attempt(assumesFinite ? SMALL_BUDGET : FIRST_TRY_BUDGET);
    if (firstTry === "unsat" || search.witness) return search.witness ?? "unsat";
    const relaxed =
      relaxation && !assumesFinite ? terms.and(precondition, relaxation(general)) : undefined;
    const relaxedTry = relaxed && solve(relaxed, budget.share(FIRST_TRY_BUDGET));
    if (relaxedTry === "unsat") return "unsat";

    if (!isExact) {
      search.solve(
        terms.and(
          this.precondition(uniform, batches),
          search.withinSizeLimit(),
          query.formula(uniform),
        ),
        WITNESS_BUDGET,
      );
    }
    if (search.witness || assumesFinite) return search.witness ?? "undecided";

    // If the solver has proposed candidates, a witness is likelier than a proof, so search first.
    const triesLocalSearch = !isExact || this.concretizer.hasTexts;
    const searchesFirst = triesLocalSearch && search.rejected.length > 0;
    if (searchesFirst && search.localSearch()) return search.witness!;
    if (
      relaxedTry === "undecided" &&
      solve(relaxed!, budget.share(SECOND_TRY_BUDGET)) === "unsat"
    ) {
      return "unsat";
    }
    if (firstTry === "undecided" && attempt(SECOND_TRY_BUDGET) === "unsat") return "unsat";
    if (triesLocalSearch && !searchesFirst && !search.witness) search.localSearch();
    if (query.allowsNonFinite) this.suspectedPoles = search.rejected;
    return search.witness ?? "undecided";
  }
}
