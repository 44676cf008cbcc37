"""A whole recipe, and what it needs of whoever scores with it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .levels import BATCH, EPISODE, GROUP, Level
from .messages import ChatNeeds
from .references import Reference
from .sources import Input, Param, Summary, TokenCount, TrainStep
from .values import Value, read_by

LONELY_GROUPS = (
    "the advantage compares episodes within a group, but every group has only one; "
    "give the rollouts of one task the same `group`"
)


class Output(NamedTuple):
    value: Value
    at: str


class Condition(NamedTuple):
    value: Value
    text: str
    at: str


class Forecast(NamedTuple):
    chunk: Value
    weight: Output


class Recipe(NamedTuple):
    name: str
    # Summed over the episode.
    terms: Mapping[str, Output]
    total: Output
    keep: Output
    advantage: Output
    chat: ChatNeeds
    # Which of `advantage` and `keep` the recipe states itself.
    declares: Sequence[str] = ()
    metrics: Mapping[str, Output] = {}
    # Only where a term is finer than the episode.
    step_total: Output | None = None
    # Only where scoring computes it anyway, so that it asks nothing more of the rollouts.
    goal: Output | None = None
    forecast: Forecast | None = None
    params: Sequence[Param] = ()
    # On params alone.
    guards: Sequence[Condition] = ()
    assumptions: Sequence[Condition] = ()
    references: Sequence[Reference] = ()
    # The `require` lines that read params. The checker has proved them for the defaults only.
    requirements: Sequence[Condition] = ()
    # Those that no output needs. Rollouts may give them all the same.
    idle_inputs: Sequence[str] = ()
    idle_primitives: Sequence[str] = ()
    # What a module's params and primitives start with, by the way to it from its user.
    modules: Mapping[str, str] = {}

    def outputs(self) -> dict[str, Output]:
        """By what messages call them, with causes before their effects."""
        titled = {
            **{f"the term `{name}`": term for name, term in self.terms.items()},
            "`total`": self.total,
            "`step_total`": self.step_total,
            **{f"the metric `{name}`": metric for name, metric in self.metrics.items()},
            "`keep`": self.keep,
            "`advantage`": self.advantage,
            "`forecast`": self.forecast and self.forecast.weight,
        }
        return {title: output for title, output in titled.items() if output}

    def roots(self) -> list[Value]:
        """All that scoring has to compute."""
        return [found.value for found in (*self.assumptions, *self.outputs().values())]

    def with_params(self, params: Mapping[str, float]) -> Recipe:
        """Once a param is changed, the rollouts are held to the requirements, as to assumptions."""
        changed = [param for param in self.params if params[param.name] != param.usual]
        if not (changed and self.requirements):
            return self
        values = ", ".join(f"{param.name} = {params[param.name]:g}" for param in changed)
        required = [
            condition._replace(text=f"with {values}, the `require` {condition.text}")
            for condition in self.requirements
        ]
        return self._replace(assumptions=[*self.assumptions, *required])

    def compares_in_groups(self) -> bool:
        return any(value.across == GROUP for value in read_by([self.advantage.value]))

    def canonical_name(self, dotted: str) -> str | None:
        """A module may be reached as `agent` and as `base.agent`. None for one that is not used."""
        *path, name = dotted.split(".")
        prefix = ""
        for alias in path:
            if prefix + alias not in self.modules:
                return None
            prefix = self.modules[prefix + alias]
        return prefix + name


class Needs(NamedTuple):
    """What some values read."""

    inputs: Mapping[str, Input]
    # For each input of logits, which of its summaries.
    summaries: Mapping[str, set[str]]
    # The levels whose reported count of tokens is read.
    token_counts: set[Level]
    train_step: bool
    # The finest level of any value.
    finest: Level
    # How much one episode's result depends on: EPISODE, GROUP or BATCH.
    scope: Level


def needs_of(roots: Iterable[Value]) -> Needs:
    values = read_by(roots)
    inputs = {value.name: value for value in values if isinstance(value, Input)}
    summaries: dict[str, set[str]] = {}
    for value in values:
        if isinstance(value, Summary):
            inputs[value.logits.name] = value.logits
            summaries.setdefault(value.logits.name, set()).add(value.part)
    return Needs(
        inputs,
        summaries,
        token_counts={value.level for value in values if isinstance(value, TokenCount)},
        train_step=any(isinstance(value, TrainStep) for value in values),
        finest=max((value.reads for value in values), default=BATCH),
        scope=min([EPISODE, *(value.across for value in values if value.across is not None)]),
    )
