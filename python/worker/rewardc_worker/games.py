"""Many open games, on a pool of Gymnasium-style environments."""

import importlib
import importlib.util
import math
import sys
from pathlib import Path
from typing import Any

from .protocol import Json, Refusal, with_options

WORLDS = {
    "textworld-express": "express",
    "textworld": "cooking",
    "scienceworld": "science",
    "alfworld": "alfred",
}


def world_in(path: Path, options: Json) -> Any:
    """The module itself, or what its `World` makes of the options."""
    if not path.is_file():
        raise Refusal(f"cannot load {path}: there is no such file")
    sys.path.insert(0, str(path.resolve().parent))
    spec = importlib.util.spec_from_file_location("rewardc_world", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    world = with_options(getattr(module, "World", lambda: module), options)
    for name in ("splits", "max_steps", "make"):
        if not hasattr(world, name):
            raise Refusal(f"{path} needs `{name}`")
    return world


def is_signal(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(is_signal, value))
    return isinstance(value, bool | int | float | str) or getattr(value, "ndim", None) == 0


def signals_in(info: Json) -> Json:
    """An `info` may hold anything. Recipes read numbers, bools, texts and lists of them."""
    signals = {name: value for name, value in info.items() if is_signal(value)}
    for name, value in signals.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise Refusal(f"the environment gave {value} as `{name}`")
    return {"commands": [], **signals}


def parts_of(given: Any, callee: str, *names: str) -> Any:
    if isinstance(given, tuple) and len(given) == len(names) and isinstance(given[-1], dict):
        return given
    raise Refusal(f"`{callee}` should give ({', '.join(names)}), as in Gymnasium")


class Served:
    def __init__(self, name: str, options: Json) -> None:
        if name in WORLDS:
            module = importlib.import_module(f"rewardc_worker.worlds.{WORLDS[name]}")
            self.world = with_options(module.World, options)
        else:
            self.world = world_in(Path(name), options)
        self.splits = {split: list(tasks) for split, tasks in self.world.splits.items()}
        self.open: dict[int, Any] = {}
        self.idle: list[Any] = []

    def describe(self) -> Json:
        return {
            "splits": {split: len(tasks) for split, tasks in self.splits.items()},
            "maxSteps": self.world.max_steps,
            "maxGames": getattr(self.world, "max_games", 64),
            "isDeterministic": getattr(self.world, "deterministic", False),
        }

    def play(self, moves: list[Json], over: list[int]) -> list[Json]:
        """A move starts its game if it has a `start`, and then takes each of its `actions`."""
        self.idle.extend(self.open.pop(game) for game in over if game in self.open)
        return [self.move(**move) for move in moves]

    def move(self, game: int, actions: list[str], start: Json | None = None) -> Json:
        view = self.reset(game, **start) if start else {}
        for action in actions:
            view = self.step(game, action)
        return view

    def reset(self, game: int, split: str, index: int, seed: int) -> Json:
        self.open[game] = self.idle.pop() if self.idle else self.world.make()
        given = self.open[game].reset(seed=seed, options={"task": self.splits[split][index]})
        observation, info = parts_of(given, "reset", "observation", "info")
        return {"instruction": "", **signals_in(info), "observation": observation}

    def step(self, game: int, action: str) -> Json:
        names = ("observation", "reward", "terminated", "truncated", "info")
        given = parts_of(self.open[game].step(action), "step", *names)
        observation, reward, terminated, truncated, info = given
        return {
            **signals_in({"reward": float(reward), **info}),
            "observation": observation,
            "success": bool(info.get("success", terminated and reward > 0)),
            "done": bool(terminated or truncated),
        }
