"""TextWorldExpress. All games run in one JVM, each behind an interface of its own."""

import json
from typing import Any

from textworld_express import TextWorldExpressEnv

from ..protocol import Json, UserError, expect_whole
from .common import MAX_TOTALS, Reset, Step, expect_java, splits_of


class World:
    max_totals = MAX_TOTALS
    deterministic = True

    def __init__(
        self,
        name: str = "cookingworld",
        params: str = "",
        turns: int = 50,
        tasks: int = 1000,
        tests: int = 100,
    ) -> None:
        """`params` are the game's parameters, joined by `+`."""
        expect_whole(1, turns=turns, tasks=tasks, tests=tests)
        expect_java()
        self.host = TextWorldExpressEnv()
        self.game = (name, params.replace("+", ","))
        try:
            self.host.load(*self.game)
        except ValueError as error:
            raise UserError(str(error).strip().removeprefix("ERROR: ")) from None
        self.max_steps = turns
        self.splits = splits_of(
            [("train", seed) for seed in self.host.getValidSeedsTrain()],
            tasks,
            tests,
            validation=[("dev", seed) for seed in self.host.getValidSeedsDev()],
            test=[("test", seed) for seed in self.host.getValidSeedsTest()],
        )

    def make(self) -> "Game":
        jvm: Any = self.host._gateway.jvm
        server = jvm.textworldexpress.runtime.PythonInterface()
        server.load(*self.game)
        return Game(server)


class Game:
    def __init__(self, server: Any) -> None:
        self.server = server
        self.commands: list[str] = []

    def reset(self, seed: int, options: Json) -> Reset:
        fold, number = options["task"]
        state = self.read(self.server.generateNewGameJSON(number, fold, False))
        instruction = self.server.getTaskDescription()
        return state["observation"], {"instruction": instruction, "commands": self.commands}

    def step(self, action: str) -> Step:
        is_valid = action in self.commands
        state = self.read(self.server.stepJSON(action))
        has_won = state["tasksuccess"] or state["score"] >= 1
        info = {
            "commands": self.commands,
            "valid": is_valid,
            "score": min(max(state["score"], 0), 1),
        }
        return state["observation"], has_won, has_won or state["taskfailure"], False, info

    def read(self, text: str) -> Json:
        state = json.loads(text)
        self.commands = sorted(set(state["validActions"]))
        return state
