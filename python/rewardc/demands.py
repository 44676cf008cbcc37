"""What a recipe asks of a trainer beyond one number for each reply, and who can give it."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from .errors import refuse
from .levels import BATCH, EPISODE, GROUP, TOKEN
from .recipes import Recipe, needs_of
from .sources import TokenCount, TrainStep
from .values import read_by


class Demand(NamedTuple):
    # It follows "the recipe".
    cause: str
    at: str | None


def demands_of(recipe: Recipe) -> dict[str, Demand]:
    """
    The keys are `advantage`, `keep`, `forecast`, `schedule`, `token_counts`, `tokens`, `logits`,
    `groups` and `batch`. The default advantage demands nothing: a trainer has one like it.
    """
    roots = [found.value for found in recipe.assumptions]
    roots += [
        output.value
        for output in recipe.outputs().values()
        if output is not recipe.advantage or "advantage" in recipe.declares
    ]
    needs, values = needs_of(roots), read_by(roots)
    demands = {}
    if "advantage" in recipe.declares:
        demands["advantage"] = Demand("has its own `advantage`", recipe.advantage.at)
    if "keep" in recipe.declares:
        demands["keep"] = Demand("has a `keep`", recipe.keep.at)
    if recipe.forecast:
        demands["forecast"] = Demand("has a `forecast`", recipe.forecast.weight.at)
    for value in values:
        if isinstance(value, TrainStep):
            demands["schedule"] = Demand("reads `train.step`", value.at)
        elif isinstance(value, TokenCount):
            demands["token_counts"] = Demand("counts tokens", None)
    for name in needs.summaries:
        demands["logits"] = Demand(f"reads the logits `{name}`", needs.inputs[name].at)
    if needs.finest == TOKEN:
        demands["tokens"] = Demand("has values for single tokens", None)
    if needs.scope < EPISODE:
        unit = {GROUP: "groups", BATCH: "batch"}[needs.scope]
        demands[unit] = Demand(f"needs all episodes of a {needs.scope!s} at once", None)
    return demands


def expect_honoured(recipe: Recipe, adapter: str, honoured: Collection[str], hint: str) -> None:
    """`honoured` has the keys of the demands that the adapter meets, and `hint` names another."""
    unmet = [demand for key, demand in demands_of(recipe).items() if key not in honoured]
    if unmet:
        causes = ", and ".join(demand.cause for demand in unmet)
        refuse(f"{adapter} cannot honour the recipe, which {causes}", at=unmet[0].at, hint=hint)
