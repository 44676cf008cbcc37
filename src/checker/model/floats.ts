/**
 * Real numbers with NaN and the infinities beside them. They follow IEEE 754, because an infinity
 * can vanish again, as in `min(1 / x, 5)`, and then scoring goes through.
 */

import type { Arithmetic } from "../../builtins/numbers.js";
import { magnitude } from "../numbers/range.js";
import { wholeExponent } from "../terms/operations.js";
import type { Term } from "../terms/term.js";
import type { Terms } from "../terms/terms.js";

/** Which of the three a value is, where it is not finite. */
interface Fault {
  readonly nan: Term;
  readonly negative: Term;
}

export interface Value {
  /** What it is where it is finite. */
  readonly real: Term;
  /** The condition under which it is not. A missing value is NaN. */
  readonly bad: Term;
  /** Few operations need to know, so it is worked out on demand. */
  readonly fault: () => Fault;
  /** Whether a zero of it may be -0, which makes `1 / x` negative. */
  readonly signedZero: boolean;
}

/** Gives an unknown that belongs to the operation at hand. */
export type Fresh = (name: string, kind: "condition" | "number") => Term;

function lazily<Result>(make: () => Result): () => Result {
  let result: Result | undefined;
  return () => (result ??= make());
}

export class Values {
  private readonly alwaysNaN = (): Fault => ({ nan: this.terms.one, negative: this.terms.zero });

  constructor(private readonly terms: Terms) {}

  finite(real: Term, signedZero = false): Value {
    return { real, bad: this.terms.zero, fault: this.alwaysNaN, signedZero };
  }

  missingWhere(missing: Term, real: Term): Value {
    return { real, bad: missing, fault: this.alwaysNaN, signedZero: false };
  }

  /** Not finite exactly where `bad`, in a way that is not followed. */
  faultyWhere(bad: Term, real: Term, fresh: Fresh): Value {
    const fault = (): Fault => ({
      nan: fresh("nan", "condition"),
      negative: fresh("sign", "condition"),
    });
    return { real, bad, fault, signedZero: false };
  }

  /** Anything at all where `trouble` holds. */
  arbitraryWhere(trouble: Term, real: Term, fresh: Fresh): Value {
    const { terms } = this;
    if (trouble === terms.zero) return this.finite(real);
    const bad = terms.and(trouble, terms.not(fresh("recovers", "condition")));
    return this.faultyWhere(bad, terms.select(trouble, fresh("rest", "number"), real), fresh);
  }

  select(condition: Term, a: Value, b: Value): Value {
    const either = (then: Term, otherwise: Term): Term =>
      this.terms.select(condition, then, otherwise);
    const fault = (): Fault => ({
      nan: either(a.fault().nan, b.fault().nan),
      negative: either(a.fault().negative, b.fault().negative),
    });
    const signedZero = a.signedZero || b.signedZero;
    return {
      real: either(a.real, b.real),
      bad: either(a.bad, b.bad),
      fault: lazily(fault),
      signedZero,
    };
  }

  arithmetic(name: Arithmetic, a: Value, b: Value, fresh: Fresh): Value {
    const { terms } = this;
    const like = (real: Term): Value => ({ ...a, real, signedZero: this.mayBeNegative(a) });
    switch (name) {
      case "number":
        return a;
      case "negate":
        return this.negate(a);
      case "add":
        return this.add(a, b, terms.add(a.real, b.real));
      case "subtract":
        return this.add(a, this.withOppositeSign(b, b.real), terms.subtract(a.real, b.real));
      case "multiply":
        return this.multiply(a, b);
      case "divide":
        return this.divide(a, b, fresh);
      case "power":
        return this.power(a, b, fresh);
      case "min":
        return this.extreme(terms.min(a.real, b.real), a, b, () => this.less(b, a));
      case "max":
        return this.extreme(terms.max(a.real, b.real), a, b, () => this.less(a, b));
      case "abs":
        return this.derived(terms.abs(a.real), a.bad, () => ({
          ...a.fault(),
          negative: terms.zero,
        }));
      case "floor":
        return like(terms.apply("floor", a.real));
      case "ceil":
        return like(terms.ceil(a.real));
      case "sin":
      case "cos":
        return { ...like(terms.apply(name, a.real)), fault: this.alwaysNaN };
      case "exp":
      case "tanh":
        return this.saturating(name, a);
      case "log":
      case "sqrt":
        return this.partial(name, a);
      case "less":
      case "atMost":
      case "equal":
      case "unequal":
      case "and":
      case "or":
      case "not":
        return this.finite(this.condition(name, a, b));
    }
  }

