"""Reads the episodes of one batch into the columns that a recipe needs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any, NoReturn

from .arrays import Array, Arrays
from .batches import Batch
from .errors import BadRecord, RewardError, refuse
from .field_reading import FieldReader, absence_reader, given_reader, graded_reader, input_reader
from .given import Givens
from .graded import Graded
from .grouping import Group
from .levels import BATCH, EPISODE, GROUP, STEP, TOKEN
from .recipes import needs_of
from .records import MAX_EPISODE_LENGTH, Fields, Lookup, Record
from .shapes import Shape, place_of
from .sources import Input, Primitive, Summary, TokenCount
from .values import Value, read_by

MAX_BATCH_ELEMENTS = 200_000_000


def refuse_record(index: int, fault: BadRecord) -> NoReturn:
    refuse(f"{place_of(index, fault.step)}: {fault}")


class Intake:
    """It has the episodes in the order of their groups."""

    def __init__(
        self, givens: Givens, episodes: Sequence[Fields], groups: Collection[Group]
    ) -> None:
        self.givens = givens
        self.groups = groups
        self.indexes = [index for group in groups for index in group.members]
        surveys = self.of_each(lambda index: list(givens.survey(episodes[index])))
        self.given = dict.fromkeys(chain(*surveys))
        self.values = read_by(givens.recipe.roots(), self.given.__contains__)
        self.finest = max(value.reads for value in self.values)

        arrays = [Lookup(name, STEP, "number") for name in givens.recipe.chat.step_arrays]
        arrays += [
            lookup
            for lookup in map(givens.lookup, self.given.keys() & self.values)
            if lookup.may_be_array
        ]
        records = self.of_each(lambda index: Record(episodes[index], arrays, self.finest >= STEP))
        self.records: dict[int, Record] = dict(zip(self.indexes, records, strict=True))
        self.shape = self.measure()

    def of_each(self, read: Callable[[int], Any]) -> list[Any]:
        results = []
        try:
            results.extend(map(read, self.indexes))
        except BadRecord as fault:
            refuse_record(self.indexes[len(results)], fault)
        return results

    def measure(self) -> Shape:
        def tokens_of(index: int) -> list[int]:
            counts = self.records[index].token_counts()
            if sum(counts) > MAX_EPISODE_LENGTH:
                raise BadRecord(f"an episode may have at most {MAX_EPISODE_LENGTH:,} tokens")
            return counts

        sizes = {GROUP: [len(self.groups)], EPISODE: [len(group.members) for group in self.groups]}
        if self.finest >= STEP:
            sizes[STEP] = [record.step_count for record in self.records.values()]
        if self.finest == TOKEN:
            sizes[TOKEN] = list(chain(*self.of_each(tokens_of)))
        if sum(sizes.get(STEP, ())) + sum(sizes.get(TOKEN, ())) > MAX_BATCH_ELEMENTS:
            refuse(f"one batch has at most {MAX_BATCH_ELEMENTS:,} steps and tokens")
        arrays = Arrays()
        starts = {level: arrays.offsets(counts) for level, counts in sizes.items()}
        lengths = {level: sum(counts) for level, counts in sizes.items()}
        return Shape(arrays, starts, lengths, self.indexes.__getitem__)

    def columns(self, batch: Batch) -> dict[Value, Array]:
        graded = [value for value in self.values if isinstance(value, Graded)]
        cells: dict[Value, list[Any]] = {}
        for value in graded:
            cells[value.absent] = self.cells(absence_reader(value.field))
            cells[value.field] = self.cells(graded_reader(value.field))
        excused = self.excuses({value: cells[value.absent] for value in graded})

        rows: dict[Input, list[dict[str, float]]] = {}
        for value in self.values:
            spared = excused.get(value, ())
            if isinstance(value, Primitive) and value in self.given:
                cells[value] = self.cells(given_reader(value, self.givens), spared)
            elif isinstance(value, Input) and value not in cells:
                cells[value] = self.cells(input_reader(value), spared)
            elif isinstance(value, Summary):
                if value.logits not in rows:
                    rows[value.logits] = self.cells(input_reader(value.logits), spared)
                cells[value] = [row[value.part] if row else None for row in rows[value.logits]]
            elif isinstance(value, TokenCount):
                cells[value] = self.token_counts(value, spared)
        return {value: batch.encode(value.kind, found) for value, found in cells.items()}

    def excuses(self, absences: dict[Graded, list[float]]) -> dict[Value, set[int]]:
        """Episodes that hold a graded field replay without what its grader would be given."""
        roots, is_given = self.givens.recipe.roots(), self.given.__contains__
        direct = read_by(roots, lambda value: is_given(value) or value in absences)
        excused: dict[Value, set[int]] = {}
        for graded, absence in absences.items():
            due = [at for at, is_absent in enumerate(absence) if is_absent]
            asking = {self.indexes[self.shape.episode_of(graded.level, at)] for at in due}
            reads_others = needs_of([graded]).scope < EPISODE
            for value in set(read_by([graded], is_given)).difference(direct):
                is_shared = asking and (reads_others or value.level == BATCH)
                excused.setdefault(value, set(self.indexes))
                excused[value] -= set(self.indexes) if is_shared else asking
        return excused

    def cells(self, reader: FieldReader, spared: Collection[int] = ()) -> list[Any]:
        """A spared episode may lack the field. Its cells are then empty."""

        def read(index: int) -> list[Any]:
            try:
                return reader.read(self.records[index], index)
            except RewardError:
                if index not in spared:
                    raise
                return [0 for _ in self.records[index].each(reader.lookup)]

        cells = list(chain.from_iterable(self.of_each(read)))
        return cells if reader.lookup.level >= EPISODE else self.agreed(reader, cells, spared)

    def agreed(self, reader: FieldReader, cells: list[Any], spared: Collection[int]) -> list[Any]:
        """An input of a group or a batch stands on each of its episodes."""
        level = reader.lookup.level
        firsts: dict[int, tuple[int, Any]] = {}
        units = self.shape.runs(level, EPISODE).owners.tolist()
        for unit, index, cell in zip(units, self.indexes, cells, strict=True):
            if index in spared:
                continue
            first, expected = firsts.setdefault(unit, (index, cell))
            if cell != expected:
                refuse(
                    f"{place_of(index)}: {reader.subject} is not the same as in {place_of(first)}",
                    at=reader.at,
                    hint=f"it has one value for each {level!s}",
                )
        return [firsts[unit][1] if unit in firsts else 0 for unit in range(units[-1] + 1)]

    def token_counts(self, value: TokenCount, spared: Collection[int]) -> list[int]:
        def read(index: int) -> list[int]:
            record = self.records[index]
            try:
                return record.token_counts() if value.level == STEP else [record.episode_tokens()]
            except BadRecord:
                if index not in spared:
                    raise
                return [0] * (record.step_count if value.level == STEP else 1)

        return list(chain.from_iterable(self.of_each(read)))
