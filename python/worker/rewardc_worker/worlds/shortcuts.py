"""TextWorld's PDDL games spend nearly all their time on work that they have done before.

They parse the same templates and queries at every step, copy deeply what they never change, and
ground the same problem four times for one game. These replacements give the same games, which a
test holds against the package as it is. They are for the version that the extra pins.
"""

import copy
from functools import cache, lru_cache
from typing import Any

import fast_downward
from textworld.envs.pddl import logic, textgen
from textworld.logic import Rule

#: How many grounded problems are kept, at about a megabyte each.
PROBLEMS = 256


def one_level(value: Any) -> Any:
    """A symbol's context is replaced and never edited, and so is each entry of a context."""
    return list(map(copy.copy, value)) if isinstance(value, list) else copy.copy(value)


def take_shortcuts() -> None:
    parse = cache(textgen._parse_and_convert)
    textgen._parse_and_convert = lambda *text, **rule: one_level(parse(*text, **rule))
    textgen.deepcopy = one_level
    logic._parse_and_convert = lru_cache(PROBLEMS)(logic._parse_and_convert)
    Rule.parse_conjunctive_query = cache(Rule.parse_conjunctive_query)  # type: ignore[method-assign]

    # The second, optimized grounding is only for planning, which no game here asks for.
    ground = lru_cache(PROBLEMS)(fast_downward.pddl2sas)
    fast_downward.pddl2sas = lambda domain, problem, **_: ground(domain, problem)
