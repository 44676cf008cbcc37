"""Scores replies together with what verl, OpenRLHF or verifiers knows of them."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .batches import Graders
from .cells import NOT_THERE, field_of
from .episodes import Scores, score_episodes
from .errors import did_you_mean, list_names, refuse, show
from .recipe import RECIPE
from .recipes import Recipe, needs_of
from .records import Fields
from .settings import CONCURRENCY, TIMEOUT, settings_for


class ReplyScorer:
    """It checks its settings at once, and holds nothing of the recipe, so it is light to pickle."""

    def __init__(
        self,
        params: Mapping[str, float] | None = None,
        graders: Graders | None = None,
        columns: Mapping[str, str] | None = None,
        concurrency: int = CONCURRENCY,
        grader_timeout: float = TIMEOUT,
    ) -> None:
        self.settings = settings_for(RECIPE, None, params, graders, concurrency, grader_timeout)
        self.columns = checked_columns(columns)

    def score(self, recipe: Recipe, episodes: Iterable[Fields], step: int | None) -> Scores:
        renamed = [{**episode, **self.chosen_in(episode)} for episode in episodes]
        scores = score_episodes(recipe, renamed, self.settings._replace(step=step))
        for warning in scores.warnings:
            logging.getLogger("rewardc").warning("%s: %s", RECIPE.name, warning)
        return scores

    def score_alone(self, episode: Fields, step: int | None = None) -> Scores:
        """The trainer makes the advantage, and the default one would only ask for a group."""
        return self.score(RECIPE._replace(advantage=RECIPE.total), [episode], step)

    def chosen_in(self, episode: Fields) -> dict[str, Any]:
        return {name: field_at_path(episode, path) for name, path in self.columns.items()}


def checked_columns(columns: Mapping[str, str] | None) -> dict[str, str]:
    if not isinstance(columns, Mapping | None):
        refuse(f"`columns` is {show(columns)}, but should be a dict")
    inputs = needs_of(RECIPE.roots()).inputs if columns else {}
    for name, path in (columns or {}).items():
        if name not in inputs:
            hint = did_you_mean(str(name), inputs) or f"it reads {list_names(inputs)}"
            refuse(f"`columns` names `{name}`, and the recipe reads no such input", hint=hint)
        if not isinstance(path, str):
            refuse(f"`columns` has {show(path)} for `{name}`, but should name a field")
    return dict(columns or {})


def field_at_path(episode: Fields, path: str) -> Any:
    """Dots lead into dicts, as in `ground_truth.target`."""
    found: Any = episode
    for name in path.split("."):
        if found is None:
            break
        holder = found if isinstance(found, Mapping) else {}
        found = field_of(holder, name)
        if found is NOT_THERE:
            hint = did_you_mean(name, holder) or f"the fields there are {list_names(holder)}"
            refuse(f"`columns` names `{path}`, and there is no `{name}`", hint=hint)
    return found


def reference_fields(reference: Any) -> Fields:
    """A dict holds inputs by their names. Anything else is the answer, or the list of them."""
    if isinstance(reference, Mapping):
        return reference
    return {} if reference is None else {"answer": reference, "answers": reference}


def reply_fields(messages: Sequence[Fields]) -> Fields:
    """Each message of the assistant is a step. No field of a dataset can take their place."""
    turns = [message["content"] for message in messages if message["role"] == "assistant"]
    return {"completion": list(messages), "reply": turns[-1] if turns else ""}
