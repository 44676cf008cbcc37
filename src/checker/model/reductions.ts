/**
 * Translates reductions, such as `sum` and `max`, into terms. A reduction's members are the units
 * at its operand's level. Each is a single element or represents a collection.
 */

import type { AggregateName, ReductionName } from "../../builtins/reductions.js";
import type { Level } from "../../parser/syntax.js";
import {
  ONLY_ZERO,
  containsZero,
  hull,
  multiply,
  range,
  subtract,
  UNIT_INTERVAL,
  type Range,
} from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import type { TermBuilder } from "../terms/builder.js";
import type { Term } from "../terms/term.js";
import type { CollectionSums } from "./collection-sums.js";
import { membersOf, type SymbolicUnit } from "./symbolic-batch.js";

/**
 * A reduction's operand: the level of its members, and each member's value and `where` condition.
 */
export interface Series {
  readonly level: Level;
  readonly value: (member: SymbolicUnit) => Term;
  readonly where: (member: SymbolicUnit) => Term;
}

/**
 * A value chosen from some elements, or lying between them. `present` says whether there are any.
 */
interface Selection {
  readonly present: Term;
  readonly value: Term;
}

/** How each reduction's result relates to its elements. A wrong entry makes proofs unsound. */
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
 * An `order` statistic lies between the smallest and the largest element, and a `logical` one is an
 * order statistic of bools. When the elements change, both change by an amount between the smallest
 * and the largest change of an element.
 */
type ReductionKind = "sum" | "mean" | "spread" | "order" | "logical" | "rank";

/** The sample standard deviation of numbers within an interval of length 1 is at most sqrt(1/2). */
const DEVIATION_PER_WIDTH = range(Rational.ZERO, Rational.of(0.707106781187));

export class Reductions {
  constructor(
    private readonly terms: TermBuilder,
    private readonly sumsOf: (collection: SymbolicUnit) => CollectionSums,
  ) {}

  reduce(reducer: AggregateName, unit: SymbolicUnit, series: Series): Term {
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

  sum(unit: SymbolicUnit, series: Series): Term {
    const { terms } = this;
    const subtotals = unit.children.map((child) => {
      const isMember = child.level === series.level;
      const value = isMember ? series.value(child) : this.sum(child, series);
      const where = isMember ? series.where(child) : terms.one;
      return child.collection
        ? this.sumsOf(child).sum(value, where)
        : terms.select(where, value, terms.zero);
    });
    return terms.sum(subtotals);
  }

  count(unit: SymbolicUnit, series: Omit<Series, "value">): Term {
    return this.sum(unit, { ...series, value: () => this.terms.one });
  }

  /** A range that contains the value of every member. */
  hullOf(unit: SymbolicUnit, { level, value }: Omit<Series, "where">): Range {
    return membersOf(unit, level)
      .map((member) => value(member).range)
      .reduce(hull);
  }

  /** A key that is equal for two series exactly when they consist of the same terms. */
  signatureOf(unit: SymbolicUnit, series: Series): string {
    if (unit.level === series.level) return `${series.value(unit).id} ${series.where(unit).id}`;
    return `(${unit.children.map((child) => `${child.collection?.name ?? ""} ${this.signatureOf(child, series)}`).join()})`;
  }

  /**
   * An order statistic of the kept values, or 0 if none is kept. `kind` is a reducer's name. Any
   * other `kind` stands for an arbitrary value between the smallest and the largest.
   */
  pick(kind: string, unit: SymbolicUnit, series: Series): Term {
    const { present, value } = this.pickAmong(kind, unit, series);
    return this.orZero(present, value, this.hullOf(unit, series));
  }

  private mean(unit: SymbolicUnit, series: Series): Term {
    const { terms } = this;
    const count = this.count(unit, series);
    const values = this.hullOf(unit, series);
    const [child, other] = unit.children as [SymbolicUnit, SymbolicUnit?];
    if (!other && child.collection && child.level === series.level) {
      const mean = this.sumsOf(child).mean(series.value(child), series.where(child));
      return this.orZero(terms.isPositive(count), mean, values);
    }
    const mean = terms.divide(this.sum(unit, series), count);
    return terms.refine(mean, containsZero(count.range) ? hull(values, ONLY_ZERO) : values);
  }

  private deviation(unit: SymbolicUnit, series: Series): Term {
    const { terms } = this;
    const mean = this.mean(unit, series);
    const square = (member: SymbolicUnit): Term =>
      terms.power(terms.subtract(series.value(member), mean), terms.number(2));
    const degreesOfFreedom = terms.max(
      terms.subtract(this.count(unit, series), terms.one),
      terms.one,
    );
    const variance = terms.divide(this.sum(unit, { ...series, value: square }), degreesOfFreedom);
    const values = this.hullOf(unit, series);
    return terms.refine(
      terms.apply("sqrt", variance),
      multiply(subtract(values, values), DEVIATION_PER_WIDTH),
    );
  }

  private orZero(present: Term, value: Term, values: Range): Term {
    const { terms } = this;
    const guarded = terms.select(present, value, terms.zero);
    return terms.refine(guarded, present === terms.one ? values : hull(values, ONLY_ZERO));
  }

  /** Selects within each child of `unit`, and then combines the children's selections pairwise. */
  private pickAmong(kind: string, unit: SymbolicUnit, series: Series): Selection {
    const { terms } = this;
    if (unit.level === series.level) {
      return { present: series.where(unit), value: series.value(unit) };
    }
    const name = `${kind} ${this.signatureOf(unit, series)}`;
    // The episodes of a group may come in any order.
    const isOrdered =
      (kind === "first" || kind === "last") && (unit.level === "episode" || unit.level === "step");
    const ofBoth = (a: Term, b: Term, index: number): Term => {
      if (kind === "min" || kind === "max") return terms[kind](a, b);
      if (isOrdered) return kind === "first" ? a : b;
      const { scope, role } = unit;
      return terms.between(
        a,
        b,
        terms.unknown(`${index} ${name} in ${role}`, () => ({ range: UNIT_INTERVAL, scope })),
      );
    };
    const picks = unit.children.map((child) => {
      const inner = this.pickAmong(kind, child, series);
      // A collection's own minimum or maximum does not depend on its siblings, so its name omits
      // them.
      const childName =
        kind === "min" || kind === "max" ? `${kind} ${this.signatureOf(child, series)}` : name;
      return child.collection
        ? this.pickInCollection(kind, childName, this.sumsOf(child), inner, isOrdered)
        : inner;
    });
    return picks.reduce((a, b, index) => ({
      present: terms.or(a.present, b.present),
      value: terms.select(
        a.present,
        terms.select(b.present, ofBoth(a.value, b.value, index), a.value),
        b.value,
      ),
    }));
  }

  private pickInCollection(
    kind: string,
    name: string,
    sums: CollectionSums,
    { present, value }: Selection,
    isOrdered: boolean,
  ): Selection {
    const { terms } = this;
    const hasKept = terms.isPositive(sums.sum(terms.one, present));
    if (isOrdered && !sums.varies(present)) {
      return {
        present: hasKept,
        value: sums.at(kind === "first" ? terms.zero : sums.lastIndex, value),
      };
    }
    const picked = sums.mean(value, present, name);
    // Clamping by the mean tells the solver that min <= mean <= max.
    const isExtreme = kind === "min" || kind === "max";
    return {
      present: hasKept,
      value: isExtreme ? terms[kind](picked, sums.mean(value, present)) : picked,
    };
  }
}
