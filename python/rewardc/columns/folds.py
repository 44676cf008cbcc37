"""Segmented reductions. Each gives one result per segment, from the elements that are kept."""

from __future__ import annotations

import math

from .arrays import FOLD_IDENTITIES, Array, ArrayBackend, Fold, Segments


class SegmentedColumn:
    """A column with its segments, and the mask `kept` of the elements that pass `where`."""

    def __init__(
        self, arrays: ArrayBackend, values: Array, kept: Array, segments: Segments
    ) -> None:
        self.arrays = arrays
        self.xp = arrays.xp
        self.values = values
        self.kept = kept
        self.segments = segments

    def fold(self, kind: Fold, values: Array | None = None) -> Array:
        values = self.values if values is None else values
        return self.arrays.fold(
            kind, self.xp.where(self.kept, values, FOLD_IDENTITIES[kind]), self.segments
        )

    def count(self) -> Array:
        return self.arrays.fold("sum", self.arrays.numbers(self.kept), self.segments)

    def or_zero(self, results: Array) -> Array:
        """Replaces the result of each segment that has no kept element with 0."""
        return self.xp.where(self.count() > 0, results, 0)

    def at(self, positions: Array, values: Array) -> Array:
        """Gathers `values` at the positions. A position out of bounds gives 0."""
        with_zero = self.xp.concatenate([values, self.arrays.full(1, 0)])
        return with_zero[self.arrays.indexes(self.xp.clip(positions, -1, len(values)))]

    def sorted_by(self, keys: Array) -> Array:
        """Returns the permutation that sorts each segment by the keys."""
        order = self.arrays.argsort(keys)
        return order[self.arrays.argsort(self.segments.segment_ids[order])]

    def split(self, keys: Array) -> tuple[SegmentedColumn, Array]:
        """Splits each segment by key. Also returns the new position of each element."""
        arrays, xp = self.arrays, self.xp
        order = self.sorted_by(keys)
        keys, segment_ids = keys[order], self.segments.segment_ids
        is_same = (keys[1:] == keys[:-1]) | (xp.isnan(keys[1:]) & xp.isnan(keys[:-1]))
        key_ids = arrays.offsets(~is_same | (segment_ids[1:] != segment_ids[:-1]))[: len(keys)]
        segments = Segments(key_ids, xp.searchsorted(key_ids, arrays.arange(len(keys) + 1)))
        return SegmentedColumn(
            arrays, self.values[order], self.kept[order], segments
        ), arrays.argsort(order)


def segment_sum(elements: SegmentedColumn) -> Array:
    return elements.fold("sum")


def segment_min(elements: SegmentedColumn) -> Array:
    return elements.or_zero(elements.fold("min"))


def segment_max(elements: SegmentedColumn) -> Array:
    return elements.or_zero(elements.fold("max"))


def segment_all(elements: SegmentedColumn) -> Array:
    return elements.xp.clip(elements.fold("min"), 0, 1)


def segment_mean(elements: SegmentedColumn) -> Array:
    """The mean of equal values is exactly that value, so that their advantage is exactly 0."""
    low, high = segment_min(elements), segment_max(elements)
    return elements.xp.where(low == high, low, elements.fold("sum") / elements.count())


def segment_std(elements: SegmentedColumn) -> Array:
    """The sample standard deviation, in two passes. It is exactly 0 for equal values."""
    xp = elements.xp
    deviations = elements.values - segment_mean(elements)[elements.segments.segment_ids]
    variance = elements.fold("sum", deviations * deviations) / xp.clip(
        elements.count() - 1, 1, None
    )
    return xp.where(segment_min(elements) == segment_max(elements), 0, xp.sqrt(variance))


def segment_median(elements: SegmentedColumn) -> Array:
    xp = elements.xp
    values = xp.where(elements.kept, elements.values, math.inf)
    values = values[elements.sorted_by(values)]
    middle = elements.segments.bounds[:-1] + (elements.count() - 1) / 2
    low, high = elements.at(xp.floor(middle), values), elements.at(xp.ceil(middle), values)
    medians = elements.or_zero(xp.where(low == high, low, (low + high) / 2))
    return xp.where(xp.isnan(elements.fold("min")), math.nan, medians)


def segment_first(elements: SegmentedColumn) -> Array:
    positions = elements.arrays.numbers(elements.arrays.arange(len(elements.values)))
    return elements.at(elements.fold("min", positions), elements.values)


def segment_last(elements: SegmentedColumn) -> Array:
    positions = elements.arrays.numbers(elements.arrays.arange(len(elements.values)))
    return elements.at(elements.fold("max", positions), elements.values)


def segment_ranks(elements: SegmentedColumn) -> Array:
    """
    Gives each element the number of kept elements below it, plus half of those that tie with it.
    """
    arrays, xp, (segment_ids, bounds) = elements.arrays, elements.xp, elements.segments
    ties, new_positions = elements.split(elements.values)
    before = arrays.numbers(arrays.offsets(ties.kept))
    tie = ties.segments.segment_ids[new_positions]
    lower = before[ties.segments.bounds[tie]] - before[bounds[segment_ids]]
    ranks = lower + (ties.count()[tie] - arrays.numbers(elements.kept)) / 2
    ranks = xp.where(xp.isnan(elements.values), 0, ranks)
    return xp.where(xp.isnan(elements.fold("min"))[segment_ids], math.nan, ranks)
