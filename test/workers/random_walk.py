"""Random walks through some games of ALFWorld, played in the unpatched package."""

import json
import random
import sys

import textworld
from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
from textworld.envs.pddl import PddlEnv

games, turns = json.load(sys.stdin)
generator, walks = random.Random(0), []
for game in games:
    env = AlfredDemangler(PddlEnv(textworld.EnvInfos()))
    env.load(game)
    state = env.reset()
    walks.append([])
    for _ in range(turns):
        # Each verb is as likely as any other, or nearly all would be "go".
        commands = [command for command in state["admissible_commands"] if command != "help"]
        verb = generator.choice(sorted({command.split()[0] for command in commands} - {"look"}))
        action = generator.choice([command for command in commands if command.startswith(verb)])
        state, _, _ = env.step(action)
        walks[-1].append([commands, action, state.feedback.strip()])
print(json.dumps(walks), flush=True)
