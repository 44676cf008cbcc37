"""Splits text in scripts without spaces into pieces of about a word, as `unspaced.ts` does."""

from __future__ import annotations

import re

# A Han character, or a run of Thai, Lao, Tibetan, Myanmar, Khmer, the Tai scripts, Balinese, kana,
# Bopomofo, Yi or Javanese.
UNSPACED_SCRIPT = re.compile(
    r"[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
    r"|([\u0e00-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\u3040-\u312f"
    r"\ua000-\ua48f\ua980-\ua9df\uff66-\uff9f]+)"
)

# A piece begins at each letter whose code point is the lowest within this distance. That is about
# every fifth letter.
LOCAL_MINIMUM_RADIUS = 2


def segment_unspaced(text: str) -> str:
    if text.isascii():
        return text
    return UNSPACED_SCRIPT.sub(
        lambda match: f" {split_at_local_minima(match[1]) if match[1] else match[0]} ", text
    )


def split_at_local_minima(run: str) -> str:
    def is_lowest(at: int) -> bool:
        return run[at] == min(
            run[max(at - LOCAL_MINIMUM_RADIUS, 0) : at + LOCAL_MINIMUM_RADIUS + 1]
        )

    return "".join(f" {letter}" if is_lowest(at) else letter for at, letter in enumerate(run))
