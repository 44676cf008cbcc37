/** Makes terms, each only once, and folds what their ranges already decide. */

import { reachable } from "../../compiler/dag.js";
import {
  add,
  intersect,
  isPoint,
  only,
  reciprocal,
  wholePart,
  type Range,
} from "../numbers/range.js";
import { Rational } from "../numbers/rational.js";
import { OPERATIONS, truthOf, wholeExponent, type Operation } from "./operations.js";
import { isCondition, type Term } from "./term.js";

export interface Traits {
  readonly range: Range;
  readonly whole?: boolean;
  readonly scope?: number;
}

const CODES = new Map(Object.keys(OPERATIONS).map((op, code) => [op, code]));

export class Terms {
  private readonly made = new Map<string | number, Term>();
  readonly zero = this.constant(Rational.ZERO);
  readonly one = this.constant(Rational.ONE);

  get size(): number {
    return this.made.size;
  }

  constant(number: Rational): Term {
    const value = number.reduced();
    const { key, isWhole } = value;
    return (
      this.made.get(key) ?? this.keep(key, "constant", [], { range: only(value), whole: isWhole })
    );
  }

  number(value: number): Term {
    return this.constant(Rational.of(value));
  }

  /** One name always gives the same unknown. */
  unknown(name: string, traits: () => Traits): Term {
    const known = this.made.get(name);
    if (known) return known;
    const { range, whole, scope } = traits();
    const held = (whole && wholePart(range)) || range;
    if (isPoint(held)) return this.constant(held.low);
    return this.keep(name, "unknown", [], { range: held, whole, scope });
  }

  /** Records what is always true of a term, but does not follow from its operands' ranges. */
  know(term: Term, range: Range, whole = false): Term {
    if (term.op === "constant") return term;
    term.whole ||= whole;
    const narrowed = intersect(term.range, range);
    term.range = (term.whole ? narrowed && wholePart(narrowed) : narrowed) ?? term.range;
    return isPoint(term.range) ? this.constant(term.range.low) : term;
  }

  add(a: Term, b: Term): Term {
    if (a === this.zero || b === this.zero) return a === this.zero ? b : a;
    return this.shifted(a, b) ?? this.shifted(b, a) ?? this.commuting("add", a, b);
  }

  /** `(x + 1) + 2` as `x + 3`, so that the index after the last is the count itself. */
  private shifted(sum: Term, shift: Term): Term | undefined {
    if (shift.op !== "constant" || sum.op !== "add") return undefined;
    const place = sum.operands.findIndex(({ op }) => op === "constant");
    if (place < 0) return undefined;
    const joined = this.add(sum.operands[1 - place]!, this.add(sum.operands[place]!, shift));
    return this.know(joined, add(sum.range, shift.range));
  }

  subtract(a: Term, b: Term): Term {
    if (a === b) return this.zero;
    if (a.op === "constant" && b.op === "subtract" && b.operands[0] === a) return b.operands[1]!;
    return b === this.zero ? a : this.make("subtract", a, b);
  }

  negate(a: Term): Term {
    return this.subtract(this.zero, a);
  }

  multiply(a: Term, b: Term): Term {
    if (a === this.zero || b === this.one) return a;
    if (b === this.zero || a === this.one) return b;
    if (a === b) return isCondition(a) ? a : this.power(a, this.number(2));
    return this.commuting("multiply", a, b);
  }

  divide(a: Term, b: Term): Term {
    return this.multiply(a, this.reciprocal(b));
  }

  /** A fraction is turned over. That is right at zero too, whose reciprocal counts as zero. */
  private reciprocal(a: Term): Term {
    const [left, right] = a.operands as [Term, Term];
    if (a.op === "reciprocal") return left;
    if (a.op !== "multiply" || !a.operands.some(({ op }) => op === "reciprocal")) {
      return this.make("reciprocal", a);
    }
    const turned = this.multiply(this.reciprocal(left), this.reciprocal(right));
    return this.know(turned, reciprocal(a.range));
  }

  power(base: Term, exponent: Term): Term {
    return exponent === this.one ? base : this.make("power", base, exponent);
  }

  apply(op: "exp" | "log" | "sqrt" | "tanh" | "sin" | "cos" | "floor", a: Term): Term {
    return op === "floor" && a.whole ? a : this.make(op, a);
  }

  ceil(a: Term): Term {
    return this.negate(this.apply("floor", this.negate(a)));
  }

  between(a: Term, b: Term, share: Term): Term {
    return a === b ? a : this.make("between", a, b, share);
  }

