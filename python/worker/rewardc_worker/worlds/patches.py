"""Monkey patches that add caches to TextWorld's PDDL games.

Unpatched, a game spends nearly all its time on repeated work: it grounds its problem anew,
parses the same templates and derives the same commands at every step, and deep-copies what never
changes. A test checks that the patched games equal the unpatched ones. The patches are for the
version that the extra pins.
"""

import copy
import gc
import re
from functools import cache, cached_property, lru_cache
from typing import Any

import fast_downward
from textworld.envs.pddl import logic, textgen
from textworld.logic import Rule

from .goals import fluents_of

#: How many grounded problems are kept, at a few megabytes each.
MAX_CACHED_PROBLEMS = 256

derive = textgen.ContextSensitiveGrammar.derive
spare_planner = cache(fast_downward.load_lib)


def shallow_copy(value: Any) -> Any:
    """Replaces `deepcopy`. A shallow copy is enough, because contexts are never edited in place."""
    return list(map(copy.copy, value)) if isinstance(value, list) else copy.copy(value)


class State(logic.PddlState):
    """A state that caches its facts between moves, and loads its planner only when it is played."""

    planner: Any
    commands: dict[tuple[Any, ...], str]

    @cached_property
    def downward_lib(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        self.planner.load_sas(self.sas.encode())
        return self.planner

    @cached_property
    def facts(self) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        return tuple(super().facts)

    def apply(self, action: Any) -> Any:
        vars(self).pop("facts", None)
        return super().apply(action)


@lru_cache(MAX_CACHED_PROBLEMS)
def initial_state(problem: str, rules: Any) -> State:
    state = State(spare_planner(), problem, rules)
    state.commands = {}
    del state.downward_lib
    return state


def new_state(planner: Any, problem: str, rules: Any) -> State:
    state = copy.copy(initial_state(problem, rules))
    for name in ("_facts", "_vars_by_name", "_vars_by_type", "_var_counts"):
        table = copy.copy(getattr(state, name))
        for key, value in table.items():
            table[key] = value.copy() if isinstance(value, set) else value
        setattr(state, name, table)
    state.planner = planner
    return state


@cache
def is_static(template: str, domain: str) -> bool:
    """Whether a template gives the same text in every state: it uses no rule and no fluent."""
    return "#" not in template and fluents_of(domain).isdisjoint(re.findall(r"(\w+)\(", template))


def derive_once(grammar: Any, template: str, context: Any) -> str:
    state = context["state"]
    if not is_static(template, state._logic.domain):
        return derive(grammar, template, context)
    key = (template, *((slot.name, value.name) for slot, value in context["mapping"].items()))
    if key not in state.commands:
        state.commands[key] = derive(grammar, template, context)
    return state.commands[key]


def patch_textworld() -> None:
    parse, ground = cache(textgen._parse_and_convert), lru_cache(1)(fast_downward.pddl2sas)
    replacements: list[tuple[Any, str, Any]] = [
        (textgen, "_parse_and_convert", lambda *text, **rule: shallow_copy(parse(*text, **rule))),
        (textgen, "deepcopy", shallow_copy),
        (textgen.ContextSensitiveGrammar, "derive", derive_once),
        (Rule, "parse_conjunctive_query", cache(Rule.parse_conjunctive_query)),
        (logic, "GameLogic", lru_cache(MAX_CACHED_PROBLEMS)(logic.GameLogic)),
        (logic, "PddlState", new_state),
        # The second, optimized grounding is only for planning, which no game here asks for.
        (fast_downward, "pddl2sas", lambda domain, problem, **_: ground(domain, problem)),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)
    # Otherwise the garbage collector would keep traversing the cached problems.
    gc.set_threshold(100_000)
