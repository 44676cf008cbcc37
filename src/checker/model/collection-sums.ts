/**
 * Sums and means over a collection, such as an episode's steps, whose size is unknown.
 *
 * A sum is the count times a mean, and a mean is linear. So the summand is expanded into a
 * polynomial, the factors that all elements share are pulled out, and each remaining part gets one
 * unknown for its mean, bounded by the range of that part. Equal parts get the same unknown, which
 * lets them cancel. For example, with `w` the same for all steps, the sum of `w * x + 1` becomes
 * `count * (w * mean_x + 1)`.
 *
 * The uniform translation, which only looks for witnesses, takes all elements to be equal instead.
 * There the mean of a part is the part itself.
 */

import { reachable } from "../../compiler/dag.js";
import {
  isBounded,
  multiply,
  range,
  UNIT_INTERVAL,
  ONLY_ZERO,
  type Range,
} from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import type { Budget } from "../solver/budget.js";
import { tightRange } from "../solver/extremes.js";
import type { TermBuilder } from "../terms/builder.js";
import {
  collect,
  expander,
  independentParts,
  productOf,
  scale,
  toTerm,
  type Monomial,
  type Polynomial,
} from "../terms/polynomial.js";
import { isCondition, unknownsIn, type Term } from "../terms/term.js";
import type { SymbolicCollection, SymbolicUnit } from "./symbolic-batch.js";

const RANGE_BUDGET = 6_000;

/** What the classes of one translation share. */
export interface TranslationContext {
  readonly terms: TermBuilder;
  readonly budget: Budget;
  /**
   * Whether all elements of a collection are taken to be equal. This is unsound, and only serves to
   * find witnesses.
   */
  readonly uniform: boolean;
}

/**
 * What is known about a per-element unknown: its sum over the collection, and its first and last
 * value.
 */
export interface KnownAggregates {
  readonly sum?: () => Term;
  readonly first?: () => Term;
  readonly last?: () => Term;
}

/** Describes a factor that depends only on the index, such as `index < 10` or `0.9 ** index`. */
interface IndexWeight {
  /** The factor's sum over the collection, in closed form. */
  readonly total: Term;
  /** The condition under which an element has any weight. */
  readonly where: Term;
}

/** The sums, means and single elements of one collection. */
export class CollectionSums {
  readonly count: Term;
  /** The representative element's position in the collection, from 0. */
  readonly index: Term;
  readonly lastIndex: Term;
  private readonly collection: SymbolicCollection;
  private readonly terms: TermBuilder;
  private readonly knownAggregates = new Map<Term, KnownAggregates>();
  private readonly ranges = new Map<string, Range>();
  private readonly expand: (term: Term) => Polynomial;
  private readonly expandAll: (term: Term) => Polynomial;

  constructor(
    private readonly context: TranslationContext,
    private readonly unit: SymbolicUnit,
    /** The assumptions that hold for each element. */
    private readonly assumptions: Term,
  ) {
    const { terms, budget } = context;
    this.terms = terms;
    this.collection = unit.collection!;
    this.count = this.collection.count;
    const expansion = {
      rangeOf: (term: Term) => term.range,
      spend: (work: number) => budget.spend(work),
    };
    const isAtom = (term: Term): boolean => !this.varies(term) || term.op === "power";
    this.expand = expander({ ...expansion, expandsSelects: true, isAtom });
    this.expandAll = expander({ ...expansion, expandsSelects: false });
    this.lastIndex = this.simplify(terms.subtract(this.count, terms.one));
    const highest = this.lastIndex.range.high;
    const indexRange = range(Rational.ZERO, highest.sign > 0 ? highest : Rational.ZERO);
    this.index = terms.unknown(`index in ${this.collection.name}`, () => ({
      range: indexRange,
      whole: true,
      scope: unit.scope,
    }));
  }

  /** Whether `term` can differ from one element of this collection to the next. */
  varies(term: Term): boolean {
    return (term.scope & this.collection.bit) !== 0;
  }

  /** The sum of `body` over the elements that satisfy `where`. */
  sum(body: Term, where: Term = this.terms.one): Term {
    const { terms, count } = this;
    if (this.varies(where)) return terms.multiply(this.sum(where), this.mean(body, where));
    const sum = this.linear(body, (part, polynomial) => this.sumOfPart(part, polynomial));
    return terms.select(
      where,
      terms.refine(sum, multiply(count.range, body.range), body.whole),
      terms.zero,
    );
  }

