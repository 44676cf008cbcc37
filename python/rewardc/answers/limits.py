"""The bounds on work. They count characters, bits and operations, never time."""

from __future__ import annotations

# A longer answer is compared as text and not parsed.
MAX_ANSWER_LENGTH = 2000

# How deeply brackets, powers and functions may nest.
MAX_ANSWER_DEPTH = 40

# The size of a numerator or denominator: 3000! and 2025^2025 fit.
MAX_SCALAR_BITS = 40_000

# One operation is about one multiplication of small fractions.
MAX_BUDGET_OPERATIONS = 30_000


class NoMathValue(Exception):
    """Raised for text that has no value, or whose value is past a bound."""


class MathBudget:
    __slots__ = ("depth", "left", "midpoints", "spare")

    def __init__(self) -> None:
        self.left = MAX_BUDGET_OPERATIONS
        # How many items are being read, one inside another.
        self.depth = 0
        # Pays for the extra points of expressions, so that they never starve the comparison.
        self.spare: MathBudget | None = None
        # More extra points, chosen from the numbers in the answers. Each is held doubled.
        self.midpoints: list[int] = []

    def spend(self, operations: int) -> None:
        """Once a budget is spent, every later call gives up too."""
        self.left -= operations
        if self.left < 0:
            raise NoMathValue
