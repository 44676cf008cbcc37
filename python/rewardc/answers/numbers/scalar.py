"""Complex rational numbers of big integers.

Arithmetic on exact values is exact. The result of a root or a transcendental function is inexact,
and is trusted to 200 bits (60 digits): a difference that cancels more bits than that is zero. The
test is relative, so tiny values stay distinct.
"""

from __future__ import annotations

import math

from ..limits import MAX_SCALAR_BITS, NoMathValue

TRUSTED_BITS = 200


def flush_to_zero(part: int, size: int) -> int:
    """Gives zero for a part that is within the rounding error of a number of this size."""
    return 0 if abs(part) < size >> TRUSTED_BITS else part


def bits_of(integer: int) -> int:
    """The number of bits in the magnitude, rounded up to a positive multiple of four."""
    return (integer.bit_length() + 3) // 4 * 4 or 4


def shift_bits(integer: int, bits: int) -> int:
    """`integer * 2^bits`, where `bits` may be negative."""
    return integer >> -bits if bits < 0 else integer << bits


class MathScalar:
    """`(real + imaginary * i) / denominator`, with a positive denominator.

    The fraction is not reduced, since a gcd would cost more than it saves.
    """

    __slots__ = ("denominator", "exact", "imaginary", "real")

    def __init__(self, real: int, imaginary: int, denominator: int, exact: bool) -> None:
        size = abs(real) + abs(imaginary)
        if denominator <= 0 or (size | denominator).bit_length() > MAX_SCALAR_BITS:
            raise NoMathValue
        self.real = real if exact else flush_to_zero(real, size)
        self.imaginary = imaginary if exact else flush_to_zero(imaginary, size)
        self.denominator = denominator
        self.exact = exact

    def numerator_size(self) -> int:
        """The magnitude of the numerator, to within a factor of √2."""
        return abs(self.real) + abs(self.imaginary)

    def arithmetic_cost(self) -> int:
        """The cost of arithmetic on this value, in operations of a budget."""
        size = self.numerator_size() + self.denominator
        if size.bit_length() <= 64:
            return 1
        words = bits_of(size) >> 6
        return words + (words * words >> 8)

    def __add__(self, other: MathScalar) -> MathScalar:
        real = self.real * other.denominator + other.real * self.denominator
        imaginary = self.imaginary * other.denominator + other.imaginary * self.denominator
        denominator = self.denominator * other.denominator
        if self.exact and other.exact:
            return MathScalar(real, imaginary, denominator, True)
        size = self.numerator_size() * other.denominator
        return MathScalar(
            flush_to_zero(real, size), flush_to_zero(imaginary, size), denominator, False
        )

    def __neg__(self) -> MathScalar:
        return MathScalar(-self.real, -self.imaginary, self.denominator, self.exact)

    def conjugate(self) -> MathScalar:
        return MathScalar(self.real, -self.imaginary, self.denominator, self.exact)

    def __sub__(self, other: MathScalar) -> MathScalar:
        return self + -other

    def __mul__(self, other: MathScalar) -> MathScalar:
        real = self.real * other.real - self.imaginary * other.imaginary
        imaginary = self.real * other.imaginary + self.imaginary * other.real
        return MathScalar(
            real, imaginary, self.denominator * other.denominator, self.exact and other.exact
        )

    def inverse(self) -> MathScalar:
        """The reciprocal. Gives up on zero."""
        real, imaginary, denominator = self.real, self.imaginary, self.denominator
        if self.is_real():
            return MathScalar(-denominator if real < 0 else denominator, 0, abs(real), self.exact)
        norm = real * real + imaginary * imaginary
        return MathScalar(real * denominator, -imaginary * denominator, norm, self.exact)

    def __truediv__(self, other: MathScalar) -> MathScalar:
        return self * other.inverse()

    def is_real(self) -> bool:
        return self.imaginary == 0

    def is_zero(self) -> bool:
        return self.real == 0 and self.imaginary == 0

    def equals(self, other: MathScalar) -> bool:
        return (self - other).is_zero()

    def sign(self) -> int:
        """-1, 0 or 1. Gives up on a value that is not real."""
        if not self.is_real():
            raise NoMathValue
        return (self.real > 0) - (self.real < 0)

    def as_integer(self) -> int | None:
        """The integer that this value equals, if any."""
        nearest = (2 * self.real + self.denominator) // (2 * self.denominator)
        return nearest if self.equals(exact_fraction(nearest)) else None

    def floor(self) -> MathScalar:
        unsure = not self.exact and abs(self.real) >> TRUSTED_BITS // 2 > self.denominator
        if unsure or not self.is_real():
            raise NoMathValue
        whole = self.as_integer()
        return exact_fraction(self.real // self.denominator if whole is None else whole)

    def to_double(self) -> float:
        """The double nearest to the real part.

        A sticky bit records any remainder, so that ties round correctly.
        """
        bits = 72 + bits_of(self.denominator) - bits_of(self.real)
        mantissa, remainder = divmod(
            abs(self.real) << max(bits, 0), self.denominator << max(-bits, 0)
        )
        try:
            magnitude = math.ldexp(mantissa | (remainder != 0), -bits)
        except OverflowError:
            magnitude = math.inf
        return -magnitude if self.real < 0 else magnitude


def exact_fraction(numerator: int, denominator: int = 1) -> MathScalar:
    return MathScalar(numerator, 0, denominator, True)


SCALAR_ZERO = exact_fraction(0)
SCALAR_ONE = exact_fraction(1)
SCALAR_HALF = exact_fraction(1, 2)
SCALAR_I = MathScalar(0, 1, 1, True)