  /**
   * The mean of `body` over the elements that satisfy `where`, provided there are any. `kind` names
   * how the elements are weighted. Two means share their unknowns only if their `kind` is the same.
   */
  mean(body: Term, where: Term = this.terms.one, kind = "plain"): Term {
    const { terms, index } = this;
    const position = where.op === "zero" ? this.solveForIndex(where)?.position : undefined;
    if (position) return this.at(position, body);

    // Writing the index as a fraction of the last index shows that `index / count` is bounded.
    const span = terms.max(this.lastIndex, terms.zero);
    if (this.context.uniform) {
      return terms.substitute(body, index, terms.multiply(span, terms.number(0.5)));
    }
    const kept = this.varies(where) ? where : terms.one;
    const meanOf = (part: Term): Term => this.statistic(`${kind} mean`, part, kept);
    return this.linear(body, (part, polynomial) => {
      if (!polynomial.some(({ atoms }) => atoms.includes(index))) return meanOf(part);
      const share = this.perElement("share of the way", () => UNIT_INTERVAL);
      const spread = (atom: Term): Term => (atom === index ? terms.multiply(span, share) : atom);
      const monomials = polynomial.map((monomial) => ({
        ...monomial,
        atoms: monomial.atoms.map(spread),
      }));
      return this.linear(toTerm(monomials, terms), meanOf);
    });
  }

  /** The value of `body` for the element at `position`, provided that element exists. */
  at(position: Term, body: Term): Term {
    const { terms } = this;
    const end =
      position === terms.zero ? "first" : position === this.lastIndex ? "last" : undefined;
    let substituted = terms.substitute(body, this.index, position);
    if (this.context.uniform) return substituted;
    for (const unknown of end ? unknownsIn([substituted]) : []) {
      const known = this.knownAggregates.get(unknown)?.[end!]?.();
      if (known) substituted = terms.substitute(substituted, unknown, known);
    }
    return this.linear(substituted, (part) =>
      this.statistic(`value at ${position.id}`, part, terms.one),
    );
  }

  /**
   * Applies a linear operator, such as a sum or a shift, to `body`. `apply` gives the operator's
   * result for each part that varies between elements, and for the constant 1.
   */
  linear(body: Term, apply: (part: Term, polynomial: Polynomial) => Term): Term {
    const { terms } = this;
    if (body === terms.zero) return body;
    if (!this.varies(body)) return terms.multiply(body, apply(terms.one, productOf([])));
    const byFactor = new Map<Term, Monomial[]>();
    for (const { coefficient, atoms } of this.expand(body)) {
      // `and` is a product, so this multiplies the atoms that all elements share.
      const factor = terms.and(...atoms.filter((atom) => !this.varies(atom)));
      const monomial = { coefficient, atoms: atoms.filter((atom) => this.varies(atom)) };
      byFactor.set(factor, [...(byFactor.get(factor) ?? []), monomial]);
    }
    const summands = [...byFactor].flatMap(([factor, monomials]) =>
      independentParts(collect(monomials), (monomial) => this.linksOf(monomial)).map(
        (polynomial) => {
          const { coefficient } = polynomial[0]!;
          const part = scale(polynomial, coefficient.inverse());
          const weight = terms.multiply(terms.constant(coefficient), factor);
          return terms.multiply(weight, apply(toTerm(part, terms), part));
        },
      ),
    );
    return terms.sum(summands);
  }

  /** An unknown with a value for each element. */
  perElement(name: string, rangeOf: () => Range, aggregates?: KnownAggregates): Term {
    const { scope } = this.unit;
    const unknown = this.terms.unknown(`${name} in ${this.name}`, () => ({
      range: rangeOf(),
      scope,
    }));
    if (aggregates && unknown.op === "unknown") this.knownAggregates.set(unknown, aggregates);
    return unknown;
  }

  /** An unknown with one value for the whole collection. */
  perCollection(name: string, rangeOf: () => Range): Term {
    const { scope } = this.unit.parent!;
    return this.terms.unknown(`${name} of ${this.name}`, () => ({ range: rangeOf(), scope }));
  }

  /** The range of `part` over the elements that satisfy `where` and the assumptions. */
  rangeOf(part: Term, where: Term = this.terms.one): Range {
    const { terms, index } = this;
    const key = `${part.id} ${where.id}`;
    if (this.ranges.has(key)) return this.ranges.get(key)!;
    const readsIndex = unknownsIn([part, where]).includes(index);
    const precondition = terms.and(
      where,
      this.assumptions,
      readsIndex ? terms.atMost(index, this.lastIndex) : terms.one,
    );
    const keepsOwnRange =
      part.op === "unknown" ||
      part.op === "power" ||
      (isBounded(part.range) && part.op !== "add" && !isCondition(part));
    const onlyIfUnbounded = part.op !== "add" && !isCondition(part);
    const partRange =
      keepsOwnRange && precondition === terms.one
        ? part.range
        : (tightRange(terms, part, precondition, this.context.budget.share(RANGE_BUDGET), {
            onlyIfUnbounded,
          }) ?? ONLY_ZERO);
    this.ranges.set(key, partRange);
    return partRange;
  }

