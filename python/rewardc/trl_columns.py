"""Where each input of the recipe stands in what TRL knows of a completion."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from .batches import Graders
from .cells import NOT_THERE
from .errors import did_you_mean, list_names, refuse
from .graded import Graded
from .levels import TOKEN
from .messages import CHAT_EPISODE_FIELDS, CHAT_STEP_FIELDS, expand_messages
from .recipe import RECIPE
from .recipes import needs_of
from .replies import checked_columns
from .sources import Input
from .values import Value, read_by

# What the trainer supplies for each token, by the type of the input.
TRL_TOKEN_INPUTS = {"logits": "logits", "number": "logprob"}


class TrlColumns:
    """It holds only names, so that it can be pickled. A row is an example with its `completion`."""

    def __init__(self, chosen: Mapping[str, str] | None) -> None:
        inputs = needs_of(RECIPE.roots()).inputs
        self.chosen = checked_columns(chosen)

        # What the policy wrote is never taken from a column that happens to have its name.
        self.paths = {
            name: self.chosen.get(name, name)
            for name, found in inputs.items()
            if found.level < TOKEN and (name in self.chosen or name not in RECIPE.chat.wanted)
        }
        # The inputs of tokens, each with what it gets: "logits" or "logprob".
        self.token_inputs = {
            name: TRL_TOKEN_INPUTS[found.kind]
            for name, found in inputs.items()
            if found.level == TOKEN
            and self.chosen.get(name, name) == TRL_TOKEN_INPUTS.get(found.kind)
        }

    def episode(self, row: Mapping[str, Any], text: str | None = None) -> dict[str, Any]:
        """
        All but its group and its tokens. A completion that is a text is one message.

        `text` is what the policy wrote, where the messages are only what TRL parsed out of it.
        """
        completion = row["completion"]
        if isinstance(completion, str):
            completion = [{"role": "assistant", "content": completion}]
        # `messages` serves where `completion` is a text, or `columns` gives it another meaning.
        chat = {"prompt": row["prompt"], "completion": completion, "messages": completion}
        if text is not None:
            chat["completion"] = text
        for name, path in self.chosen.items():
            if is_trl_chat_field(path) and path in row and path not in (name, "completion"):
                refuse(
                    f"`columns` names `{path}`, which is both a column and part of the completion",
                    hint="rename the column",
                )
        if any(map(is_trl_chat_field, self.chosen.values())):
            written = expand_messages(chat)
            row = {**written, **row, "completion": written["completion"]}
        fields = {name: follow_trl_path(row, path) for name, path in self.paths.items()}
        return chat | {name: raw for name, raw in fields.items() if raw is not NOT_THERE}

    def expect_supplied(self, columns: Collection[str] | None, graders: Graders) -> None:
        """`columns` is None where they are not known yet."""

        def is_there(field: Input) -> bool:
            path = self.paths.get(field.name)
            if path is None:
                return field.name in (*self.token_inputs, *RECIPE.chat.wanted)
            if columns is None or is_trl_chat_field(self.chosen.get(field.name, "")):
                return True
            return path in columns or path.partition(".")[0] in columns

        def is_replayed(value: Value) -> bool:
            return isinstance(value, Graded) and is_there(value.field)

        values = read_by(RECIPE.roots(), is_replayed)
        graded = {value.field: value.grader for value in values if isinstance(value, Graded)}
        for field in needs_of(RECIPE.roots()).inputs.values():
            if is_there(field) or not (field in values or field.kind == "logits"):
                continue
            if field in graded and field.name not in self.chosen:
                expect_trl_grader(field, graded[field], graders)
            else:
                self.report_lack(field, columns or ())

    def report_lack(self, field: Input, columns: Collection[str]) -> None:
        if field.level == TOKEN:
            known = TRL_TOKEN_INPUTS.get(field.kind)
            refuse(
                f"TRL cannot supply `{field.name}`: of a token it knows only the policy's "
                + list_names(TRL_TOKEN_INPUTS.values()),
                at=field.at,
                hint=known and f'if it means that, pass `columns={{"{field.name}": "{known}"}}`',
            )
        path = self.paths[field.name]
        lack = f"the recipe reads `{field.name}`, and TRL has no column `{path}`"
        if field.optional and field.name not in self.chosen:
            warnings.warn(f"{lack}, so it is always missing", stacklevel=2)
            return
        near = did_you_mean(path, columns) or f"it has {list_names(columns)};"
        refuse(lack, at=field.at, hint=f'{near} name one with `columns={{"{field.name}": ...}}`')


def expect_trl_grader(field: Input, grader: str, graders: Graders) -> None:
    if grader not in graders:
        refuse(
            f"TRL has no column `{field.name}`, and no grader `{grader}` was given",
            at=field.at,
            hint=did_you_mean(grader, graders) or "pass it in `graders`",
        )


def is_trl_chat_field(path: str) -> bool:
    return path in CHAT_EPISODE_FIELDS or path in CHAT_STEP_FIELDS


def follow_trl_path(row: Mapping[str, Any], path: str) -> Any:
    """After a column's name, dots lead into dicts and objects, as in `environments.solved`."""
    if path in row:
        return row[path]
    column, *names = path.split(".")
    found = row.get(column, NOT_THERE)
    for name in names:
        if found is None or found is NOT_THERE:
            break
        holder = found
        is_dict = isinstance(holder, Mapping)
        found = holder.get(name, NOT_THERE) if is_dict else getattr(holder, name, NOT_THERE)
        if found is NOT_THERE:
            refuse(f"`columns` names `{path}`, and `{column}` holds no `{name}`")
    return found


def trl_rows(prompts: list[Any], completions: list[Any], columns: Mapping[str, Any]) -> list[Any]:
    """Beside the columns, TRL passes things that are no lists, such as its callbacks."""
    lists = {name: cells for name, cells in columns.items() if isinstance(cells, list | tuple)}
    lists |= {"prompt": prompts, "completion": completions}
    for name, cells in lists.items():
        if len(cells) != len(completions):
            refuse(f"`{name}` has {len(cells)} values for {len(completions)} completions")
    return [dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
