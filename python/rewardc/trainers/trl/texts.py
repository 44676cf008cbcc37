"""
Decodes what the policy wrote from its tokens.

TRL parses a reply into a thought, tool calls and content. That loses their order, any repetition
and an unclosed tag, all of which a format reward has to see.
"""

from __future__ import annotations

import importlib
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from .samples import TrlGeneration, TrlSample, is_parsed_by_trl

# The names that response templates use for the thought.
TRL_THOUGHT_FIELDS = ("reasoning_content", "reasoning", "thinking")


def trl_messages(completion: Any, sample: TrlSample, tokenizer: Any) -> Any:
    """
    Splits a `rollout_func`'s completion by its mask, since TRL decodes all of it as one message.
    """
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


def decode_trl_completion(
    completion: Any, sample: TrlSample, generation: TrlGeneration
) -> str | None:
    """Returns the policy's turns without their end tokens, or None if TRL parsed nothing."""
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
    """Replaces the thought markers of a model such as Gemma or gpt-oss with `<think>` tags."""
    fields = template.get("fields", {})
    thought = next((fields[name] for name in TRL_THOUGHT_FIELDS if name in fields), None)
    if thought is None or "</think>" in trl_marker_pattern(thought, "close"):
        return text
    # The templates' patterns need the `regex` package, which transformers depends on.
    regex: Any = importlib.import_module("regex")
    for pattern, replacement in (
        (trl_marker_pattern(thought, "open"), "<think>"),
        (trl_marker_pattern(thought, "close"), "</think>"),
        (trl_marker_pattern(template, "start_anchor"), ""),
        (trl_marker_pattern(fields.get("content", {}), "open"), ""),
    ):
        # A marker that the template lacks matches only empty texts.
        text = regex.sub(pattern, lambda match, new=replacement: match[0] and new, text)
    return text


def trl_marker_pattern(container: Mapping[str, Any], name: str) -> str:
    """A response template gives a marker as a text, a list of texts or a pattern."""
    literals = container.get(name, [])
    literals = [literals] if isinstance(literals, str) else sorted(literals, key=len, reverse=True)
    return container.get(f"{name}_pattern") or "|".join(map(re.escape, literals))
