/**
 * Sums over a crowd of unknown size. A sum is the count times a mean, and a mean is linear: factors
 * that all elements share come out of it, and each part that is left gets an unknown for its mean,
 * within the range of that part. The same part always gets the same unknown, so it can cancel.
 *
 * To look for witnesses, the elements are taken to be alike instead. A mean is then its part.
 */

import { reachable } from "../../compiler/dag.js";
import { isBounded, multiply, range, UNIT, FALSE, type Range } from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import type { Budget } from "../solver/budget.js";
import { extent } from "../solver/extremes.js";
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
import type { Terms } from "../terms/terms.js";
import type { Crowd, Unit } from "./world.js";

const EFFORT = 6_000;

export interface Surroundings {
  readonly terms: Terms;
  readonly budget: Budget;
  readonly alike: boolean;
}

/** What an unknown that differs between elements stands for, where a sum or an end of it is known. */
export interface Origin {
  readonly sum?: () => Term;
  readonly first?: () => Term;
  readonly last?: () => Term;
}

/** How much weight a factor such as `index < 10` gives in all, and which elements get any. */
interface Weight {
  readonly total: Term;
  readonly where: Term;
}

export class Sums {
  readonly count: Term;
  /** An element's place in the crowd. */
  readonly index: Term;
  readonly lastIndex: Term;
  private readonly crowd: Crowd;
  private readonly terms: Terms;
  private readonly origins = new Map<Term, Origin>();
  private readonly ranges = new Map<string, Range>();
  private readonly expand: (term: Term) => Polynomial;
  private readonly expandAll: (term: Term) => Polynomial;

  constructor(
    private readonly around: Surroundings,
    private readonly unit: Unit,
    /** What is assumed of each element. */
    private readonly facts: Term,
  ) {
    const { terms, budget } = around;
    this.terms = terms;
    this.crowd = unit.crowd!;
    this.count = this.crowd.count;
    const expansion = {
      rangeOf: (term: Term) => term.range,
      spend: (work: number) => budget.spend(work),
    };
    const isAtom = (term: Term): boolean => !this.varies(term) || term.op === "power";
    this.expand = expander({ ...expansion, opensSelects: true, isAtom });
    this.expandAll = expander({ ...expansion, opensSelects: false });
    this.lastIndex = this.simplify(terms.subtract(this.count, terms.one));
    const highest = this.lastIndex.range.high;
    const places = range(Rational.ZERO, highest.sign > 0 ? highest : Rational.ZERO);
    this.index = terms.unknown(`index in ${this.crowd.name}`, () => ({
      range: places,
      whole: true,
      scope: unit.scope,
    }));
  }

  varies(term: Term): boolean {
    return (term.scope & this.crowd.bit) !== 0;
  }

  sum(body: Term, where: Term = this.terms.one): Term {
    const { terms, count } = this;
    if (this.varies(where)) return terms.multiply(this.sum(where), this.mean(body, where));
    const sum = this.linear(body, (part, polynomial) => this.sumOfPart(part, polynomial));
    return terms.select(
      where,
      terms.know(sum, multiply(count.range, body.range), body.whole),
      terms.zero,
    );
  }

  /** A mean of the kept elements, where there are any. Means with one `kind` have the same weights. */
  mean(body: Term, where: Term = this.terms.one, kind = "plain"): Term {
    const { terms, index } = this;
    const position = where.op === "zero" ? this.solve(where)?.position : undefined;
    if (position) return this.at(position, body);

    // An index is a share of the last one, which makes `index / count` bounded.
    const span = terms.max(this.lastIndex, terms.zero);
    if (this.around.alike) {
      return terms.substitute(body, index, terms.multiply(span, terms.number(0.5)));
    }
    const kept = this.varies(where) ? where : terms.one;
    const meanOf = (part: Term): Term => this.summary(`${kind} mean`, part, kept);
    return this.linear(body, (part, polynomial) => {
      if (!polynomial.some(({ atoms }) => atoms.includes(index))) return meanOf(part);
      const share = this.perElement("share of the way", () => UNIT);
      const spread = (atom: Term): Term => (atom === index ? terms.multiply(span, share) : atom);
      const monomials = polynomial.map((monomial) => ({
        ...monomial,
        atoms: monomial.atoms.map(spread),
      }));
      return this.linear(toTerm(monomials, terms), meanOf);
    });
  }

  /** The value for the element at a position, where there is one. */
  at(position: Term, body: Term): Term {
    const { terms } = this;
    const end =
      position === terms.zero ? "first" : position === this.lastIndex ? "last" : undefined;
    let placed = terms.substitute(body, this.index, position);
    if (this.around.alike) return placed;
    for (const unknown of end ? unknownsIn([placed]) : []) {
      const known = this.origins.get(unknown)?.[end!]?.();
      if (known) placed = terms.substitute(placed, unknown, known);
    }
    return this.linear(placed, (part) => this.summary(`value at ${position.id}`, part, terms.one));
  }

