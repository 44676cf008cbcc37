"""The exponential, logarithm and square root, from which every other function is built.

They work in fixed point with 320 fraction bits and lose fewer than 100, so no verdict depends on
the machine's floating point. An argument whose effect would be lost in rounding is refused.
"""

import math

from ..javascript import divide_toward_zero, remainder_toward_zero
from ..limits import MAX_SCALAR_BITS, NoMathValue
from .scalar import SCALAR_ONE, SCALAR_ZERO, MathScalar, bits_of, shift_bits

# Real and imaginary parts, each multiplied by `FIXED_ONE`.
FixedPoint = tuple[int, int]

FIXED_BITS = 320
FIXED_ONE = 1 << FIXED_BITS

# Argument reduction halves `z` this many times, so that the series converges fast. The sum is then
# squared as often.
SERIES_HALVINGS = 12

# An initial guess keeps only this many fraction bits, because math libraries differ in the last
# ones.
LOG_GUESS_BITS = 36


def fixed_from_digits(decimal: str) -> int:
    places = len(decimal) - 2
    return (int(decimal.replace(".", "")) << FIXED_BITS) // 10**places


FIXED_PI = fixed_from_digits(
    "3.14159265358979323846264338327950288419716939937510"
    "58209749445923078164062862089986280348253421170679"
)

FIXED_LN2 = fixed_from_digits(
    "0.69314718055994530941723212145817656807550013436025"
    "52541206800094933936219696947156058633269964186875"
)

SCALAR_PI = MathScalar(FIXED_PI, 0, FIXED_ONE, False)


def scalar_exp(z: MathScalar) -> MathScalar:
    """Computes `e^z` as `2^k * e^(z - k ln 2)`, with the angle taken modulo 2π."""
    if z.is_zero():
        return SCALAR_ONE
    if is_tiny_scalar(z) or z.numerator_size() >> 64 > z.denominator:
        raise NoMathValue
    real, imaginary = to_fixed_point(z, 0)
    twos = divide_toward_zero(real, FIXED_LN2)
    if abs(twos) > MAX_SCALAR_BITS:
        raise NoMathValue
    angle = remainder_toward_zero(imaginary, 2 * FIXED_PI)
    return from_fixed_point(exp_series((real - twos * FIXED_LN2, angle)), twos)


def from_fixed_point(z: FixedPoint, twos: int) -> MathScalar:
    """The inexact value `z * 2^twos`."""
    x, y = z
    if twos < 0:
        return MathScalar(x, y, FIXED_ONE << -twos, False)
    return MathScalar(x << twos, y << twos, FIXED_ONE, False)


def scalar_log(z: MathScalar) -> MathScalar:
    """The principal logarithm. Two steps of Halley's method take a 36-bit guess past 320 bits."""
    offset = z - SCALAR_ONE
    if offset.is_zero():
        return SCALAR_ZERO
    if z.is_zero() or is_tiny_scalar(offset):
        raise NoMathValue
    twos = bits_of(z.numerator_size()) - bits_of(z.denominator)
    target = to_fixed_point(z, -twos)
    x, y = refine_log(refine_log(guess_log(target), target), target)
    return MathScalar(x + twos * FIXED_LN2, y, FIXED_ONE, False)


def positive_root(a: MathScalar) -> MathScalar:
    """The square root of a positive real.

    Three steps of Newton's method refine a double's root, and each doubles the correct bits.
    """
    twos = (bits_of(a.real) - bits_of(a.denominator)) // 2
    square, _ = to_fixed_point(a, -2 * twos)
    root = int(math.sqrt(square / FIXED_ONE) * FIXED_ONE)
    for _ in range(3):
        root = (root + (square << FIXED_BITS) // root) >> 1
    return from_fixed_point((root, 0), twos)


def is_tiny_scalar(z: MathScalar) -> bool:
    return z.numerator_size() < z.denominator >> 80


def to_fixed_point(z: MathScalar, twos: int) -> FixedPoint:
    """Converts `z * 2^twos` to fixed point."""

    def convert(part: int) -> int:
        return divide_toward_zero(shift_bits(part << FIXED_BITS, twos), z.denominator)

    return convert(z.real), convert(z.imaginary)


def guess_log(z: FixedPoint) -> FixedPoint:
    def rounded(part: float) -> int:
        return math.floor(part * 2**LOG_GUESS_BITS + 0.5) << (FIXED_BITS - LOG_GUESS_BITS)

    x, y = z[0] / FIXED_ONE, z[1] / FIXED_ONE
    return rounded(math.log(math.hypot(x, y))), rounded(math.atan2(y, x))


def refine_log(w: FixedPoint, z: FixedPoint) -> FixedPoint:
    """One step of Halley's method for `e^w = z`: `w + 2 (z - e^w) / (z + e^w)`."""
    x, y = exp_series(w)
    real, imaginary = fixed_quotient((z[0] - x, z[1] - y), (z[0] + x, z[1] + y))
    return w[0] + 2 * real, w[1] + 2 * imaginary


def exp_series(z: FixedPoint) -> FixedPoint:
    """Taylor's series for `e^z`, where `|z| < 8`: at most 30 terms."""
    small = z[0] >> SERIES_HALVINGS, z[1] >> SERIES_HALVINGS
    total = term = FIXED_ONE, 0
    index = 1
    while term != (0, 0):
        x, y = fixed_product(term, small)
        term = divide_toward_zero(x, index), divide_toward_zero(y, index)
        total = total[0] + term[0], total[1] + term[1]
        index += 1
    for _ in range(SERIES_HALVINGS):
        total = fixed_product(total, total)
    return total


def fixed_product(left: FixedPoint, right: FixedPoint) -> FixedPoint:
    (a, b), (c, d) = left, right
    return (a * c - b * d) >> FIXED_BITS, (a * d + b * c) >> FIXED_BITS


def fixed_quotient(top: FixedPoint, bottom: FixedPoint) -> FixedPoint:
    (a, b), (c, d) = top, bottom
    norm = (c * c + d * d) >> FIXED_BITS
    return divide_toward_zero(a * c + b * d, norm), divide_toward_zero(b * c - a * d, norm)
