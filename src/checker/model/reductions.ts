/** Reductions over the members of a unit, some of which stand alone and some in crowds. */

import type { AggregateName, ReductionName } from "../../builtins/reductions.js";
import type { Level } from "../../parser/syntax.js";
import {
  FALSE,
  holdsZero,
  hull,
  multiply,
  range,
  subtract,
  UNIT,
  type Range,
} from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import type { Term } from "../terms/term.js";
import type { Terms } from "../terms/terms.js";
import type { Sums } from "./crowd.js";
import { membersOf, type Unit } from "./world.js";

/** The elements of one level, each with its value and whether it is kept. */
export interface Series {
  readonly level: Level;
  readonly value: (member: Unit) => Term;
  readonly where: (member: Unit) => Term;
}

/** The value of one of some elements, or between those of several, where there are any. */
interface Pick {
  readonly present: Term;
  readonly value: Term;
}

/** How a reduction's result relates to its elements. Proofs rely on this, so each has to be listed. */
export const REDUCTION_KINDS: Readonly<Record<ReductionName, ReductionKind>> = {
  sum: "sum",
  count: "sum",
  mean: "mean",
  std: "spread",
  any: "logical",
  all: "logical",
  median: "order",
  min: "order",
  max: "order",
  first: "order",
  last: "order",
  rank: "rank",
};

/**
 * An `order` statistic lies between the elements, and a `logical` one is an order statistic of bools.
 * Both move no more than the element that moves most, and no less than the one that moves least.
 */
type ReductionKind = "sum" | "mean" | "spread" | "order" | "logical" | "rank";

/** The deviation of numbers that span 1 is at most the root of a half. */
const DEVIATION = range(Rational.ZERO, Rational.of(0.707106781187));

export class Reductions {
  constructor(
    private readonly terms: Terms,
    private readonly sumsOf: (crowd: Unit) => Sums,
  ) {}

  reduce(reducer: AggregateName, unit: Unit, series: Series): Term {
    const { terms } = this;
    switch (reducer) {
      case "sum":
      case "count":
        return this.sum(unit, series);
      case "any":
        return terms.isPositive(this.sum(unit, series));
      case "all":
        return terms.not(
          this.reduce("any", unit, {
            ...series,
            value: (member) => terms.not(series.value(member)),
          }),
        );
      case "mean":
        return this.mean(unit, series);
      case "std":
        return this.deviation(unit, series);
      case "median":
      case "min":
      case "max":
      case "first":
      case "last":
        return this.pick(reducer, unit, series);
    }
  }

  sum(unit: Unit, series: Series): Term {
    const { terms } = this;
    const shares = unit.parts.map((part) => {
      const isMember = part.level === series.level;
      const value = isMember ? series.value(part) : this.sum(part, series);
      const where = isMember ? series.where(part) : terms.one;
      return part.crowd
        ? this.sumsOf(part).sum(value, where)
        : terms.select(where, value, terms.zero);
    });
    return terms.sum(shares);
  }

  count(unit: Unit, series: Omit<Series, "value">): Term {
    return this.sum(unit, { ...series, value: () => this.terms.one });
  }

  /** Holds the value of each member. */
  hullOf(unit: Unit, { level, value }: Omit<Series, "where">): Range {
    return membersOf(unit, level)
      .map((member) => value(member).range)
      .reduce(hull);
  }

  /** Equal for two series exactly when they are made of the same terms. */
  signatureOf(unit: Unit, series: Series): string {
    if (unit.level === series.level) return `${series.value(unit).id} ${series.where(unit).id}`;
    return `(${unit.parts.map((part) => `${part.crowd?.name ?? ""} ${this.signatureOf(part, series)}`).join()})`;
  }

  /**
   * One of the kept values, or a number between them. Any `kind` but the names of reducers stands
   * for a choice of which nothing is known.
   */
  pick(kind: string, unit: Unit, series: Series): Term {
    const { present, value } = this.pickAmong(kind, unit, series);
    return this.orZero(present, value, this.hullOf(unit, series));
  }

  private mean(unit: Unit, series: Series): Term {
    const { terms } = this;
    const count = this.count(unit, series);
    const values = this.hullOf(unit, series);
    const [part, other] = unit.parts as [Unit, Unit?];
    if (!other && part.crowd && part.level === series.level) {
      const mean = this.sumsOf(part).mean(series.value(part), series.where(part));
      return this.orZero(terms.isPositive(count), mean, values);
    }
    const mean = terms.divide(this.sum(unit, series), count);
    return terms.know(mean, holdsZero(count.range) ? hull(values, FALSE) : values);
  }

  private deviation(unit: Unit, series: Series): Term {
    const { terms } = this;
    const mean = this.mean(unit, series);
    const square = (member: Unit): Term =>
      terms.power(terms.subtract(series.value(member), mean), terms.number(2));
    const freedom = terms.max(terms.subtract(this.count(unit, series), terms.one), terms.one);
    const variance = terms.divide(this.sum(unit, { ...series, value: square }), freedom);
    const values = this.hullOf(unit, series);
    return terms.know(terms.apply("sqrt", variance), multiply(subtract(values, values), DEVIATION));
  }

  private orZero(present: Term, value: Term, values: Range): Term {
    const { terms } = this;
    const guarded = terms.select(present, value, terms.zero);
    return terms.know(guarded, present === terms.one ? values : hull(values, FALSE));
  }

  private pickAmong(kind: string, unit: Unit, series: Series): Pick {
    const { terms } = this;
    if (unit.level === series.level) {
      return { present: series.where(unit), value: series.value(unit) };
    }
    const name = `${kind} ${this.signatureOf(unit, series)}`;
    // The episodes of a group may come in any order.
    const isOrdered =
      (kind === "first" || kind === "last") && (unit.level === "episode" || unit.level === "step");
    const ofBoth = (a: Term, b: Term, place: number): Term => {
      if (kind === "min" || kind === "max") return terms[kind](a, b);
      if (isOrdered) return kind === "first" ? a : b;
      const { scope, role } = unit;
      return terms.between(
        a,
        b,
        terms.unknown(`${place} ${name} in ${role}`, () => ({ range: UNIT, scope })),
      );
    };
    const picks = unit.parts.map((part) => {
      const inner = this.pickAmong(kind, part, series);
      // A crowd's own extreme is the same whatever stands beside it.
      const own =
        kind === "min" || kind === "max" ? `${kind} ${this.signatureOf(part, series)}` : name;
      return part.crowd ? this.pickInCrowd(kind, own, this.sumsOf(part), inner, isOrdered) : inner;
    });
    return picks.reduce((a, b, place) => ({
      present: terms.or(a.present, b.present),
      value: terms.select(
        a.present,
        terms.select(b.present, ofBoth(a.value, b.value, place), a.value),
        b.value,
      ),
    }));
  }

  private pickInCrowd(
    kind: string,
    name: string,
    sums: Sums,
    { present, value }: Pick,
    isOrdered: boolean,
  ): Pick {
    const { terms } = this;
    const isAny = terms.isPositive(sums.sum(terms.one, present));
    if (isOrdered && !sums.varies(present)) {
      return {
        present: isAny,
        value: sums.at(kind === "first" ? terms.zero : sums.lastIndex, value),
      };
    }
    const picked = sums.mean(value, present, name);
    // Saying so keeps the lowest below the highest.
    const isExtreme = kind === "min" || kind === "max";
    return {
      present: isAny,
      value: isExtreme ? terms[kind](picked, sums.mean(value, present)) : picked,
    };
  }
}