  /** Applies something linear to `body`, given what it makes of each part, and of 1. */
  linear(body: Term, apply: (part: Term, polynomial: Polynomial) => Term): Term {
    const { terms } = this;
    if (body === terms.zero) return body;
    if (!this.varies(body)) return terms.multiply(body, apply(terms.one, productOf([])));
    const byFactor = new Map<Term, Monomial[]>();
    for (const { coefficient, atoms } of this.expand(body)) {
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
  perElement(name: string, rangeOf: () => Range, origin?: Origin): Term {
    const { scope } = this.unit;
    const unknown = this.terms.unknown(`${name} in ${this.name}`, () => ({
      range: rangeOf(),
      scope,
    }));
    if (origin && unknown.op === "unknown") this.origins.set(unknown, origin);
    return unknown;
  }

  /** An unknown with one value for the whole crowd. */
  perCrowd(name: string, rangeOf: () => Range): Term {
    const { scope } = this.unit.parent!;
    return this.terms.unknown(`${name} of ${this.name}`, () => ({ range: rangeOf(), scope }));
  }

  /** What a part can be for an element that is kept. */
  rangeOf(part: Term, where: Term = this.terms.one): Range {
    const { terms, index } = this;
    const key = `${part.id} ${where.id}`;
    if (this.ranges.has(key)) return this.ranges.get(key)!;
    const readsIndex = unknownsIn([part, where]).includes(index);
    const given = terms.and(
      where,
      this.facts,
      readsIndex ? terms.atMost(index, this.lastIndex) : terms.one,
    );
    const isPlain =
      part.op === "unknown" ||
      part.op === "power" ||
      (isBounded(part.range) && part.op !== "add" && !isCondition(part));
    const onlyIfUnbounded = part.op !== "add" && !isCondition(part);
    const found =
      isPlain && given === terms.one
        ? part.range
        : (extent(terms, part, given, this.around.budget.share(EFFORT), { onlyIfUnbounded }) ??
          FALSE);
    this.ranges.set(key, found);
    return found;
  }

  private get name(): string {
    return `${this.crowd.name} given ${this.facts.id}`;
  }

  private summary(kind: string, part: Term, where: Term): Term {
    if (!this.varies(part)) return part;
    return this.perCrowd(`${kind} of ${part.id} where ${where.id}`, () =>
      this.rangeOf(part, where),
    );
  }

  private sumOfPart(part: Term, polynomial: Polynomial): Term {
    const { terms } = this;
    const known = this.origins.get(part)?.sum?.();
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

  /** Monomials that share a link stay in one part, so that its range knows how they go together. */
  private linksOf({ atoms }: Monomial): readonly unknown[] {
    const standsAlone = (atom: Term): boolean =>
      (atoms.length === 1 && this.origins.get(atom)?.sum !== undefined) ||
      (atom.op === "zero" && this.solve(atom) !== undefined);
    if (atoms.some(standsAlone)) return [];
    const related = unknownsIn([this.facts]);
    return reachable(atoms, (term) => !this.varies(term))
      .filter((term) => term.op === "unknown" && this.varies(term))
      .map((unknown) => (related.includes(unknown) ? this.facts : unknown));
  }

  private weightOf(atom: Term): Weight | undefined {
    const { terms, count } = this;
    const [base, exponent] = atom.operands as [Term, Term?];
    if (atom.op === "power" && exponent === this.index && !this.varies(base)) {
      if (base.range.low.sign < 0 || base.range.high.value >= 1) return undefined;
      return {
        total: terms.divide(terms.not(terms.power(base, count)), terms.not(base)),
        where: terms.one,
      };
    }
    const solved = this.solve(atom);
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

  /** Where a comparison of the index alone tips over. */
  private solve({
    op,
    operands: [compared],
  }: Term): { position: Term; isRising: boolean } | undefined {
    if (op !== "zero" && op !== "positive") return undefined;
    const polynomial = this.expand(compared!);
    const [own, ...others] = polynomial.filter(({ atoms }) =>
      atoms.some((atom) => this.varies(atom)),
    );
    if (others.length > 0 || own?.atoms.length !== 1 || own.atoms[0] !== this.index) {
      return undefined;
    }
    const rest = scale(
      polynomial.filter((monomial) => monomial !== own),
      own.coefficient.inverse().negated(),
    );
    return {
      position: this.simplify(toTerm(rest, this.terms)),
      isRising: own.coefficient.sign > 0,
    };
  }

  /** Equal polynomials come out as one term. */
  private simplify(term: Term): Term {
    return toTerm(this.expandAll(term), this.terms);
  }
}
