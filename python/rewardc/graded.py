"""Inputs that the host's functions supply where the rollouts lack them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .arrays import Array
from .batches import Batch, Cell, Tally
from .calls import call_grader
from .cells import plain, read_cell
from .errors import BadValue, did_you_mean, refuse
from .levels import EPISODE
from .sources import Input
from .values import Operand, Value


class Absent(Value):
    """Whether the rollouts lack an input's field."""

    def __init__(self, field: Input) -> None:
        super().__init__("bool", level=field.level)
        self.field = field


class Graded(Value):
    def __init__(
        self, field: Input, grader: str, *arguments: Operand, where: Operand = True
    ) -> None:
        self.absent = Absent(field)
        super().__init__(field.kind, field, self.absent, where, *arguments)
        self.field = field
        self.grader = grader
        self.optional = field.optional
        if self.level < EPISODE:
            self.across = self.level

    def compute(self, batch: Batch, columns: list[Array]) -> Array:
        name, xp = self.field.name, batch.arrays.xp
        live = batch.shape.live(self.level)
        is_due = ((columns[1] * columns[2] == 1) & live).tolist()
        due = [index for index, flag in enumerate(is_due) if flag]
        tally = batch.tallies.setdefault(name, Tally())

        numbers = columns[0].tolist()
        answers = batch.encode(self.kind, self.ask(batch, tally, due, columns[3:]) if due else [])
        for index, answer in zip(due, answers.tolist(), strict=True):
            numbers[index] = answer
        column = batch.arrays.numbers(numbers)

        is_missing = (xp.isnan(column) & live).tolist()
        tally.elements += int(live.sum())
        tally.missing += sum(is_missing)
        if any(is_missing) and not self.optional:
            index = is_missing.index(True)
            cause = (
                f"the grader `{self.grader}` gave none" if is_due[index] else "no grader was asked"
            )
            cause += f"; it failed with: {tally.failures[0]}" if tally.failures else ""
            refuse(
                f"{batch.shape.place(self.level, index)}: `{name}` is missing, and {cause}",
                at=self.field.at,
                hint=f"let the input be missing with `{self.kind}?`",
            )
        return column if self.optional else xp.where(live, column, 0)

    def ask(self, batch: Batch, tally: Tally, due: list[int], columns: list[Array]) -> list[Cell]:
        cells = list(map(batch.decode, [operand.kind for operand in self.operands[3:]], columns))
        calls = [[plain(column[index]) for column in cells] for index in due]
        answers = call_grader(self.grader, self.find(batch, due[0]), calls, batch.settings)
        tally.calls += len(calls)
        tally.failures += [
            str(found) or repr(found) for found in answers if isinstance(found, BaseException)
        ]
        return [self.read(batch, *pair) for pair in zip(due, answers, strict=True)]

    def find(self, batch: Batch, index: int) -> Callable[..., Any]:
        graders = batch.settings.graders
        if self.grader in graders:
            return graders[self.grader]
        lack = f"`{self.field.name}` is missing, and no grader `{self.grader}` was given"
        refuse(
            f"{batch.shape.place(self.level, index)}: {lack}",
            at=self.field.at,
            hint=did_you_mean(self.grader, graders)
            or "pass it in `graders`, or put the field in the rollouts",
        )

    def read(self, batch: Batch, index: int, answer: Any) -> Cell:
        if isinstance(answer, BaseException):
            return None
        try:
            return read_cell(plain(answer), self.kind, True, self.field.within)
        except BadValue as fault:
            subject = f"`{self.field.name}` from the grader `{self.grader}`"
            refuse(f"{batch.shape.place(self.level, index)}: {subject} {fault}", at=self.field.at)
