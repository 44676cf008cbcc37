"""Cuts scripts without spaces into pieces of about a word's length, as `unspaced.ts` does."""

from __future__ import annotations

import re

# A Han character, or a run of Thai, Lao, Tibetan, Myanmar, Khmer, the Tai scripts, Balinese, kana,
# Bopomofo, Yi or Javanese.
UNSPACED = re.compile(
    r"[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
    r"|([\u0e00-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\u3040-\u312f"
    r"\ua000-\ua48f\ua980-\ua9df\uff66-\uff9f]+)"
)

# A piece begins at each letter that is the lowest within this distance, about every fifth.
PIECE_REACH = 2


def with_spaces(text: str) -> str:
    if text.isascii():
        return text
    return UNSPACED.sub(lambda found: f" {cut_up(found[1]) if found[1] else found[0]} ", text)


def cut_up(run: str) -> str:
    def is_lowest(at: int) -> bool:
        return run[at] == min(run[max(at - PIECE_REACH, 0) : at + PIECE_REACH + 1])

    return "".join(f" {letter}" if is_lowest(at) else letter for at, letter in enumerate(run))
