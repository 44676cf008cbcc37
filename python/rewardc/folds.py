"""What the reductions mean. Each gives one result for each run, from its kept elements."""

from __future__ import annotations

import math

from .arrays import FOLD_STARTS, Array, Arrays, Fold, Runs


class Elements:
    def __init__(self, arrays: Arrays, values: Array, kept: Array, runs: Runs) -> None:
        self.arrays = arrays
        self.xp = arrays.xp
        self.values = values
        self.kept = kept
        self.runs = runs

    def fold(self, kind: Fold, values: Array | None = None) -> Array:
        values = self.values if values is None else values
        return self.arrays.fold(
            kind, self.xp.where(self.kept, values, FOLD_STARTS[kind]), self.runs
        )

    def count(self) -> Array:
        return self.arrays.fold("sum", self.arrays.numbers(self.kept), self.runs)

    def or_zero(self, results: Array) -> Array:
        return self.xp.where(self.count() > 0, results, 0)

    def at(self, places: Array, values: Array) -> Array:
        """A place beyond either end gives 0."""
        ended = self.xp.concatenate([values, self.arrays.full(1, 0)])
        return ended[self.arrays.indexes(self.xp.clip(places, -1, len(values)))]

    def sorted_by(self, keys: Array) -> Array:
        """The order that sorts each run."""
        order = self.arrays.sort_order(keys)
        return order[self.arrays.sort_order(self.runs.owners[order])]

    def split(self, keys: Array) -> tuple[Elements, Array]:
        """Sorts equal keys of a run into runs of their own, and says where each element went."""
        arrays, xp = self.arrays, self.xp
        order = self.sorted_by(keys)
        keys, owners = keys[order], self.runs.owners
        is_same = (keys[1:] == keys[:-1]) | (xp.isnan(keys[1:]) & xp.isnan(keys[:-1]))
        parts = arrays.offsets(~is_same | (owners[1:] != owners[:-1]))[: len(keys)]
        runs = Runs(parts, xp.searchsorted(parts, arrays.arange(len(keys) + 1)))
        return Elements(arrays, self.values[order], self.kept[order], runs), arrays.sort_order(
            order
        )


def sum_each(elements: Elements) -> Array:
    return elements.fold("sum")


def min_each(elements: Elements) -> Array:
    return elements.or_zero(elements.fold("min"))


def max_each(elements: Elements) -> Array:
    return elements.or_zero(elements.fold("max"))


def all_each(elements: Elements) -> Array:
    return elements.xp.clip(elements.fold("min"), 0, 1)


def mean_each(elements: Elements) -> Array:
    """That of equal values is exactly that value, so that their advantage is exactly 0."""
    low, high = min_each(elements), max_each(elements)
    return elements.xp.where(low == high, low, elements.fold("sum") / elements.count())


def std_each(elements: Elements) -> Array:
    xp = elements.xp
    gaps = elements.values - mean_each(elements)[elements.runs.owners]
    variance = elements.fold("sum", gaps * gaps) / xp.clip(elements.count() - 1, 1, None)
    return xp.where(min_each(elements) == max_each(elements), 0, xp.sqrt(variance))


def median_each(elements: Elements) -> Array:
    xp = elements.xp
    values = xp.where(elements.kept, elements.values, math.inf)
    values = values[elements.sorted_by(values)]
    middle = elements.runs.bounds[:-1] + (elements.count() - 1) / 2
    low, high = elements.at(xp.floor(middle), values), elements.at(xp.ceil(middle), values)
    medians = elements.or_zero(xp.where(low == high, low, (low + high) / 2))
    return xp.where(xp.isnan(elements.fold("min")), math.nan, medians)


def first_each(elements: Elements) -> Array:
    places = elements.arrays.numbers(elements.arrays.arange(len(elements.values)))
    return elements.at(elements.fold("min", places), elements.values)


def last_each(elements: Elements) -> Array:
    places = elements.arrays.numbers(elements.arrays.arange(len(elements.values)))
    return elements.at(elements.fold("max", places), elements.values)


def rank_all(elements: Elements) -> Array:
    """For each element: how many kept ones are lower, plus half of the others that are equal."""
    arrays, xp, (owners, bounds) = elements.arrays, elements.xp, elements.runs
    ties, moved = elements.split(elements.values)
    before = arrays.numbers(arrays.offsets(ties.kept))
    tie = ties.runs.owners[moved]
    lower = before[ties.runs.bounds[tie]] - before[bounds[owners]]
    ranks = lower + (ties.count()[tie] - arrays.numbers(elements.kept)) / 2
    ranks = xp.where(xp.isnan(elements.values), 0, ranks)
    return xp.where(xp.isnan(elements.fold("min"))[owners], math.nan, ranks)
