"""Walks through some games of ALFWorld, played in the unpatched package.

A walk takes its given actions, and then random ones.
"""

import json
import random
import sys

import textworld
from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
from textworld.envs.pddl import PddlEnv

generator = random.Random(0)


def view_of(state, observation):
    commands = [command for command in state["admissible_commands"] if command != "help"]
    return {"observation": observation.strip(), "commands": commands}


def random_action(commands):
    # Each verb is as likely as any other, or nearly all would be "go".
    verb = generator.choice(sorted({command.split()[0] for command in commands}))
    return generator.choice([command for command in commands if command.startswith(verb)])


def walk(env, given, turns):
    state = env.reset()
    room, instruction = state.feedback.split("=-")[1].split("Your task is to: ")
    steps = [["", {**view_of(state, room), "instruction": instruction.strip()}]]
    while len(steps) <= len(given) + turns and not state["won"]:
        is_given = len(steps) <= len(given)
        action = given[len(steps) - 1] if is_given else random_action(steps[-1][1]["commands"])
        state, _, is_done = env.step(action)
        ending = {"success": state["won"], "done": is_done}
        steps.append([action, {**view_of(state, state.feedback), **ending}])
    return steps


games, turns = json.load(sys.stdin)
played = []
for game, openings in games:
    env = AlfredDemangler(PddlEnv(textworld.EnvInfos()))
    env.load(game)
    played.append([walk(env, given, turns) for given in openings])
print(json.dumps(played), flush=True)