  sum(summands: readonly Term[]): Term {
    return summands.reduce((a, b) => this.add(a, b), this.zero);
  }

  isPositive(a: Term): Term {
    return isCondition(a) ? a : this.make("positive", a);
  }

  isZero(a: Term): Term {
    return isCondition(a) ? this.not(a) : this.make("zero", a);
  }

  less(a: Term, b: Term): Term {
    return this.isPositive(this.subtract(b, a));
  }

  atMost(a: Term, b: Term): Term {
    return this.not(this.less(b, a));
  }

  equal(a: Term, b: Term): Term {
    return this.isZero(a.id > b.id ? this.subtract(a, b) : this.subtract(b, a));
  }

  not(condition: Term): Term {
    return this.subtract(this.one, condition);
  }

  and(...conditions: Term[]): Term {
    return conditions.reduce((a, b) => this.multiply(a, b), this.one);
  }

  or(...conditions: Term[]): Term {
    const open = conditions.filter((condition) => condition !== this.zero);
    if (open.length <= 1) return open[0] ?? this.zero;
    return this.not(this.and(...open.map((condition) => this.not(condition))));
  }

  select(condition: Term, then: Term, otherwise: Term): Term {
    return this.choose("select", condition, then, otherwise);
  }

  min(a: Term, b: Term): Term {
    return a.range.high.compare(b.range.low) <= 0 ? a : this.choose("min", this.less(a, b), a, b);
  }

  max(a: Term, b: Term): Term {
    return a.range.low.compare(b.range.high) >= 0 ? a : this.choose("max", this.less(b, a), a, b);
  }

  abs(a: Term): Term {
    return a.range.low.sign >= 0 ? a : this.choose("abs", this.isPositive(a), a, this.negate(a));
  }

  /** `term` with `replacement` wherever `unknown` stands. */
  substitute(term: Term, unknown: Term, replacement: Term): Term {
    const results = new Map([[unknown, replacement]]);
    for (const part of reachable([term], ({ id }) => id <= unknown.id)) {
      if (!part.operands.some((operand) => results.has(operand))) continue;
      const [a, b, c] = part.operands.map((operand) => results.get(operand) ?? operand);
      const op = part.op as Operation;
      if (op === "add" || op === "subtract" || op === "multiply") {
        results.set(part, this[op](a!, b!));
      } else {
        results.set(
          part,
          c && op !== "between" ? this.choose(op, a!, b!, c) : this.make(op, a!, b, c),
        );
      }
    }
    return results.get(term) ?? term;
  }

  private commuting(op: "add" | "multiply", a: Term, b: Term): Term {
    return a.id <= b.id ? this.make(op, a, b) : this.make(op, b, a);
  }

  private choose(op: Operation, condition: Term, then: Term, otherwise: Term): Term {
    const truth = then === otherwise || truthOf(condition.range);
    return truth === undefined
      ? this.make(op, condition, then, otherwise)
      : truth
        ? then
        : otherwise;
  }

  private make(op: Operation, a: Term, b?: Term, c?: Term): Term {
    // Small numbers are by far the fastest keys.
    const isSmall = !c && (a.id | (b ?? a).id) < 4096;
    const key = isSmall
      ? (CODES.get(op)! << 24) | (a.id << 12) | (b ?? a).id
      : `${op} ${a.id} ${b?.id} ${c?.id}`;
    const known = this.made.get(key);
    if (known) return known;

    const range = OPERATIONS[op].forward(a.range, (b ?? a).range, (c ?? a).range);
    if (isPoint(range)) return this.constant(range.low);
    const operands = c ? [a, b!, c] : b ? [a, b] : [a];
    const scope = a.scope | (b ?? a).scope | (c ?? a).scope;
    return this.keep(key, op, operands, { range, whole: givesWhole(op, operands), scope });
  }

  private keep(key: string | number, op: Term["op"], operands: Term[], traits: Traits): Term {
    const { range, whole = false, scope = 0 } = traits;
    const term = { id: this.size, op, operands, scope, range, whole };
    this.made.set(key, term);
    return term;
  }
}

function givesWhole(op: Operation, operands: readonly Term[]): boolean {
  if (op === "floor" || op === "positive" || op === "zero") return true;
  if (op === "power" && wholeExponent(operands[1]!.range) === undefined) return false;
  const keepsWhole = operands.length > 1 && op !== "between";
  return keepsWhole && operands.every(({ whole }) => whole);
}