  private condition(
    name: "less" | "atMost" | "equal" | "unequal" | "and" | "or" | "not",
    a: Value,
    b: Value,
  ): Term {
    const { terms } = this;
    switch (name) {
      case "less":
      case "atMost":
      case "equal":
        return this.compare(name, a, b);
      case "unequal":
        return terms.not(this.compare("equal", a, b));
      case "and":
      case "or":
        return terms[name](a.real, b.real);
      case "not":
        return terms.not(a.real);
    }
  }

  private derived(real: Term, bad: Term, fault: () => Fault, signedZero = false): Value {
    return {
      real,
      bad,
      fault: bad === this.terms.zero ? this.alwaysNaN : lazily(fault),
      signedZero,
    };
  }

  private isNaN(a: Value): Term {
    return this.terms.and(a.bad, a.fault().nan);
  }

  private isZero({ real, bad }: Value): Term {
    return this.terms.and(this.terms.not(bad), this.terms.isZero(real));
  }

  private isNegative(a: Value): Term {
    return this.terms.select(a.bad, a.fault().negative, this.terms.less(a.real, this.terms.zero));
  }

  private mayBeNegative({ real, bad, signedZero }: Value): boolean {
    return signedZero || real.range.low.sign < 0 || bad !== this.terms.zero;
  }

  private differ(a: Term, b: Term): Term {
    return this.terms.select(a, this.terms.not(b), b);
  }

  private negate(a: Value): Value {
    return this.withOppositeSign(a, this.terms.negate(a.real));
  }

  private withOppositeSign(a: Value, real: Term): Value {
    const fault = (): Fault => ({
      nan: a.fault().nan,
      negative: this.terms.not(a.fault().negative),
    });
    return this.derived(real, a.bad, fault, true);
  }

  private add(a: Value, b: Value, real: Term): Value {
    const { terms } = this;
    const fault = (): Fault => {
      const clash = terms.and(a.bad, b.bad, this.differ(a.fault().negative, b.fault().negative));
      return {
        nan: terms.or(this.isNaN(a), this.isNaN(b), clash),
        negative: terms.select(a.bad, a.fault().negative, b.fault().negative),
      };
    };
    return this.derived(real, terms.or(a.bad, b.bad), fault, a.signedZero && b.signedZero);
  }

  private multiply(a: Value, b: Value): Value {
    const { terms } = this;
    const fault = (): Fault => ({
      nan: terms.or(this.isNaN(a), this.isNaN(b), this.isZero(a), this.isZero(b)),
      negative: this.differ(this.isNegative(a), this.isNegative(b)),
    });
    const signedZero = this.mayBeNegative(a) || this.mayBeNegative(b);
    return this.derived(terms.multiply(a.real, b.real), terms.or(a.bad, b.bad), fault, signedZero);
  }

  private divide(a: Value, b: Value, fresh: Fresh): Value {
    const { terms } = this;
    const byZero = this.isZero(b);
    const fault = (): Fault => {
      const undefinedForm = terms.or(terms.and(a.bad, b.bad), terms.and(this.isZero(a), byZero));
      const zeroSign = b.signedZero ? fresh("sign of zero", "condition") : terms.zero;
      return {
        nan: terms.or(this.isNaN(a), this.isNaN(b), undefinedForm),
        negative: this.differ(
          this.isNegative(a),
          terms.select(byZero, zeroSign, this.isNegative(b)),
        ),
      };
    };
    const real = terms.select(b.bad, terms.zero, terms.divide(a.real, b.real));
    const signedZero = this.mayBeNegative(a) || this.mayBeNegative(b);
    return this.derived(real, terms.or(a.bad, this.isNaN(b), byZero), fault, signedZero);
  }

