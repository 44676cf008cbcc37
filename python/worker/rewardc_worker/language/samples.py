"""What the model has written, and its logits at the tokens that it chose."""

from collections.abc import Iterator
from typing import Any, TypedDict

import torch


class Sample(TypedDict):
    """Node keeps it, unread, from writing until learning."""

    ids: list[int]
    #: The length of the prompt. The critic sees that much.
    start: int
    #: Where the model's own tokens stand. All others were given to it.
    places: list[int]
    #: For each of those, the tokens that it was held to, if it was.
    allowed: list[list[int] | None]
    #: And the log-probability with which it was drawn.
    drawn: list[float]


def in_batches(lengths: list[int], budget: int) -> Iterator[list[int]]:
    """Places of like length, as many as fit into that many tokens once they are padded."""
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[place] > budget:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def distinct(rows: list[list[int]]) -> tuple[list[list[int]], list[int]]:
    """And the place of each row among those. The episodes of a group begin alike."""
    places: dict[tuple[int, ...], int] = {}
    found = [places.setdefault(tuple(row), len(places)) for row in rows]
    return list(map(list, places)), found


def padded(rows: list[list[int]], device: torch.device) -> dict[str, Any]:
    """On the left, so that all rows end together."""
    width = max(map(len, rows))
    ids = torch.tensor([[0] * (width - len(row)) + row for row in rows], device=device)
    mask = torch.tensor([[0] * (width - len(row)) + [1] * len(row) for row in rows], device=device)
    return {
        "input_ids": ids,
        "attention_mask": mask,
        "position_ids": (mask.cumsum(1) - 1).clamp(min=0),
    }


def log_probabilities(logits: torch.Tensor, allowed: list[list[int] | None]) -> torch.Tensor:
    """For each row, over the tokens that it allows."""
    is_allowed = torch.zeros_like(logits, dtype=torch.bool)
    for row, tokens in enumerate(allowed):
        is_allowed[row, slice(None) if tokens is None else tokens] = True
    return logits.float().masked_fill(~is_allowed, -torch.inf).log_softmax(-1)
