/**
 * Exact rational numbers, and the two infinities as ±1/0.
 *
 * Most fractions are small, and keep their numerator and denominator in doubles. A large one keeps
 * them as `bigint`s and has NaN in the double fields, which makes the fast paths fall through.
 * Large fractions are reduced only on request, because the GCD costs far more than the arithmetic.
 */

type Fraction = readonly [numerator: bigint, denominator: bigint];

const SAFE = BigInt(Number.MAX_SAFE_INTEGER);
/** Callers round or give up on a fraction whose numerator or denominator exceeds this. */
const MAX_EXACT = 1n << 256n;

export class Rational {
  static readonly ZERO = new Rational(0, 0, 1);
  static readonly ONE = new Rational(1, 1, 1);
  static readonly INFINITY = new Rational(Infinity, 1, 0);
  static readonly MINUS_INFINITY = new Rational(-Infinity, -1, 0);

  private constructor(
    /** The nearest double. For a large fraction it may be off by a few ulps. */
    readonly value: number,
    private readonly numerator: number,
    private readonly denominator: number,
    private readonly large?: Fraction,
  ) {}

  /** Reads a double as the decimal that it prints as, so 0.1 is exactly one tenth. */
  static of(value: number): Rational {
    if (Number.isSafeInteger(value)) return Rational.small(value, 1);
    if (!Number.isFinite(value)) return value > 0 ? Rational.INFINITY : Rational.MINUS_INFINITY;
    const [digits = "", exponent = "0"] = String(value).split("e");
    const [whole = "", decimals = ""] = digits.split(".");
    const shift = Number(exponent) - decimals.length;
    if (shift < 0 && shift >= -15 && digits.length <= 16) {
      return Rational.small(Number(whole + decimals), Number(`1e${-shift}`));
    }
    const [numerator, scale] = [BigInt(whole + decimals), 10n ** BigInt(Math.abs(shift))];
    return (
      shift < 0 ? Rational.ratio(numerator, scale) : Rational.ratio(numerator * scale, 1n)
    ).reduced();
  }

  /** The exact binary value of a double. */
  static exactly(value: number): Rational {
    if (Number.isSafeInteger(value) || !Number.isFinite(value)) return Rational.of(value);
    let doublings = 0;
    for (; !Number.isInteger(value); doublings += 4) value *= 16;
    return Rational.ratio(BigInt(value), 1n << BigInt(doublings));
  }

  /** The denominator must be positive. */
  static ratio(numerator: bigint, denominator: bigint): Rational {
    if (numerator % denominator === 0n) [numerator, denominator] = [numerator / denominator, 1n];
    if (denominator <= SAFE && numerator <= SAFE && -numerator <= SAFE) {
      return Rational.small(Number(numerator), Number(denominator));
    }
    return new Rational(quotient(numerator, denominator), NaN, NaN, [numerator, denominator]);
  }

  private static small(numerator: number, denominator: number): Rational {
    if (numerator === 0) return Rational.ZERO;
    const divisor = denominator === 1 ? 1 : gcd(Math.abs(numerator), denominator);
    return new Rational(numerator / denominator, numerator / divisor, denominator / divisor);
  }

  get fraction(): Fraction {
    return this.large ?? [BigInt(this.numerator), BigInt(this.denominator)];
  }

  get sign(): number {
    return this.large ? (this.large[0] < 0n ? -1 : 1) : Math.sign(this.numerator);
  }

  get isFinite(): boolean {
    return this.denominator !== 0;
  }

  get isWhole(): boolean {
    return this.large ? this.large[1] === 1n : this.denominator === 1;
  }

  get isOversized(): boolean {
    const { large } = this;
    return !!large && (large[1] > MAX_EXACT || large[0] > MAX_EXACT || -large[0] > MAX_EXACT);
  }

  /** A map key. Equal keys mean equal numbers, and the converse holds for reduced fractions. */
  get key(): string {
    return this.large ? this.large.join("/") : `${this.numerator}/${this.denominator}`;
  }

  reduced(): Rational {
    if (!this.large) return this;
    const divisor = bigGcd(...this.large);
    return Rational.ratio(this.large[0] / divisor, this.large[1] / divisor);
  }