  private get name(): string {
    return `${this.collection.name} given ${this.assumptions.id}`;
  }

  /**
   * The unknown for a statistic of `part`, such as its mean, that lies within the range of `part`.
   */
  private statistic(kind: string, part: Term, where: Term): Term {
    if (!this.varies(part)) return part;
    return this.perCollection(`${kind} of ${part.id} where ${where.id}`, () =>
      this.rangeOf(part, where),
    );
  }

  /** Uses a known sum or a closed form if there is one, and otherwise the count times the mean. */
  private sumOfPart(part: Term, polynomial: Polynomial): Term {
    const { terms } = this;
    const known = this.knownAggregates.get(part)?.sum?.();
    if (known) return known;
    for (const atom of polynomial[0]!.atoms) {
      const weight = polynomial.every(({ atoms }) => atoms.includes(atom)) && this.weightOf(atom);
      if (!weight) continue;
      const rest = polynomial.map(({ coefficient, atoms }) => ({
        coefficient,
        atoms: atoms.toSpliced(atoms.indexOf(atom), 1),
      }));
      const kind = weight.where === atom ? "plain" : `weighted by ${atom.id}`;
      return terms.multiply(weight.total, this.mean(toTerm(rest, terms), weight.where, kind));
    }
    return terms.multiply(this.count, this.mean(part));
  }

  /**
   * The keys by which monomials are grouped into parts. Monomials that share an unknown, or whose
   * unknowns an assumption relates, stay in one part, so that its range reflects their correlation.
   */
  private linksOf({ atoms }: Monomial): readonly unknown[] {
    const standsAlone = (atom: Term): boolean =>
      (atoms.length === 1 && this.knownAggregates.get(atom)?.sum !== undefined) ||
      (atom.op === "zero" && this.solveForIndex(atom) !== undefined);
    if (atoms.some(standsAlone)) return [];
    const related = unknownsIn([this.assumptions]);
    return reachable(atoms, (term) => !this.varies(term))
      .filter((term) => term.op === "unknown" && this.varies(term))
      .map((unknown) => (related.includes(unknown) ? this.assumptions : unknown));
  }

  /** Recognizes a geometric decay in the index, or a comparison of the index with a threshold. */
  private weightOf(atom: Term): IndexWeight | undefined {
    const { terms, count } = this;
    const [base, exponent] = atom.operands as [Term, Term?];
    if (atom.op === "power" && exponent === this.index && !this.varies(base)) {
      // The geometric series is (1 - base ** count) / (1 - base), and `not(x)` is 1 - x.
      if (base.range.low.sign < 0 || base.range.high.value >= 1) return undefined;
      return {
        total: terms.divide(terms.not(terms.power(base, count)), terms.not(base)),
        where: terms.one,
      };
    }
    const solved = this.solveForIndex(atom);
    if (!solved) return undefined;
    const { position, isRising } = solved;
    const clamp = (number: Term): Term => terms.min(terms.max(number, terms.zero), count);
    if (atom.op === "positive") {
      const above = terms.subtract(
        count,
        clamp(terms.add(terms.apply("floor", position), terms.one)),
      );
      return { total: isRising ? above : clamp(terms.ceil(position)), where: atom };
    }
    const isInside = terms.and(
      terms.atMost(terms.zero, position),
      terms.isPositive(this.simplify(terms.subtract(count, position))),
      terms.equal(terms.apply("floor", position), position),
    );
    return { total: isInside, where: atom };
  }

  /**
   * Solves a comparison that is linear in the index, and in which nothing else varies. Returns the
   * position at which the compared value is zero, and whether that value rises with the index.
   */
  private solveForIndex({
    op,
    operands: [compared],
  }: Term): { position: Term; isRising: boolean } | undefined {
    if (op !== "zero" && op !== "positive") return undefined;
    const polynomial = this.expand(compared!);
    const [varying, ...others] = polynomial.filter(({ atoms }) =>
      atoms.some((atom) => this.varies(atom)),
    );
    if (others.length > 0 || varying?.atoms.length !== 1 || varying.atoms[0] !== this.index) {
      return undefined;
    }
    const rest = scale(
      polynomial.filter((monomial) => monomial !== varying),
      varying.coefficient.inverse().negated(),
    );
    return {
      position: this.simplify(toTerm(rest, this.terms)),
      isRising: varying.coefficient.sign > 0,
    };
  }

  /** Normalizes a term, so that equal polynomials become the same term. */
  private simplify(term: Term): Term {
    return toTerm(this.expandAll(term), this.terms);
  }
}
