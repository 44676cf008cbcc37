"""TextWorld's PDDL games spend nearly all their time on work that they have done before.

They ground a problem anew for each game, parse the same templates and spell the same commands at
every step, and copy deeply what they never change. These replacements give the same games, which a
test holds against the package as it is. They are for the version that the extra pins.
"""

import copy
import gc
import re
from functools import cache, cached_property, lru_cache
from typing import Any

import fast_downward
from textworld.envs.pddl import logic, textgen
from textworld.logic import Rule

from .goals import changed_by

#: How many grounded problems are kept, at a few megabytes each.
PROBLEMS = 256

derive = textgen.ContextSensitiveGrammar.derive
spare_planner = cache(fast_downward.load_lib)


def one_level(value: Any) -> Any:
    """A symbol's context is replaced and never edited, and so is each entry of a context."""
    return list(map(copy.copy, value)) if isinstance(value, list) else copy.copy(value)


class State(logic.PddlState):
    """It lists its facts once for each move, and loads its planner only if it is played."""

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


@lru_cache(PROBLEMS)
def first_state(problem: str, rules: Any) -> State:
    state = State(spare_planner(), problem, rules)
    state.commands = {}
    del state.downward_lib
    return state


def new_state(planner: Any, problem: str, rules: Any) -> State:
    state = copy.copy(first_state(problem, rules))
    for name in ("_facts", "_vars_by_name", "_vars_by_type", "_var_counts"):
        table = copy.copy(getattr(state, name))
        for key, value in table.items():
            table[key] = value.copy() if isinstance(value, set) else value
        setattr(state, name, table)
    state.planner = planner
    return state


@cache
def is_lasting(template: str, domain: str) -> bool:
    """Whether its text is the same in every state: it calls no rule, and asks for no fluent."""
    return "#" not in template and changed_by(domain).isdisjoint(re.findall(r"(\w+)\(", template))


def derive_once(grammar: Any, template: str, context: Any) -> str:
    state = context["state"]
    if not is_lasting(template, state._logic.domain):
        return derive(grammar, template, context)
    key = (template, *((slot.name, value.name) for slot, value in context["mapping"].items()))
    if key not in state.commands:
        state.commands[key] = derive(grammar, template, context)
    return state.commands[key]


def take_shortcuts() -> None:
    parse, ground = cache(textgen._parse_and_convert), lru_cache(1)(fast_downward.pddl2sas)
    replacements: list[tuple[Any, str, Any]] = [
        (textgen, "_parse_and_convert", lambda *text, **rule: one_level(parse(*text, **rule))),
        (textgen, "deepcopy", one_level),
        (textgen.ContextSensitiveGrammar, "derive", derive_once),
        (Rule, "parse_conjunctive_query", cache(Rule.parse_conjunctive_query)),
        (logic, "GameLogic", lru_cache(PROBLEMS)(logic.GameLogic)),
        (logic, "PddlState", new_state),
        # The second, optimized grounding is only for planning, which no game here asks for.
        (fast_downward, "pddl2sas", lambda domain, problem, **_: ground(domain, problem)),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)
    # Or the collector would walk all those problems again and again.
    gc.set_threshold(100_000)
