"""Each package's own solutions to some tasks, found without rewardc."""

import json
import sys

kind, tasks = json.load(sys.stdin)
paths = []
if kind == "textworld-express":
    from textworld_express import TextWorldExpressEnv

    env = TextWorldExpressEnv()
    for seed in tasks:
        env.reset(seed=seed, gameFold="train", gameName="cookingworld", generateGoldPath=True)
        paths.append(env.getGoldActionSequence())
else:
    from scienceworld import ScienceWorldEnv

    env = ScienceWorldEnv()
    for variation in tasks:
        env.load("find-plant", variation, "", generateGoldPath=True)
        paths.append(env.get_gold_action_sequence())
print(json.dumps(paths), flush=True)
