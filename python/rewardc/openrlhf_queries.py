"""Finds the reply in a query of OpenRLHF, which is the decoded tokens of prompt and reply."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from .errors import refuse, show

# What ends a turn in Qwen, Llama, DeepSeek, Mistral, Gemma and the like.
END_OF_TURN = r"(?:<[|｜][^<>\s]+[|｜]>|</s>|<eos>|<end_of_turn>|<turn\|>)\Z"
# One character, or one special token however often a processor has repeated it for an image.
QUERY_PIECE = r"(<\|[^<>\s]+\|>)\1*|\S"
# Fewer characters of a cut prompt could stand at the start of a query by chance.
SHORTEST_CUT_PROMPT = 16


def reply_in_query(query: str, prompt: str, special_tokens: Sequence[str] | None) -> str:
    reply = (
        query[len(prompt) :] if query.startswith(prompt) else after_changed_prompt(query, prompt)
    )
    if special_tokens is None:
        return re.sub(END_OF_TURN, "", reply)
    return re.sub("|".join(map(re.escape, sorted(special_tokens, key=len)[::-1])), "", reply)


def after_changed_prompt(query: str, prompt: str) -> str:
    """A long prompt loses its start, and a tokenizer may change spaces and normalize Unicode."""
    # The cut may fall inside a character.
    query = query.lstrip("\ufffd")
    pieces = list(re.finditer(QUERY_PIECE, query))
    texts = [piece[1] or piece[0] for piece in pieces]
    spellings = {prompt, *(unicodedata.normalize(form, prompt) for form in ("NFC", "NFKC"))}
    length = max(prompt_overlap(spelling, "".join(texts)) for spelling in spellings)
    if length == 0:
        refuse(
            f"the query {show(query)} starts neither with its prompt nor with the end of it, "
            "so the reply cannot be told from the prompt",
            hint="see whether the tokenizer decodes the prompt as it was written",
        )
    last = pieces[bisect_left(list(accumulate(map(len, texts))), length)]
    return query[last.end() :].removeprefix(prompt[len(prompt.rstrip()) :])


def prompt_overlap(prompt: str, squeezed_query: str) -> int:
    """The length of the longest end of the prompt that starts the query, both without spaces."""
    squeezed = "".join(piece[1] or piece[0] for piece in re.finditer(QUERY_PIECE, prompt))
    if squeezed_query.startswith(squeezed):
        return len(squeezed)
    opening = squeezed_query[:SHORTEST_CUT_PROMPT]
    start = squeezed.find(opening) if opening else -1
    while start >= 0 and not squeezed_query.startswith(squeezed[start:]):
        start = squeezed.find(opening, start + 1)
    return 0 if start < 0 else len(squeezed) - start
