"""Scores padded tensors of torch, on their device."""

from __future__ import annotations

import importlib
import warnings
from collections.abc import Mapping
from typing import Any

from .arrays import Array
from .batches import Batch, Settings, Tally
from .episodes import failed_calls
from .evaluation import Check, score_columns, settle
from .graded import Graded
from .levels import EPISODE, TOKEN
from .marking import marks_of
from .padding import Padding
from .recipes import LONELY_GROUPS, Output, Recipe
from .references import with_checked_references
from .settings import fixed_value
from .sources import Input, TokenCount
from .tensor_arguments import count_episodes, sort_arguments
from .tensor_intake import TensorIntake, refusal
from .torch_arrays import TorchArrays
from .values import Value


def score_padded(
    recipe: Recipe, marks: Mapping[str, Any], inputs: Mapping[str, Any], settings: Settings
) -> dict[str, Any]:
    """`marks` has those of `group`, `mask`, `step_mask` and `token_step` that were passed."""
    torch: Any = importlib.import_module("torch")
    recipe = recipe.with_params(settings.params)
    arguments = sort_arguments(recipe, inputs)
    inputs, values = arguments
    read = {value.name for value in values if isinstance(value, Input)}
    inputs, notes = with_checked_references(recipe.references, inputs, read)
    finest = max(value.reads for value in values)
    reads_tokens = finest == TOKEN or any(isinstance(value, TokenCount) for value in values)
    if not reads_tokens and "mask" in marks and arguments.has_step_axis():
        marks = {"step_mask": marks["mask"], **marks}

    passed = [*marks.values(), *inputs.values()]
    devices = [found.device for found in passed if torch.is_tensor(found)]
    arrays = TorchArrays(max(devices, key=lambda device: device.type != "cpu", default="cpu"))
    tallies: dict[str, Tally] = {}
    with torch.no_grad():
        padding = Padding(
            arrays, marks_of(arrays, marks, count_episodes(passed), reads_tokens), finest
        )
        batch = Batch(padding.shape, settings, tallies)
        intake = TensorIntake(batch, padding, inputs)
        if reads_tokens and marks.keys() & {"step_mask", "token_step"}:
            problem = "`token_step` has to name marked steps, in their order"
            intake.checks.append(Check(EPISODE, padding.stray_tokens(), refusal(problem)))
        intake.read(values)
        # A grader is not to be given what will be refused.
        if any(isinstance(value, Graded) and value not in intake.columns for value in values):
            settle(batch, intake.checks)
        columns = score_columns(recipe, batch, intake.columns, intake.checks)

    if "group" not in marks and recipe.compares_in_groups():
        warnings.warn(LONELY_GROUPS, stacklevel=3)
    for warning in (*notes, *failed_calls(tallies)):
        warnings.warn(warning, stacklevel=3)
    return padded_results(recipe, settings, padding, columns)


def padded_results(
    recipe: Recipe, settings: Settings, padding: Padding, columns: Mapping[Value, Array]
) -> dict[str, Any]:
    def padded(output: Output) -> Array:
        tensor = padding.padded(output.value.level, columns[output.value])
        return tensor == 1 if output.value.kind == "bool" else tensor.float() + 0.0

    results = {
        "total": padded(recipe.total),
        "terms": {name: padded(term) for name, term in recipe.terms.items()},
        "metrics": {name: padded(metric) for name, metric in recipe.metrics.items()},
        "advantage": padded(recipe.advantage),
        "keep": padded(recipe.keep),
    }
    if recipe.step_total:
        results["step_total"] = padded(recipe.step_total)
    if recipe.forecast:
        chunk = int(fixed_value(recipe.forecast.chunk, settings))
        results["forecast"] = {"chunk": chunk, "weight": padded(recipe.forecast.weight)}
    return results
