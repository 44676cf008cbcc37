/**
 * Exact fractions, and the two infinities as ±1/0. Most are small enough to compute with doubles.
 * The others hold NaN in those fields, so that a sum or product falls through to `bigint`. Those
 * are put in lowest terms only on request, because that costs many times more than the arithmetic.
 */

type Fraction = readonly [top: bigint, bottom: bigint];

const SAFE = BigInt(Number.MAX_SAFE_INTEGER);
/** Beyond this many bits, exactness is not worth its time. */
const UNWIELDY = 1n << 256n;

export class Rational {
  static readonly ZERO = new Rational(0, 0, 1);
  static readonly ONE = new Rational(1, 1, 1);
  static readonly INFINITY = new Rational(Infinity, 1, 0);
  static readonly MINUS_INFINITY = new Rational(-Infinity, -1, 0);

  private constructor(
    /** The nearest double, or for a large fraction one that is within a few of it. */
    readonly value: number,
    private readonly top: number,
    private readonly bottom: number,
    private readonly large?: Fraction,
  ) {}

  /** The decimal that a double is written as, so that 0.1 is a tenth. */
  static of(value: number): Rational {
    if (Number.isSafeInteger(value)) return Rational.small(value, 1);
    if (!Number.isFinite(value)) return value > 0 ? Rational.INFINITY : Rational.MINUS_INFINITY;
    const [digits = "", exponent = "0"] = String(value).split("e");
    const [whole = "", decimals = ""] = digits.split(".");
    const shift = Number(exponent) - decimals.length;
    if (shift < 0 && shift >= -15 && digits.length <= 16) {
      return Rational.small(Number(whole + decimals), Number(`1e${-shift}`));
    }
    const [top, scale] = [BigInt(whole + decimals), 10n ** BigInt(Math.abs(shift))];
    return (shift < 0 ? Rational.ratio(top, scale) : Rational.ratio(top * scale, 1n)).reduced();
  }

  /** What a double is in binary. */
  static exactly(value: number): Rational {
    if (Number.isSafeInteger(value) || !Number.isFinite(value)) return Rational.of(value);
    let doublings = 0;
    for (; !Number.isInteger(value); doublings += 4) value *= 16;
    return Rational.ratio(BigInt(value), 1n << BigInt(doublings));
  }

  /** The bottom must be positive. */
  static ratio(top: bigint, bottom: bigint): Rational {
    if (top % bottom === 0n) [top, bottom] = [top / bottom, 1n];
    if (bottom <= SAFE && top <= SAFE && -top <= SAFE) {
      return Rational.small(Number(top), Number(bottom));
    }
    return new Rational(quotient(top, bottom), NaN, NaN, [top, bottom]);
  }

  private static small(top: number, bottom: number): Rational {
    if (top === 0) return Rational.ZERO;
    const divisor = bottom === 1 ? 1 : commonDivisor(Math.abs(top), bottom);
    return new Rational(top / bottom, top / divisor, bottom / divisor);
  }

  get fraction(): Fraction {
    return this.large ?? [BigInt(this.top), BigInt(this.bottom)];
  }

  get sign(): number {
    return this.large ? (this.large[0] < 0n ? -1 : 1) : Math.sign(this.top);
  }

  get isFinite(): boolean {
    return this.bottom !== 0;
  }

  get isWhole(): boolean {
    return this.large ? this.large[1] === 1n : this.bottom === 1;
  }

  get isUnwieldy(): boolean {
    const { large } = this;
    return !!large && (large[1] > UNWIELDY || large[0] > UNWIELDY || -large[0] > UNWIELDY);
  }

  /** Equal for equal numbers only, and for all of them that are `reduced`. */
  get key(): string {
    return this.large ? this.large.join("/") : `${this.top}/${this.bottom}`;
  }

  reduced(): Rational {
    if (!this.large) return this;
    const divisor = largeDivisor(...this.large);
    return Rational.ratio(this.large[0] / divisor, this.large[1] / divisor);
  }

