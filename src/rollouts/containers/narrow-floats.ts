/**
 * Converts a 32-bit or 16-bit float to the shortest decimal that rounds to it, as NumPy prints it.
 * Widened bit for bit, a stored 0.1 would be 0.10000000149.
 */

interface Precision {
  /** Every decimal of this many digits survives a round trip through the float. */
  readonly safeDigits: number;
  /** This many digits tell any two floats apart. */
  readonly maxDigits: number;
  readonly round: (value: number) => number;
}

const FLOAT32: Precision = { safeDigits: 6, maxDigits: 9, round: Math.fround };
const FLOAT16: Precision = {
  safeDigits: 3,
  maxDigits: 5,
  round(value) {
    const spacing = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), -14) - 10);
    return Math.round(value / spacing) * spacing;
  },
};

/** The powers of ten that a 64-bit float holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/**
 * Rounds to significant digits, by scaling, which is many times faster than printing. `exponent` is
 * that of the first digit.
 */
function toDigits(value: number, exponent: number, digits: number): number {
  const scale = POWERS[digits - 1 - exponent];
  return scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
}

function shortest(value: number, { safeDigits, maxDigits, round }: Precision): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  // A value such as 1/4096 is exact, and so is a whole number that is not a round one.
  if (toDigits(value, exponent, maxDigits) === value) return value;
  for (
    let digits = safeDigits;
    digits <= (Number.isInteger(value) ? safeDigits : maxDigits);
    digits++
  ) {
    const decimal = toDigits(value, exponent, digits);
    if (round(decimal) === value) return decimal;
  }
  return value;
}

export const fromFloat32 = (value: number): number => shortest(value, FLOAT32);
export const fromFloat16 = (value: number): number => shortest(value, FLOAT16);