  /** The operands must not be opposite infinities. */
  plus(other: Rational): Rational {
    if (other.numerator === 0 || !this.isFinite) return this;
    if (this.numerator === 0 || !other.isFinite) return other;
    const [left, right] = [this.numerator * other.denominator, other.numerator * this.denominator];
    const denominator = this.denominator * other.denominator;
    if (isSafe(Math.abs(left) + Math.abs(right)) && isSafe(denominator)) {
      return Rational.small(left + right, denominator);
    }
    const [[a, b], [c, d]] = [this.fraction, other.fraction];
    return b === d ? Rational.ratio(a + c, b) : Rational.ratio(a * d + c * b, b * d);
  }

  minus(other: Rational): Rational {
    return this.plus(other.negated());
  }

  /** Zero times infinity is zero, as interval arithmetic needs. */
  times(other: Rational): Rational {
    if (this.numerator === 0 || other.numerator === 0) return Rational.ZERO;
    if (!this.isFinite || !other.isFinite) return Rational.of(this.sign * other.sign * Infinity);
    const [numerator, denominator] = [
      this.numerator * other.numerator,
      this.denominator * other.denominator,
    ];
    if (isSafe(Math.abs(numerator)) && isSafe(denominator)) {
      return Rational.small(numerator, denominator);
    }
    const [[a, b], [c, d]] = [this.fraction, other.fraction];
    return Rational.ratio(a * c, b * d);
  }

  over(other: Rational): Rational {
    return this.times(other.inverse());
  }

  negated(): Rational {
    if (this.numerator === 0) return this;
    const large = this.large && ([-this.large[0], this.large[1]] as const);
    return new Rational(-this.value, -this.numerator, this.denominator, large);
  }

  /** The inverse of zero is infinity. */
  inverse(): Rational {
    const { sign, large } = this;
    if (sign === 0) return Rational.INFINITY;
    if (!large) return Rational.small(sign * this.denominator, sign * this.numerator);
    return Rational.ratio(BigInt(sign) * large[1], BigInt(sign) * large[0]);
  }

  floor(): Rational {
    if (this.isWhole || !this.isFinite) return this;
    const [numerator, denominator] = this.fraction;
    return Rational.ratio(numerator / denominator - (numerator < 0n ? 1n : 0n), 1n);
  }

  ceil(): Rational {
    return this.isWhole ? this : this.negated().floor().negated();
  }

  /** Negative if this is less than `other`, zero if they are equal, and otherwise positive. */
  compare(other: Rational): number {
    if (!this.large && !other.large) {
      if (this.value !== other.value) return this.value < other.value ? -1 : 1;
      if (this.numerator === other.numerator && this.denominator === other.denominator) return 0;
    } else if (Math.abs(this.value - other.value) > 1e-12 * Math.abs(this.value) + 1e-290) {
      return this.value < other.value ? -1 : 1;
    }
    const [[a, b], [c, d]] = [this.fraction, other.fraction];
    return Math.sign(Number(a * d - c * b));
  }

  /** Rounds to a double, upwards (1) or downwards (-1). */
  toDouble(direction: 1 | -1): number {
    if (this.denominator <= 1) return this.value;
    let double = this.value;
    while (direction * Rational.exactly(double).compare(this) < 0) {
      double = neighbour(double, direction);
    }
    return double;
  }
}

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

/** The greatest common divisor, where `b` is positive. */
export function bigGcd(a: bigint, b: bigint): bigint {
  for (let rest = a < 0n ? -a : a; rest > 0n;) [b, rest] = [rest, b % rest];
  return b;
}

function isSafe(magnitude: number): boolean {
  return magnitude <= Number.MAX_SAFE_INTEGER;
}

/** `numerator / denominator` as a finite double, even if either is too large for one. */
function quotient(numerator: bigint, denominator: bigint): number {
  const [roughNumerator, roughDenominator] = [Number(numerator), Number(denominator)];
  if (Number.isFinite(roughNumerator + roughDenominator)) return roughNumerator / roughDenominator;
  const shift = 4 * (denominator.toString(16).length - numerator.toString(16).length) + 72;
  const leading = Number((numerator << BigInt(shift)) / denominator);
  const value = leading * 2 ** -Math.floor(shift / 2) * 2 ** -Math.ceil(shift / 2);
  return Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE));
}

const bits = new DataView(new ArrayBuffer(8));

/** The next double above or below. */
export function neighbour(double: number, direction: 1 | -1): number {
  if (double === 0) return direction * Number.MIN_VALUE;
  bits.setFloat64(0, double);
  bits.setBigInt64(0, bits.getBigInt64(0) + BigInt(direction * Math.sign(double)));
  return bits.getFloat64(0);
}
