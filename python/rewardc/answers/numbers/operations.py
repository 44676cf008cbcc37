"""Every operation that an expression can name, with its cost in operations of a budget."""

from collections.abc import Callable
from typing import NamedTuple

from .exponential import SCALAR_PI, scalar_exp, scalar_log
from .powers import (
    scalar_binomial,
    scalar_double_factorial,
    scalar_factorial,
    scalar_magnitude,
    scalar_power,
    scalar_square_root,
)
from .scalar import SCALAR_HALF, SCALAR_I, SCALAR_ONE, MathScalar, exact_fraction


class MathOperation(NamedTuple):
    cost: Callable[..., int]
    apply: Callable[..., MathScalar]


def cheap_operation(apply: Callable[..., MathScalar]) -> MathOperation:
    return MathOperation(lambda *_: 1, apply)


def costly_operation(apply: Callable[..., MathScalar]) -> MathOperation:
    return MathOperation(lambda *_: 200, apply)


def scalar_sinh(a: MathScalar) -> MathScalar:
    grown = scalar_exp(a)
    return SCALAR_HALF * (grown - grown.inverse())


def scalar_cosh(a: MathScalar) -> MathScalar:
    grown = scalar_exp(a)
    return SCALAR_HALF * (grown + grown.inverse())


def scalar_sin(a: MathScalar) -> MathScalar:
    return scalar_sinh(SCALAR_I * a) / SCALAR_I


def scalar_cos(a: MathScalar) -> MathScalar:
    return scalar_cosh(SCALAR_I * a)


def scalar_arcsin(a: MathScalar) -> MathScalar:
    cosine = scalar_square_root(SCALAR_ONE - a * a)
    return scalar_log(cosine + SCALAR_I * a) / SCALAR_I


def scalar_arctan(a: MathScalar) -> MathScalar:
    rotated = SCALAR_I * a
    ratio = (SCALAR_ONE + rotated) / (SCALAR_ONE - rotated)
    return SCALAR_HALF * scalar_log(ratio) / SCALAR_I


def unknown_function(a: MathScalar, seed: MathScalar) -> MathScalar:
    """A stand-in for an undefined function: `(a^3 + seed) / (a + seed^2 + 7)`."""
    return (a * (a * a) + seed) / (a + (seed * seed + exact_fraction(7)))


MATH_OPERATIONS = {
    "negate": cheap_operation(lambda a: -a),
    "invert": cheap_operation(lambda a: a.inverse()),
    "percent": cheap_operation(lambda a: a / exact_fraction(100)),
    "degrees": cheap_operation(lambda a: a * (SCALAR_PI / exact_fraction(180))),
    "floor": cheap_operation(lambda a: a.floor()),
    "ceil": cheap_operation(lambda a: -(-a).floor()),
    "abs": costly_operation(scalar_magnitude),
    "power": MathOperation(lambda a, b: 5 if a.exact and b.denominator == 1 else 200, scalar_power),
    "sqrt": MathOperation(lambda a: 10 if a.is_real() and a.real > 0 else 200, scalar_square_root),
    "cbrt": costly_operation(lambda a: scalar_power(a, exact_fraction(1, 3))),
    "factorial": costly_operation(scalar_factorial),
    "double_factorial": costly_operation(scalar_double_factorial),
    "binomial": costly_operation(scalar_binomial),
    "exp": costly_operation(scalar_exp),
    "ln": costly_operation(scalar_log),
    "log": costly_operation(lambda a: scalar_log(a) / scalar_log(exact_fraction(10))),
    "log_base": costly_operation(lambda a, base: scalar_log(a) / scalar_log(base)),
    "sin": costly_operation(scalar_sin),
    "cos": costly_operation(scalar_cos),
    "tan": costly_operation(lambda a: scalar_sin(a) / scalar_cos(a)),
    "cot": costly_operation(lambda a: scalar_cos(a) / scalar_sin(a)),
    "sec": costly_operation(lambda a: scalar_cos(a).inverse()),
    "csc": costly_operation(lambda a: scalar_sin(a).inverse()),
    "cis": costly_operation(lambda a: scalar_exp(SCALAR_I * a)),
    "sinh": costly_operation(scalar_sinh),
    "cosh": costly_operation(scalar_cosh),
    "tanh": costly_operation(lambda a: scalar_sinh(a) / scalar_cosh(a)),
    "arcsin": costly_operation(scalar_arcsin),
    "arccos": costly_operation(lambda a: SCALAR_PI * SCALAR_HALF - scalar_arcsin(a)),
    "arctan": costly_operation(scalar_arctan),
    "unknown": cheap_operation(unknown_function),
}
