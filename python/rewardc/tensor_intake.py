"""Reads a call's padded tensors into the columns that a recipe needs, without looking at them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from .arrays import Array
from .batches import Batch, Cell
from .cells import plain_texts, read_cell
from .errors import BadValue, refuse, show
from .evaluation import Check
from .graded import Graded
from .levels import EPISODE, STEP, TOKEN, Level
from .padding import Padding
from .shapes import place_of
from .sources import Input, Primitive, Summary, TokenCount
from .tensor_arguments import axes_of
from .tensor_logits import summarize_tensor
from .values import Value


class TensorIntake:
    """What may be wrong with the values goes into `checks`, to be looked at all at once."""

    def __init__(self, batch: Batch, padding: Padding, inputs: Mapping[str, Any]) -> None:
        self.batch = batch
        self.padding = padding
        self.inputs = inputs
        self.torch = padding.arrays.torch
        self.columns: dict[Value, Array] = {}
        self.checks: list[Check] = []

    def read(self, values: list[Value]) -> None:
        def is_read(field: Input | Primitive) -> bool:
            return field not in graded if isinstance(field, Input) else field.name in self.inputs

        graded = {value.field for value in values if isinstance(value, Graded)}
        summaries: dict[Input, list[Summary]] = {}
        for value in values:
            if isinstance(value, Graded) and value.field.name in self.inputs:
                self.columns[value] = self.numbers(value.field)
            elif isinstance(value, Graded):
                self.columns[value.field] = self.filled(value.level, math.nan)
                self.columns[value.absent] = self.filled(value.level, 1)
            elif isinstance(value, Input | Primitive) and is_read(value):
                self.columns[value] = self.numbers(value)
            elif isinstance(value, Summary):
                summaries.setdefault(value.logits, []).append(value)
            elif isinstance(value, TokenCount):
                self.columns[value] = self.token_counts(value.level)
        for logits, wanted in summaries.items():
            self.summarize(logits, wanted)

    def filled(self, level: Level, value: float) -> Array:
        return self.batch.arrays.full(self.batch.shape.lengths[level], value)

    def mask_of(self, level: Level) -> Array:
        marks = self.padding.marks
        if level <= EPISODE:
            return self.torch.ones_like(marks.group, dtype=self.torch.bool)
        return marks.steps if level == STEP else marks.tokens

    def left_out(self, field: Input | Primitive) -> Array:
        if not field.optional:
            refuse(f"`{field.name}` is missing", at=field.at, hint=f"pass `{field.name}=…`")
        return self.filled(field.level, math.nan)

    def shaped(self, name: str, raw: Any, level: Level, *, has_rows: bool = False) -> Array:
        """The one step of an episode needs no axis."""
        try:
            tensor = raw if self.torch.is_tensor(raw) else self.torch.from_numpy(floats_of(raw))
        except (TypeError, ValueError, OverflowError):
            refuse(f"`{name}` is {show(raw)}, but should be a tensor")
        wanted = tuple(self.mask_of(level).shape)
        if level == STEP and wanted[1] == 1 and tensor.dim() == 1 + has_rows:
            tensor = tensor[:, None]
        if tuple(tensor.shape[: -1 if has_rows else None]) != wanted:
            sizes = ", ".join(map(str, [*wanted, "vocabulary"] if has_rows else wanted))
            marked_by = {STEP: ", as `step_mask` marks them", TOKEN: ", as `mask` marks them"}
            refuse(
                f"`{name}` has the shape {list(tensor.shape)}, but should have [{sizes}]",
                hint=f"it has a value for each {max(level, EPISODE)!s}{marked_by.get(level, '')}",
            )
        return tensor.to(self.padding.arrays.device)

    def numbers(self, field: Input | Primitive) -> Array:
        if field.name not in self.inputs:
            return self.left_out(field)
        raw = self.texts(field) if field.kind in ("text", "list") else self.inputs[field.name]
        level, torch = max(field.level, EPISODE), self.torch
        tensor = self.shaped(field.name, raw, level)
        column = self.padding.column(level, tensor)

        def explain(place: str, index: int) -> None:
            try:
                read_cell(float(column[index]), field.kind, field.optional, field.within)
            except BadValue as fault:
                refuse(f"{place}: `{field.name}` {fault}", at=field.at)

        def check(is_sound: Array) -> None:
            faults = ~(is_sound | column.isnan()) if field.optional else ~is_sound
            self.checks.append(Check(level, faults, explain))

        if field.kind == "bool" and tensor.dtype != torch.bool:
            check((column == 0) | (column == 1))
        if field.kind != "number":
            return self.agreed(field, column)
        # The 0.1 of float32 is a little more than 0.1, and stands for it.
        dtype = tensor.dtype if tensor.is_floating_point() else torch.float64
        low, high = map(float, torch.tensor(field.within, dtype=dtype, device="cpu"))
        check(column.isfinite() & (column >= low) & (column <= high))
        return self.agreed(field, column.clamp(*map(float, field.within)))

    def agreed(self, field: Input | Primitive, column: Array) -> Array:
        """An input of a group or a batch stands on each of its episodes."""
        if field.level >= EPISODE:
            return column
        owners, bounds = self.batch.shape.runs(field.level, EPISODE)
        firsts = column[bounds[:-1].clamp(max=len(column) - 1)]
        faults = ~self.torch.isclose(column, firsts[owners], rtol=0, atol=0, equal_nan=True)
        problem = f"`{field.name}` is not the same as in the rest of its {field.level!s}"
        self.checks.append(Check(EPISODE, faults, refusal(problem, field.at)))
        return firsts

    def texts(self, field: Input | Primitive) -> Array:
        """They come as lists, padded like tensors. Finding the padding waits for the device."""

        def read(raw: Any, marked: Any, *path: int) -> list[Cell]:
            raw = plain_texts(raw)
            if not isinstance(marked, list):
                try:
                    return [
                        read_cell(raw, field.kind, field.optional, field.within) if marked else ""
                    ]
                except BadValue as fault:
                    refuse(f"{place_of(path[0])}: `{field.name}` {fault}", at=field.at)
            if not isinstance(raw, list) or len(raw) > len(marked):
                refuse(f"`{field.name}` should be a list with an entry for each {field.level!s}")
            padded = zip([*raw, *[None] * len(marked)], marked, strict=False)
            return [cell for at, pair in enumerate(padded) for cell in read(*pair, *path, at)]

        mask = self.mask_of(field.level)
        marked = mask.tolist() if field.level > EPISODE else [True] * len(mask)
        raw = self.inputs[field.name]
        if field.level == STEP and field.kind == "text" and mask.shape[1] == 1 == axes_of(raw):
            marked = mask[:, 0].tolist()
        return self.batch.encode(field.kind, read(raw, marked)).view(mask.shape)

    def summarize(self, field: Input, wanted: list[Summary]) -> None:
        if field.name not in self.inputs:
            self.columns |= {summary: self.left_out(field) for summary in wanted}
            return
        level = max(field.level, EPISODE)
        logits = self.shaped(field.name, self.inputs[field.name], level, has_rows=True)
        mask = self.mask_of(level)
        if not logits.is_floating_point() or logits.element_size() < 2:
            refuse(f"`{field.name}` is {logits.dtype}, and should be floats of at least 16 bits")
        if logits.shape[-1] == 0:
            refuse(f"`{field.name}` has no vocabulary", at=field.at)
        parts = {summary.part for summary in wanted} - {"choices"} or {"top1"}
        found = summarize_tensor(
            *((logits, mask) if level > EPISODE else (logits[:, None], mask[:, None])), parts
        )
        columns = {
            part: self.padding.column(level, rows.view(mask.shape)) for part, rows in found.items()
        }

        is_nan = columns[min(parts)].isnan()
        columns["choices"] = self.filled(level, logits.shape[-1]).masked_fill(is_nan, math.nan)
        self.columns |= {summary: self.agreed(field, columns[summary.part]) for summary in wanted}
        if field.optional:
            is_nan &= ~self.padding.column(level, logits[..., 0]).isnan()
        problem = f"`{field.name}` needs a finite logit, and none that is NaN or +inf"
        self.checks.append(Check(level, is_nan, refusal(problem, field.at)))

    def token_counts(self, level: Level) -> Array:
        counts = self.padding.tokens_in_steps() if level == STEP else self.mask_of(TOKEN).sum(1)
        return self.padding.column(level, counts)


def floats_of(raw: Any) -> np.ndarray:
    """None becomes NaN."""
    array = np.asarray(raw)
    if array.dtype.kind in "SU":
        raise TypeError
    return np.array(array, dtype=array.dtype if array.dtype.kind == "f" else np.float64, order="C")


def refusal(problem: str, at: str | None = None) -> Callable[[str, int], NoReturn]:
    return lambda place, _: refuse(f"{place}: {problem}", at=at)
