"""ALFWorld's text games, with DERL's splits."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import textworld
from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
from textworld.envs.pddl import PddlEnv

from ..protocol import Json, UserError, expect_whole
from .common import MAX_TOTALS, Reset, Step, splits_of
from .goals import Atom, Goal, fluents_of
from .patches import patch_textworld

UNSEEN_TYPES = ("pick_cool_then_place_in_recep", "pick_two_obj_and_place")
#: One in this many training games is held out for validation.
HOLD_OUT_EVERY = 5


def games_in(root: Path, fold: str) -> list[Path]:
    """Lists the solvable games. Like ALFWorld, it skips sliced things and movable receptacles."""
    games = sorted(root.glob(f"**/{fold}/*/*/game.tw-pddl"))
    return [
        game
        for game in games
        if not any(word in game.parent.parent.name for word in ("movable", "Sliced"))
        and json.loads(game.read_text()).get("solvable")
    ]


class World:
    max_totals = MAX_TOTALS
    deterministic = True
    max_games = 32

    def __init__(
        self,
        name: str = "",
        types: int = 4,
        turns: int = 50,
        tasks: int = 10_000,
        tests: int = 140,
    ) -> None:
        expect_whole(1, turns=turns, tasks=tasks, tests=tests)
        if types not in (4, 6):
            raise UserError(f"`types` is {types}, but should be 4 or 6")
        root = Path(name or os.environ.get("ALFWORLD_DATA") or Path.home() / ".cache" / "alfworld")

        def is_seen(game: Path) -> bool:
            return types == 6 or not game.parent.parent.name.startswith(UNSEEN_TYPES)

        games = list(filter(is_seen, games_in(root, "train") or games_in(root, "valid_train")))
        if not games:
            hint = "run `alfworld-download`, or name their folder, as in alfworld:DIR"
            raise UserError(f"there are no games of ALFWorld to train on in {root}", hint)
        unseen = games_in(root, "valid_unseen")
        patch_textworld()
        self.max_steps = turns
        self.splits = splits_of(
            [game for number, game in enumerate(games, 1) if number % HOLD_OUT_EVERY],
            tasks,
            tests,
            validation=games[HOLD_OUT_EVERY - 1 :: HOLD_OUT_EVERY],
            L0=list(filter(is_seen, games_in(root, "valid_seen"))),
            L1=list(filter(is_seen, unseen)),
            L2=[game for game in unseen if not is_seen(game)],
        )

    def make(self) -> "Game":
        return Game()


def atoms_in(facts: Iterable[Any]) -> set[Atom]:
    return {
        (fact.name.lower(), *(argument.name.lower() for argument in fact.arguments))
        for fact in facts
        if not fact.is_negation
    }


GOALS: dict[Path, Goal] = {}


def goal_of(path: Path, first_facts: Iterable[Any]) -> Goal:
    if path not in GOALS:
        game = json.loads(path.read_text())
        fluents = fluents_of(game["pddl_domain"])
        GOALS[path] = Goal(game["pddl_problem"], fluents, atoms_in(first_facts))
    return GOALS[path]


class Game:
    def __init__(self) -> None:
        self.env: Any = AlfredDemangler(PddlEnv(textworld.EnvInfos()))
        self.path: Path | None = None

    def reset(self, seed: int, options: Json) -> Reset:
        path: Path = options["task"]
        if path != self.path:
            self.env.load(str(path))
            self.path = path
        state = self.env.reset()
        self.goal = goal_of(path, state["_facts"])
        room, _, task = state.feedback.partition("Your task is to: ")
        observation = room.split("=-", 1)[-1].strip()
        return observation, {"instruction": task.strip(), **self.info_of(state)}

    def step(self, action: str) -> Step:
        is_valid = action.strip() in self.env.state["admissible_commands"]
        state, _, has_won = self.env.step(action)
        info = {**self.info_of(state), "valid": is_valid}
        return state.feedback.strip(), has_won, has_won, False, info

    def info_of(self, state: Any) -> Json:
        fluents = self.goal.fluents
        facts = atoms_in(fact for fact in state["_facts"] if fact.name.lower() in fluents)
        return {
            "commands": [command for command in state["admissible_commands"] if command != "help"],
            "score": self.goal.share_met(facts),
            "state": hashlib.sha256(repr(sorted(facts)).encode()).hexdigest()[:24],
        }
