"""Powers, roots and factorials. Each checks the size of its result before computing it."""

import math

from ..limits import MAX_SCALAR_BITS, NoMathValue
from .exponential import positive_root, scalar_exp, scalar_log
from .scalar import SCALAR_HALF, SCALAR_ONE, SCALAR_ZERO, MathScalar, bits_of, exact_fraction

MAX_FACTORIAL = 3000

# An inexact base grows by 320 bits with each multiplication, so higher powers use `scalar_exp`.
MAX_INEXACT_EXPONENT = 16

# 3 * 3 * 5 * 7 * 11. If an exponent times this is an integer, the exponent's denominator is odd.
ODD_DENOMINATORS = exact_fraction(3465)


def scalar_power(base: MathScalar, exponent: MathScalar) -> MathScalar:
    """The principal value, except that an odd root of a negative number is the real one."""
    if base.is_zero():
        if exponent.sign() <= 0:
            raise NoMathValue
        return SCALAR_ZERO
    whole = exponent.as_integer()
    if whole is not None and (base.exact or abs(whole) <= MAX_INEXACT_EXPONENT):
        return whole_power(base, whole)
    negative = base.is_real() and base.sign() < 0
    numerator = (exponent * ODD_DENOMINATORS).as_integer() if negative else None
    if numerator is None:
        return scalar_exp(exponent * scalar_log(base))
    size = scalar_power(-base, exponent)
    return size if numerator % 2 == 0 else -size


def whole_power(base: MathScalar, exponent: int) -> MathScalar:
    if exponent < 0:
        return whole_power(base, -exponent).inverse()
    if exponent > MAX_SCALAR_BITS and is_fourth_root_of_one(base):
        exponent %= 4
    least_bits = max(bits_of(base.numerator_size() | base.denominator) - 4, 1)
    if exponent * least_bits > MAX_SCALAR_BITS:
        raise NoMathValue
    result = SCALAR_ONE
    for bit in f"{exponent:b}":
        result *= result
        if bit == "1":
            result *= base
    return result


def is_fourth_root_of_one(base: MathScalar) -> bool:
    return whole_power(base, 4).equals(SCALAR_ONE)


def scalar_square_root(a: MathScalar) -> MathScalar:
    return positive_root(a) if a.is_real() and a.sign() > 0 else scalar_power(a, SCALAR_HALF)


def scalar_magnitude(a: MathScalar) -> MathScalar:
    if a.is_real():
        return -a if a.sign() < 0 else a
    return scalar_square_root(a * a.conjugate())


def scalar_factorial(n: MathScalar) -> MathScalar:
    return exact_fraction(math.factorial(factorial_argument(n)))


def scalar_double_factorial(n: MathScalar) -> MathScalar:
    """Computes `n (n - 2) (n - 4) …`."""
    return exact_fraction(math.prod(range(factorial_argument(n), 0, -2)))


def scalar_binomial(n: MathScalar, k: MathScalar) -> MathScalar:
    count = factorial_argument(k)
    if not n.is_real() or bits_of(n.numerator_size() | n.denominator) * count > MAX_SCALAR_BITS:
        raise NoMathValue
    lowest = (n - exact_fraction(count - 1)).real
    falling = math.prod(range(lowest, n.real + 1, n.denominator))
    return MathScalar(falling, 0, n.denominator**count * math.factorial(count), n.exact)


def factorial_argument(a: MathScalar) -> int:
    whole = a.as_integer()
    if whole is None or not 0 <= whole <= MAX_FACTORIAL:
        raise NoMathValue
    return whole