  /** Opposite infinities must not meet. */
  plus(other: Rational): Rational {
    if (other.top === 0 || !this.isFinite) return this;
    if (this.top === 0 || !other.isFinite) return other;
    const [left, right] = [this.top * other.bottom, other.top * this.bottom];
    const bottom = this.bottom * other.bottom;
    if (isSafe(Math.abs(left) + Math.abs(right)) && isSafe(bottom)) {
      return Rational.small(left + right, bottom);
    }
    const [[a, b], [c, d]] = [this.fraction, other.fraction];
    return b === d ? Rational.ratio(a + c, b) : Rational.ratio(a * d + c * b, b * d);
  }

  minus(other: Rational): Rational {
    return this.plus(other.negated());
  }

  /** Zero times infinity is zero, as the ends of ranges need. */
  times(other: Rational): Rational {
    if (this.top === 0 || other.top === 0) return Rational.ZERO;
    if (!this.isFinite || !other.isFinite) return Rational.of(this.sign * other.sign * Infinity);
    const [top, bottom] = [this.top * other.top, this.bottom * other.bottom];
    if (isSafe(Math.abs(top)) && isSafe(bottom)) return Rational.small(top, bottom);
    const [[a, b], [c, d]] = [this.fraction, other.fraction];
    return Rational.ratio(a * c, b * d);
  }

  over(other: Rational): Rational {
    return this.times(other.inverse());
  }

  negated(): Rational {
    if (this.top === 0) return this;
    const large = this.large && ([-this.large[0], this.large[1]] as const);
    return new Rational(-this.value, -this.top, this.bottom, large);
  }

  /** That of zero is infinity. */
  inverse(): Rational {
    const { sign, large } = this;
    if (sign === 0) return Rational.INFINITY;
    if (!large) return Rational.small(sign * this.bottom, sign * this.top);
    return Rational.ratio(BigInt(sign) * large[1], BigInt(sign) * large[0]);
  }

  floor(): Rational {
    if (this.isWhole || !this.isFinite) return this;
    const [top, bottom] = this.fraction;
    return Rational.ratio(top / bottom - (top < 0n ? 1n : 0n), 1n);
  }

  ceil(): Rational {
    return this.isWhole ? this : this.negated().floor().negated();
  }

  /** Negative, zero or positive, as this is below, at or above the other. */
  compare(other: Rational): number {
    if (!this.large && !other.large) {
      if (this.value !== other.value) return this.value < other.value ? -1 : 1;
      if (this.top === other.top && this.bottom === other.bottom) return 0;
    } else if (Math.abs(this.value - other.value) > 1e-12 * Math.abs(this.value) + 1e-290) {
      return this.value < other.value ? -1 : 1;
    }
    const [[a, b], [c, d]] = [this.fraction, other.fraction];
    return Math.sign(Number(a * d - c * b));
  }

  /** The nearest double that is not below this (1), or not above it (-1). */
  toDouble(direction: 1 | -1): number {
    if (this.bottom <= 1) return this.value;
    let double = this.value;
    while (direction * Rational.exactly(double).compare(this) < 0) {
      double = neighbour(double, direction);
    }
    return double;
  }
}

function commonDivisor(a: number, b: number): number {
  return b === 0 ? a : commonDivisor(b, a % b);
}

/** The greatest common divisor, where `b` is positive. */
export function largeDivisor(a: bigint, b: bigint): bigint {
  for (let rest = a < 0n ? -a : a; rest > 0n;) [b, rest] = [rest, b % rest];
  return b;
}

function isSafe(magnitude: number): boolean {
  return magnitude <= Number.MAX_SAFE_INTEGER;
}

/** `top / bottom` as a finite double, where either may be too large for one. */
function quotient(top: bigint, bottom: bigint): number {
  const [plainTop, plainBottom] = [Number(top), Number(bottom)];
  if (Number.isFinite(plainTop + plainBottom)) return plainTop / plainBottom;
  const shift = 4 * (bottom.toString(16).length - top.toString(16).length) + 72;
  const leading = Number((top << BigInt(shift)) / bottom);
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
