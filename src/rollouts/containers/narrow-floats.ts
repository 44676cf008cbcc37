/**
 * A 32-bit or 16-bit float as the decimal that it stands for, as NumPy prints it. Widened bit for
 * bit, a stored 0.1 would be 0.10000000149.
 */

interface Precision {
  /** Every decimal of this many digits survives the float. */
  readonly safeDigits: number;
  /** This many tell any two floats apart. */
  readonly mostDigits: number;
  readonly round: (value: number) => number;
}

const FLOAT32: Precision = { safeDigits: 6, mostDigits: 9, round: Math.fround };
const FLOAT16: Precision = {
  safeDigits: 3,
  mostDigits: 5,
  round(value) {
    const spacing = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), -14) - 10);
    return Math.round(value / spacing) * spacing;
  },
};

/** The powers of ten that a 64-bit float holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** `exponent` is that of the first digit. Scaling is many times faster than printing. */
function toDigits(value: number, exponent: number, digits: number): number {
  const scale = POWERS[digits - 1 - exponent];
  return scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
}

function shortest(value: number, { safeDigits, mostDigits, round }: Precision): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  // A value such as 1/4096 is exact, and so is a whole number that is not a round one.
  if (toDigits(value, exponent, mostDigits) === value) return value;
  for (
    let digits = safeDigits;
    digits <= (Number.isInteger(value) ? safeDigits : mostDigits);
    digits++
  ) {
    const decimal = toDigits(value, exponent, digits);
    if (round(decimal) === value) return decimal;
  }
  return value;
}

export const fromFloat32 = (value: number): number => shortest(value, FLOAT32);
export const fromFloat16 = (value: number): number => shortest(value, FLOAT16);
