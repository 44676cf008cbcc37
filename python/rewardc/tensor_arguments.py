"""Sorts out the named arguments of `score_tensors`: which of them the recipe reads, and as what."""

from __future__ import annotations

from collections.abc import Mapping, Sized
from typing import Any, NamedTuple

from .errors import did_you_mean, refuse
from .graded import Graded
from .levels import STEP
from .recipes import Recipe
from .sources import Input, Primitive, Summary
from .values import Value, read_by

TENSOR_OPTIONS = ("mask", "group", "step_mask", "token_step", "step", "params", "graders")


class TensorArguments(NamedTuple):
    # Those that are read, by the recipe's own spelling of their names.
    inputs: Mapping[str, Any]
    # All that has to be computed or read, given those.
    values: list[Value]

    def has_step_axis(self) -> bool:
        """Whether the recipe has step inputs, and those that were passed have room for steps."""
        fields = [found for found in map(field_behind, self.values) if found]
        fields = [
            found for found in fields if isinstance(found, Input) or found.name in self.inputs
        ]
        fields = [found for found in fields if found.level == STEP]
        passed = [found for found in fields if found.name in self.inputs]
        axes = [axes_of(self.inputs[one.name]) - (one.kind in ("logits", "list")) for one in passed]
        return bool(fields) and max(axes, default=2) >= 2


def field_behind(value: Value) -> Input | Primitive | None:
    if isinstance(value, Graded):
        return value.field
    if isinstance(value, Summary):
        return value.logits
    return value if isinstance(value, Input | Primitive) else None


def axes_of(raw: Any) -> int:
    if isinstance(raw, list | tuple):
        return 1 + max(map(axes_of, raw), default=0)
    return getattr(raw, "ndim", 0)


def sort_arguments(recipe: Recipe, given: Mapping[str, Any]) -> TensorArguments:
    """Others are ignored, like the other fields of rollouts, unless they look like a slip."""
    fields = [found for found in map(field_behind, read_by(recipe.roots())) if found]
    names = {found.name for found in fields}
    idle = {*recipe.idle_inputs, *recipe.idle_primitives}
    inputs = {}
    for key, raw in given.items():
        name = key if key in names else recipe.canonical_name(str(key))
        if name in names:
            inputs[name] = raw
        elif name is not None and name not in idle:
            hint = did_you_mean(name, [*(names - given.keys()), *TENSOR_OPTIONS])
            if hint or "." in name:
                refuse(f"the recipe has no input or primitive `{key}`", hint=hint)

    def is_passed(value: Value) -> bool:
        field = field_behind(value)
        return field is not None and field.name in inputs

    values = read_by(recipe.roots(), is_passed)
    read = {found.name for found in map(field_behind, values) if found}
    return TensorArguments({name: raw for name, raw in inputs.items() if name in read}, values)


def count_episodes(passed: list[Any]) -> int:
    first = passed[0] if passed else None
    if not isinstance(first, Sized) or getattr(first, "ndim", 1) == 0 or len(first) == 0:
        refuse("`score_tensors` takes tensors with a row for each episode, and at least one")
    return len(first)
