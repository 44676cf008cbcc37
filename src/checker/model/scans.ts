/**
 * Translates the scans along an episode: `previous`, `next`, `running_sum` and `discounted`.
 *
 * Each scan is linear, so it is applied to each part of its operand, and yields a per-step unknown
 * for that part. The unknown's sum and its first and last value are recorded where they are known.
 * That is what makes the sum of `x - previous(x, 0)` telescope.
 */

import {
  hull,
  intersect,
  minimum,
  multiply,
  range,
  REALS,
  reciprocal,
  subtract,
  TRUE,
  UNIT_INTERVAL,
  type Range,
} from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import type { TermBuilder } from "../terms/builder.js";
import type { Term } from "../terms/term.js";
import type { CollectionSums, TranslationContext } from "./collection-sums.js";
import type { Reductions, Series } from "./reductions.js";
import { unitAt, type SymbolicUnit } from "./symbolic-batch.js";

export type Scan = "previous" | "next" | "running_sum" | "discounted";

export class Scans {
  private readonly terms: TermBuilder;

  constructor(
    private readonly context: TranslationContext,
    private readonly sumsOf: (collection: SymbolicUnit) => CollectionSums,
    private readonly reductions: Reductions,
  ) {
    this.terms = context.terms;
  }

  /**
   * `second` is the scan's second argument: the fallback of a shift, the discount rate, or 1 for a
   * running sum.
   */
  scan(op: Scan, unit: SymbolicUnit, value: Series["value"], second: Term): Term {
    const { terms } = this;
    if (unit.level === "token") return this.alongTokens(op, unit, value, second);
    const { children: siblings } = unit.parent!;
    const position = siblings.indexOf(unit);
    const sums = this.sumsOf(unit);
    const { index, lastIndex, count } = sums;

    if (op === "running_sum") {
      const before = siblings
        .slice(0, position)
        .map((sibling) => this.sumsOf(sibling).sum(value(sibling)));
      const withinCollection = terms.multiply(
        terms.add(index, terms.one),
        this.meanSoFar(sums, value(unit)),
      );
      return terms.sum([...before, withinCollection]);
    }
    const isBackward = op === "previous";
    const neighbour = siblings[position + (isBackward ? -1 : 1)];
    /**
     * Reads the nearest step of the adjacent collection, for an episode that has extra steps
     * appended.
     */
    const fromNeighbour = (body: (sibling: SymbolicUnit) => Term, otherwise: Term): Term => {
      if (!neighbour) return otherwise;
      const other = this.sumsOf(neighbour);
      const nearest = other.at(isBackward ? other.lastIndex : terms.zero, body(neighbour));
      return terms.select(terms.isPositive(other.count), nearest, otherwise);
    };
    if (op === "discounted") {
      const tail = fromNeighbour((sibling) => this.scan(op, sibling, value, second), terms.zero);
      const decay = terms.power(second, terms.subtract(count, index));
      return terms.add(this.discounted(sums, value(unit), second), terms.multiply(decay, tail));
    }
    const isAtEdge = terms.equal(index, isBackward ? terms.zero : lastIndex);
    return terms.select(
      isAtEdge,
      fromNeighbour(value, second),
      this.rotated(op, sums, value(unit)),
    );
  }

  /** The neighbouring step's value under a cyclic shift, which preserves the sum over the steps. */
  private rotated(op: "previous" | "next", sums: CollectionSums, body: Term): Term {
    const { terms } = this;
    const { index, lastIndex } = sums;
    if (this.context.uniform) {
      return terms.substitute(body, index, terms.add(index, terms.number(op === "next" ? 1 : -1)));
    }
    return sums.linear(body, (part) => {
      if (part === terms.one) return part;
      const wrapped =
        op === "next"
          ? { last: () => sums.at(terms.zero, part) }
          : { first: () => sums.at(lastIndex, part) };
      return sums.perElement(`${op} ${part.id}`, () => sums.rangeOf(part), {
        sum: () => sums.sum(part),
        ...wrapped,
      });
    });
  }

  /** The mean of `body` over the steps up to and including this one. */
  private meanSoFar(sums: CollectionSums, body: Term): Term {
    const { terms } = this;
    if (this.context.uniform) return body;
    return sums.linear(body, (part) => {
      if (part === terms.one) return part;
      const aggregates = { first: () => sums.at(terms.zero, part), last: () => sums.mean(part) };
      return sums.perElement(`mean so far of ${part.id}`, () => sums.rangeOf(part), aggregates);
    });
  }

  private discounted(sums: CollectionSums, body: Term, rate: Term): Term {
    const { terms } = this;
    if (this.context.uniform) return this.discountedUniform(sums, body, rate);
    const weights = totalWeight(rate.range, sums.count.range);
    const name = `discounted by ${rate.id}`;
    return sums.linear(body, (part) => {
      // A step contributes to its own return and to all earlier ones, so the last has the most
      // weight.
      const sum = (): Term => {
        const share = sums.perElement(`share when ${name}`, () => UNIT_INTERVAL, {
          last: () => terms.one,
        });
        return terms.multiply(
          sums.perCollection(`most when ${name}`, () => weights),
          sums.sum(terms.multiply(share, part)),
        );
      };
      const aggregates =
        weights === REALS ? {} : { sum, last: () => sums.at(sums.lastIndex, part) };
      return sums.perElement(
        `${part.id} ${name}`,
        () => multiply(sums.rangeOf(part), weights),
        aggregates,
      );
    });
  }

  /**
   * The closed form for the uniform translation: all later steps equal this one, except the last.
   */
  private discountedUniform(sums: CollectionSums, body: Term, rate: Term): Term {
    const { terms } = this;
    const distance = terms.max(terms.subtract(sums.lastIndex, sums.index), terms.zero);
    const decay = terms.power(rate, distance);
    const geometric = terms.divide(terms.not(decay), terms.not(rate));
    const weight = terms.select(terms.equal(rate, terms.one), distance, geometric);
    const last = sums.at(sums.lastIndex, body);
    return terms.add(terms.multiply(weight, body), terms.multiply(decay, last));
  }

  /** A scan along tokens crosses step boundaries, so only the range of its result is modelled. */
  private alongTokens(op: Scan, unit: SymbolicUnit, value: Series["value"], second: Term): Term {
    const { terms, reductions } = this;
    const episode = unitAt(unit, "episode");
    const series = { level: unit.level, value, where: () => terms.one };
    const values = reductions.hullOf(episode, series);
    const isShift = op === "previous" || op === "next";
    const bounds = (): Range =>
      isShift
        ? hull(values, second.range)
        : multiply(values, totalWeight(second.range, reductions.count(episode, series).range));
    const name = `${op} ${second.id} ${reductions.signatureOf(episode, series)} at ${unit.role}`;
    return terms.unknown(name, () => ({ range: bounds(), scope: unit.scope }));
  }
}

/** The range of the geometric series `1 + rate + rate ** 2 + …` with at most `count` summands. */
function totalWeight(rate: Range, count: Range): Range {
  if (intersect(rate, UNIT_INTERVAL) !== rate) return REALS;
  const rest = subtract(TRUE, rate);
  const most = rest.low.sign > 0 ? minimum(reciprocal(rest), count) : count;
  return most.high.value > 1 ? range(Rational.ONE, most.high) : TRUE;
}
