"""A small environment in Python: add up to a number. Try `--env ./examples/counting.py`."""

splits = {"train": [3, 4, 5, 6], "test": [7]}
max_steps = 8
deterministic = True


class Counting:
    def reset(self, seed: int, options: dict) -> tuple:
        self.goal, self.total = options["task"], 0
        return self.sight(), {"instruction": "add up to the goal", **self.info()}

    def step(self, action: str) -> tuple:
        self.total += {"add one": 1, "add two": 2}.get(action, 0)
        return self.sight(), self.total == self.goal, self.total >= self.goal, False, self.info()

    def sight(self) -> str:
        return "One is missing." if self.goal - self.total == 1 else "Several are missing."

    def info(self) -> dict:
        score = self.total / self.goal if self.total <= self.goal else 0
        return {
            "commands": ["add one", "add two", "wait"],
            "score": score,
            "state": str(self.total),
        }


def make() -> Counting:
    return Counting()
