"""Random walks through some games of TextWorldExpress, played through the package's own class."""

import json
import random
import sys

from textworld_express import TextWorldExpressEnv

games, tasks, walks, turns = json.load(sys.stdin)
env, generator = TextWorldExpressEnv(), random.Random(0)


def walk(seed):
    observation, info = env.reset(seed=seed, gameFold="train")
    commands = sorted(set(info["validActions"]))
    start = {"instruction": info["taskDescription"], "observation": observation}
    steps, best, is_done = [["", {**start, "commands": commands}]], 0, False
    while len(steps) <= turns and not is_done:
        verb = generator.choice(sorted({command.split()[0] for command in commands}))
        action = generator.choice([command for command in commands if command.startswith(verb)])
        if generator.random() < 0.05:
            action = generator.choice([f" {action}\n", 'say "é\\n"', ""])
        observation, _, is_done, info = env.step(action)
        is_valid, commands = action in commands, sorted(set(info["validActions"]))
        best = max(best, min(info["score"], 1))
        outcome = {"observation": observation, "commands": commands, "valid": is_valid}
        has_won = info["tasksuccess"] or info["score"] >= 1
        steps.append([action, {**outcome, "score": best, "success": has_won, "done": is_done}])
    return steps


played = []
for name, params in games:
    env.load(name, params.replace("+", ","))
    played.append([[walk(seed) for seed in range(tasks)] for _ in range(walks)])
print(json.dumps(played), flush=True)
