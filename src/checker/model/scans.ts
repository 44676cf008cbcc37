/**
 * The functions that run along an episode. Each is linear, so it is applied to each part of its
 * operand, and gives an unknown for each step. What is known of the sums and the ends of those
 * unknowns is what lets `x - previous(x, 0)` telescope.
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
  UNIT,
  type Range,
} from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import type { Term } from "../terms/term.js";
import type { Terms } from "../terms/terms.js";
import type { Sums, Surroundings } from "./crowd.js";
import type { Reductions, Series } from "./reductions.js";
import { unitAt, type Unit } from "./world.js";

export type Scan = "previous" | "next" | "running_sum" | "discounted";

export class Scans {
  private readonly terms: Terms;

  constructor(
    private readonly around: Surroundings,
    private readonly sumsOf: (crowd: Unit) => Sums,
    private readonly reductions: Reductions,
  ) {
    this.terms = around.terms;
  }

  /** `second` is the fallback or the rate, and 1 for a running sum. */
  scan(op: Scan, unit: Unit, value: Series["value"], second: Term): Term {
    const { terms } = this;
    if (unit.level === "token") return this.alongTokens(op, unit, value, second);
    const { parts } = unit.parent!;
    const place = parts.indexOf(unit);
    const sums = this.sumsOf(unit);
    const { index, lastIndex, count } = sums;

    if (op === "running_sum") {
      const before = parts.slice(0, place).map((part) => this.sumsOf(part).sum(value(part)));
      const own = terms.multiply(terms.add(index, terms.one), this.meanSoFar(sums, value(unit)));
      return terms.sum([...before, own]);
    }
    const isBackward = op === "previous";
    const neighbour = parts[place + (isBackward ? -1 : 1)];
    const beyond = (body: (part: Unit) => Term, otherwise: Term): Term => {
      if (!neighbour) return otherwise;
      const other = this.sumsOf(neighbour);
      const nearest = other.at(isBackward ? other.lastIndex : terms.zero, body(neighbour));
      return terms.select(terms.isPositive(other.count), nearest, otherwise);
    };
    if (op === "discounted") {
      const tail = beyond((part) => this.scan(op, part, value, second), terms.zero);
      const decay = terms.power(second, terms.subtract(count, index));
      return terms.add(this.discounted(sums, value(unit), second), terms.multiply(decay, tail));
    }
    const isAtEdge = terms.equal(index, isBackward ? terms.zero : lastIndex);
    return terms.select(isAtEdge, beyond(value, second), this.rotated(op, sums, value(unit)));
  }

  /** The neighbour's value as if the steps stood in a ring, which leaves their sum as it is. */
  private rotated(op: "previous" | "next", sums: Sums, body: Term): Term {
    const { terms } = this;
    const { index, lastIndex } = sums;
    if (this.around.alike) {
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

  private meanSoFar(sums: Sums, body: Term): Term {
    const { terms } = this;
    if (this.around.alike) return body;
    return sums.linear(body, (part) => {
      if (part === terms.one) return part;
      const origin = { first: () => sums.at(terms.zero, part), last: () => sums.mean(part) };
      return sums.perElement(`mean so far of ${part.id}`, () => sums.rangeOf(part), origin);
    });
  }

  private discounted(sums: Sums, body: Term, rate: Term): Term {
    const { terms } = this;
    if (this.around.alike) return this.discountedAlike(sums, body, rate);
    const weights = totalWeight(rate.range, sums.count.range);
    const name = `discounted by ${rate.id}`;
    return sums.linear(body, (part) => {
      // A step counts for itself and all before it, so the last one counts most.
      const sum = (): Term => {
        const share = sums.perElement(`share when ${name}`, () => UNIT, { last: () => terms.one });
        return terms.multiply(
          sums.perCrowd(`most when ${name}`, () => weights),
          sums.sum(terms.multiply(share, part)),
        );
      };
      const origin = weights === REALS ? {} : { sum, last: () => sums.at(sums.lastIndex, part) };
      return sums.perElement(
        `${part.id} ${name}`,
        () => multiply(sums.rangeOf(part), weights),
        origin,
      );
    });
  }

  /** All steps from here on are taken to be like this one, except the last. */
  private discountedAlike(sums: Sums, body: Term, rate: Term): Term {
    const { terms } = this;
    const distance = terms.max(terms.subtract(sums.lastIndex, sums.index), terms.zero);
    const decay = terms.power(rate, distance);
    const geometric = terms.divide(terms.not(decay), terms.not(rate));
    const weight = terms.select(terms.equal(rate, terms.one), distance, geometric);
    const last = sums.at(sums.lastIndex, body);
    return terms.add(terms.multiply(weight, body), terms.multiply(decay, last));
  }

  /** Tokens run on across steps, and only the range of the result is kept. */
  private alongTokens(op: Scan, unit: Unit, value: Series["value"], second: Term): Term {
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

/** What `1 + rate + rate ** 2 + …` can be, with at most `count` summands. */
function totalWeight(rate: Range, count: Range): Range {
  if (intersect(rate, UNIT) !== rate) return REALS;
  const rest = subtract(TRUE, rate);
  const most = rest.low.sign > 0 ? minimum(reciprocal(rest), count) : count;
  return most.high.value > 1 ? range(Rational.ONE, most.high) : TRUE;
}
