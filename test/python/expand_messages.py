"""Reads [episode, needs] pairs as JSON, and writes what `expand_messages` makes of each."""

import copy
import json
import sys

from rewardc.data.chat.expand import ChatNeeds, expand_messages
from rewardc.errors import BadRecord


def outcome(episode, needs):
    before = copy.deepcopy(episode)
    try:
        expanded = expand_messages(episode, ChatNeeds(*needs))
    except BadRecord as fault:
        return str(fault)
    assert episode == before
    return expanded


json.dump([outcome(*pair) for pair in json.load(sys.stdin.buffer)], sys.stdout)
