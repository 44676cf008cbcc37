"""The options of one call, held to the recipe's ranges and guards."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .arrays import Arrays
from .batches import Batch, Graders, Settings
from .cells import is_finite_number, plain, read_count, show_interval
from .errors import BadValue, did_you_mean, list_names, refuse, show
from .evaluation import compute_columns
from .recipes import Recipe
from .shapes import Shape
from .values import Value

# How many calls of a grader may be open at once.
CONCURRENCY = 16
# The time limit for one call of a grader, in seconds.
TIMEOUT = 600.0


def settings_for(
    recipe: Recipe,
    step: int | None = None,
    params: Mapping[str, float] | None = None,
    graders: Graders | None = None,
    concurrency: int = CONCURRENCY,
    grader_timeout: float = TIMEOUT,
) -> Settings:
    for name, option in {"params": params, "graders": graders}.items():
        if not isinstance(option, Mapping | None):
            refuse(f"`{name}` is {show(option)}, but should be a dict")
    for name, grader in (graders or {}).items():
        if not callable(grader):
            refuse(f"the grader `{name}` is {show(grader)}, but should be a function")
    concurrency = plain(concurrency)
    if not (isinstance(concurrency, int) and concurrency >= 1):
        refuse(f"`concurrency` is {show(concurrency)}, but should be a whole number from 1")
    timeout = plain(grader_timeout)
    if isinstance(timeout, bool) or not (isinstance(timeout, int | float) and timeout > 0):
        refuse(f"`grader_timeout` is {show(timeout)}, but should be a number of seconds above 0")
    try:
        step = None if step is None else read_count(plain(step))
    except BadValue as fault:
        refuse(f"`step` {fault}")

    settings = Settings(set_params(recipe, params or {}), step, graders or {}, concurrency, timeout)
    for guard in recipe.guards if params else ():
        if not fixed_value(guard.value, settings):
            refuse(guard.text, at=guard.at, hint=f"see the params {list_names(params or ())}")
    return settings


def set_params(recipe: Recipe, given: Mapping[str, Any]) -> dict[str, float]:
    params = {param.name: param for param in recipe.params}
    values = {name: param.usual for name, param in params.items()}
    for name, raw in given.items():
        param = params.get(name) or params.get(recipe.canonical_name(str(name)) or "")
        if not param:
            hint = did_you_mean(str(name), params) or f"it has {list_names(params)}"
            refuse(f"the recipe has no param `{name}`", hint=hint)
        value = plain(raw)
        setting = f"the param `{param.name}` is set to {show(value)}"
        if not is_finite_number(value):
            refuse(f"{setting}, which is not a finite number", at=param.at)
        if not param.within[0] <= value <= param.within[1]:
            refuse(f"{setting}, outside its range {show_interval(param.within)}", at=param.at)
        values[param.name] = float(value)
    return values


def fixed_value(value: Value, settings: Settings) -> float:
    """For a value that depends on nothing but constants and params."""
    batch = Batch(Shape(Arrays(), {}, {}, int), settings, {})
    return float(compute_columns(batch, [value], {})[value][0])
