"""`$given`: primitives that the rollouts set directly."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from .cells import NOT_THERE, field_of, is_absent, plain
from .errors import BadRecord, did_you_mean, show
from .levels import EPISODE, STEP, TOKEN, Level
from .recipes import Recipe
from .records import Fields, Lookup
from .sources import Primitive
from .values import read_by


class Givens:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        live = read_by(recipe.roots())
        self.primitives = {value.name: value for value in live if isinstance(value, Primitive)}

    def name_of(self, key: str) -> str | None:
        return key if key in self.primitives else self.recipe.canonical_name(str(key))

    def lookup(self, primitive: Primitive) -> Lookup:
        return Lookup(primitive.name, primitive.level, primitive.kind, self.find)

    def find(self, holder: Fields, name: str) -> Any:
        """What an episode, a step or a token gives, under any of the primitive's names."""
        given = holder.get("$given")
        for key, value in given.items() if isinstance(given, Mapping) else ():
            if self.name_of(key) == name:
                return plain(value)
        return NOT_THERE

    def survey(self, episode: Fields) -> Iterator[Primitive]:
        if not self.primitives:
            return
        listed = field_of(episode, "steps")
        has_steps = isinstance(listed, list)
        yield from self.given_by(episode, EPISODE if has_steps else None)
        for index, step in enumerate(listed if has_steps else [episode]):
            if not isinstance(step, dict | Mapping):
                continue
            if has_steps:
                yield from self.given_by(step, STEP, index)
            tokens = field_of(step, "tokens")
            for token in tokens if isinstance(tokens, list) else ():
                if isinstance(token, dict | Mapping) and "$given" in token:
                    yield from self.given_by(token, TOKEN, index)

    def given_by(self, holder: Fields, level: Level | None, *path: int) -> Iterator[Primitive]:
        """Without a `level`, the holder is an episode that stands for its step as well."""
        given: Any = holder.get("$given")
        if is_absent(given):
            return
        if not isinstance(given, Mapping):
            raise BadRecord(f"`$given` is {show(given)}, but should be an object", *path)
        for key, value in given.items():
            # The same rollouts may serve other recipes, with other modules.
            name = self.name_of(key)
            if name is None or name in self.recipe.idle_primitives:
                continue
            if name not in self.primitives:
                hint = did_you_mean(str(key), self.primitives)
                problem = f"`$given` names `{key}`, which is not a primitive"
                raise BadRecord(f"{problem}; {hint}" if hint else problem, *path)
            primitive = self.primitives[name]
            home = max(primitive.level, EPISODE)
            for_steps = level is None or (level == EPISODE and isinstance(plain(value), list))
            if home != (level or EPISODE) and not (home == STEP and for_steps):
                where = f"so `$given` sets it on each {home!s}"
                raise BadRecord(f"`{key}` is at {primitive.level!s} level, {where}", *path)
            yield primitive
