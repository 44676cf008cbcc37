"""Scores native episodes, one batch at a time, and gives a row for each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from .arrays import Array
from .batches import Batch, Settings, Tally
from .errors import BadRecord, refuse, show
from .evaluation import score_columns
from .given import Givens
from .grouping import Grouping
from .intake import Intake, refuse_record
from .levels import EPISODE, Level
from .messages import expand_messages
from .optional_inputs import unseen_optional_inputs
from .recipes import LONELY_GROUPS, Output, Recipe
from .records import Fields
from .references import check_references
from .settings import fixed_value
from .values import Value

Row: TypeAlias = dict[str, Any]


class Scores(NamedTuple):
    rows: list[Row]
    # For each graded input, the share of its values that are missing.
    missing: dict[str, float]
    warnings: list[str]


def score_episodes(
    recipe: Recipe, episodes: Iterable[Fields], settings: Settings, *, is_whole: bool = False
) -> Scores:
    """Unless `is_whole`, a single episode is taken for one of many that a trainer scores alone."""
    if isinstance(episodes, str | Mapping) or not isinstance(episodes, Iterable):
        refuse(f"`score` takes a list of episodes, not {show(episodes)}")
    recipe = recipe.with_params(settings.params)
    grouping, natives = Grouping(), []
    for index, episode in enumerate(episodes):
        try:
            if not isinstance(episode, dict | Mapping):
                raise BadRecord(f"an episode is an object, and this is {show(episode)}")
            grouping.add(index, episode)
            natives.append(expand_messages(episode, recipe.chat))
        except BadRecord as fault:
            refuse_record(index, fault)
    for reference in recipe.references:
        natives = [reference.unwrap(native) for native in natives]
    is_sample = len(natives) == 1 and not is_whole
    warnings = check_references(recipe.references, natives, is_sample)
    warnings += unseen_optional_inputs(recipe, natives, is_sample)

    rows: dict[int, Row] = {}
    givens, tallies = Givens(recipe), {}
    for (train_step, _), groups in grouping.batches.items():
        intake = Intake(givens, natives, groups.values())
        step = train_step if settings.step is None else settings.step
        batch = Batch(intake.shape, settings._replace(step=step), tallies)
        columns = score_columns(recipe, batch, intake.columns(batch))
        labels = [group.label for group in groups.values() for _ in group.members]
        for index, label, row in zip(
            intake.indexes, labels, rows_of(recipe, batch, columns), strict=True
        ):
            rows[index] = {"index": index, "group": label, **row}

    missing = {name: tally.missing / max(tally.elements, 1) for name, tally in tallies.items()}
    warnings += [*lonely_groups(recipe, grouping), *failed_calls(tallies)]
    return Scores([rows[index] for index in range(len(rows))], missing, warnings)


def rows_of(recipe: Recipe, batch: Batch, columns: Mapping[Value, Array]) -> list[Row]:
    def of_episodes(output: Output) -> list[Any]:
        """One value for each, or lists down to the output's level."""
        # Adding 0 turns -0 into 0.
        items = batch.decode(output.value.kind, columns[output.value] + 0.0)
        for level in range(output.value.level, EPISODE, -1):
            bounds = batch.shape.starts[Level(level)].tolist()
            items = [items[start:end] for start, end in pairwise(bounds)]
        return items

    def records(lists: Mapping[str, list[Any]]) -> list[Row]:
        episodes = range(batch.shape.lengths[EPISODE])
        return [{name: items[at] for name, items in lists.items()} for at in episodes]

    fields = {
        "total": of_episodes(recipe.total),
        "terms": records({name: of_episodes(term) for name, term in recipe.terms.items()}),
        "metrics": records({name: of_episodes(found) for name, found in recipe.metrics.items()}),
        "advantage": of_episodes(recipe.advantage),
        "keep": of_episodes(recipe.keep),
    }
    if recipe.step_total:
        fields["step_total"] = of_episodes(recipe.step_total)
    if recipe.forecast:
        chunk = int(fixed_value(recipe.forecast.chunk, batch.settings))
        weights = of_episodes(recipe.forecast.weight)
        fields["forecast"] = [{"chunk": chunk, "weight": weight} for weight in weights]
    return records(fields)


def lonely_groups(recipe: Recipe, grouping: Grouping) -> list[str]:
    sizes = {
        len(group.members) for groups in grouping.batches.values() for group in groups.values()
    }
    return [LONELY_GROUPS] if sizes == {1} and recipe.compares_in_groups() else []


def failed_calls(tallies: Mapping[str, Tally]) -> list[str]:
    return [
        f"the grader of `{name}` failed in {len(tally.failures)} of {tally.calls} calls, "
        f"first with: {tally.failures[0]}"
        for name, tally in tallies.items()
        if tally.failures
    ]