  private power(base: Value, exponent: Value, fresh: Fresh): Value {
    const { terms } = this;
    const size = wholeExponent(magnitude(exponent.real.range));
    if (size && exponent.real.op === "constant" && exponent.bad === terms.zero) {
      const isOdd = size % 2 === 1;
      const fault = (): Fault => (isOdd ? base.fault() : { ...base.fault(), negative: terms.zero });
      const real = terms.power(base.real, terms.number(size));
      const raised = this.derived(real, base.bad, fault, isOdd && base.signedZero);
      return exponent.real.range.low.sign > 0
        ? raised
        : this.divide(this.finite(terms.one), raised, fresh);
    }
    const isFraction = terms.less(terms.apply("floor", exponent.real), exponent.real);
    const bad = terms.or(
      terms.and(terms.less(base.real, terms.zero), isFraction),
      terms.and(terms.isZero(base.real), terms.less(exponent.real, terms.zero)),
    );
    const trouble = terms.or(base.bad, exponent.bad);
    const plain = this.faultyWhere(bad, terms.power(base.real, exponent.real), fresh);
    const result = this.select(trouble, this.arbitraryWhere(trouble, plain.real, fresh), plain);
    return { ...result, signedZero: this.mayBeNegative(base) };
  }

  /** `exp` and `tanh` bring an infinity back. */
  private saturating(name: "exp" | "tanh", a: Value): Value {
    const { terms } = this;
    const real = terms.apply(name, a.real);
    if (a.bad === terms.zero) return this.finite(real, name === "tanh" && a.signedZero);
    const { nan, negative } = a.fault();
    const limit = name === "exp" ? terms.zero : terms.select(negative, terms.number(-1), terms.one);
    const bad = terms.and(a.bad, name === "exp" ? terms.or(nan, terms.not(negative)) : nan);
    return this.derived(
      terms.select(a.bad, limit, real),
      bad,
      () => ({ nan, negative: terms.zero }),
      true,
    );
  }

  /** `log` and `sqrt` are not defined everywhere. */
  private partial(name: "log" | "sqrt", a: Value): Value {
    const { terms } = this;
    const outside = terms[name === "log" ? "atMost" : "less"](a.real, terms.zero);
    const fault = (): Fault => ({
      nan: terms.or(this.isNaN(a), this.isNegative(a)),
      negative: terms.not(a.bad),
    });
    return this.derived(terms.apply(name, a.real), terms.or(a.bad, outside), fault, a.signedZero);
  }

  private extreme(real: Term, a: Value, b: Value, prefersSecond: () => Term): Value {
    const { terms } = this;
    const plain = this.finite(real, a.signedZero || b.signedZero);
    const trouble = terms.or(a.bad, b.bad);
    if (trouble === terms.zero) return plain;
    return this.select(trouble, this.select(terms.or(prefersSecond(), this.isNaN(b)), b, a), plain);
  }

  private less(a: Value, b: Value): Term {
    return this.compare("less", a, b);
  }

  /** Beside an infinity, every finite number is as good as 0. */
  private compare(name: "less" | "atMost" | "equal", a: Value, b: Value): Term {
    const { terms } = this;
    const plain = terms[name](a.real, b.real);
    const trouble = terms.or(a.bad, b.bad);
    if (trouble === terms.zero) return plain;
    const coarse = ({ bad, fault }: Value): Term =>
      terms.multiply(bad, terms.select(fault().negative, terms.number(-1), terms.one));
    const isOrdered = terms.not(terms.or(this.isNaN(a), this.isNaN(b)));
    return terms.select(trouble, terms.and(isOrdered, terms[name](coarse(a), coarse(b))), plain);
  }
}
