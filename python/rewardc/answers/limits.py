"""The bounds on the grader's work. They count characters, bits and operations, never time."""

from __future__ import annotations

# A longer answer is compared as text and not parsed.
MAX_ANSWER_LENGTH = 2000

# How deeply brackets, powers and functions may nest.
MAX_ANSWER_DEPTH = 40

# The most bits in a numerator or denominator. 3000! and 2025^2025 fit.
MAX_SCALAR_BITS = 40_000

# The budget of one comparison. An operation is about one multiplication of small fractions.
MAX_BUDGET_OPERATIONS = 30_000


class NoMathValue(Exception):
    """Raised for text that has no value, or whose value is past a bound."""


class MathBudget:
    __slots__ = ("depth", "extra_point_budget", "left", "midpoints")

    def __init__(self) -> None:
        self.left = MAX_BUDGET_OPERATIONS
        # The current depth of recursion in reading an answer.
        self.depth = 0
        # A separate budget for the extra sample points, so that they cannot exhaust this one.
        self.extra_point_budget: MathBudget | None = None
        # Further sample points, chosen from the numbers in the answers. Each is stored times two,
        # so that it is an integer.
        self.midpoints: list[int] = []

    def spend(self, operations: int) -> None:
        """Charges a budget, and gives up if it is exhausted. Every later call then gives up too."""
        self.left -= operations
        if self.left < 0:
            raise NoMathValue
