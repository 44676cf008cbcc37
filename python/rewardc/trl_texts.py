"""What the policy wrote, decoded from its tokens.

TRL parses a reply into a thought, tool calls and the rest. That loses their order, any repetition
and an unclosed tag, all of which a reward for the format has to see.
"""

from __future__ import annotations

import importlib
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from .trl_samples import TrlGeneration, TrlSample, is_parsed_by_trl

# What response templates call the thought.
TRL_THOUGHT_FIELDS = ("reasoning_content", "reasoning", "thinking")


def trl_messages(completion: Any, sample: TrlSample, tokenizer: Any) -> Any:
    """TRL decodes all that a `rollout_func` gives as one message, the environment's part too."""
    is_one_message = isinstance(completion, str) or len(completion) == 1
    if not is_one_message or sum(map(len, sample.turns)) == len(sample.ids):
        return completion
    bounds = {
        0,
        len(sample.ids),
        *(end for turn in sample.turns for end in (turn.start, turn.stop)),
    }
    return [
        {
            "role": "assistant" if range(start, stop) in sample.turns else "tool",
            "content": tokenizer.decode(sample.ids[start:stop], skip_special_tokens=True),
        }
        for start, stop in pairwise(sorted(bounds))
    ]


def written_trl_text(completion: Any, sample: TrlSample, generation: TrlGeneration) -> str | None:
    """The policy's turns without their end tokens, or None where TRL has parsed nothing."""
    tokenizer = generation.tokenizer
    if isinstance(completion, str) or not is_parsed_by_trl(tokenizer):
        return None
    template = getattr(tokenizer, "response_template", None) or {}
    texts = []
    for turn in sample.turns:
        ids = sample.ids[turn.start : turn.stop]
        if ids and ids[-1] in generation.end_ids:
            ids = ids[:-1]
        texts.append(with_think_tags(tokenizer.decode(ids), template))
    return "\n".join(filter(None, texts))


def with_think_tags(text: str, template: Mapping[str, Any]) -> str:
    """Respells in place the markers of a model that has no `<think>`, such as Gemma or gpt-oss."""
    fields = template.get("fields", {})
    thought = next((fields[name] for name in TRL_THOUGHT_FIELDS if name in fields), None)
    if thought is None or "</think>" in trl_marker_pattern(thought, "close"):
        return text
    # The patterns are written for this module, which transformers depends on.
    regex: Any = importlib.import_module("regex")
    for pattern, spelling in (
        (trl_marker_pattern(thought, "open"), "<think>"),
        (trl_marker_pattern(thought, "close"), "</think>"),
        (trl_marker_pattern(template, "start_anchor"), ""),
        (trl_marker_pattern(fields.get("content", {}), "open"), ""),
    ):
        # A marker that the template lacks matches only empty texts.
        text = regex.sub(pattern, lambda found, new=spelling: found[0] and new, text)
    return text


def trl_marker_pattern(holder: Mapping[str, Any], name: str) -> str:
    """A response template gives a marker as a text, a list of texts or a pattern."""
    literals = holder.get(name, [])
    literals = [literals] if isinstance(literals, str) else sorted(literals, key=len, reverse=True)
    return holder.get(f"{name}_pattern") or "|".join(map(re.escape, literals))
