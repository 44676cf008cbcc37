"""Summaries of logits by torch's own operations, a few rows at a time.

A first pass finds each row's highest logits. A second takes every logit's gap to the highest, and
sums `weight = exp(gap)` and `weight * gap` in two small buffers that stay in the CPU's cache. Then
`entropy = log(total) - moment / total`, in which nothing cancels. torch adds in a cascade, so 32
bits are enough. A matrix product would not be: a trainer may have lowered its precision.
"""

from __future__ import annotations

import importlib
import math
from collections.abc import Collection, Iterator
from typing import Any

# The most logits in a chunk: for each thread of the CPU, and on other devices.
CHUNK_LOGITS_PER_THREAD = 400_000
CHUNK_LOGITS_ON_DEVICE = 2**25
# The buffers take at most this share of the logits' memory, but for small tensors.
CHUNK_MEMORY_SHARE = 0.04
SMALL_CHUNK_LOGITS = 2**16

LogitsChunk = tuple[slice, slice]


def summarize_in_chunks(logits: Any, mask: Any, parts: Collection[str]) -> dict[str, Any]:
    torch: Any = importlib.import_module("torch")
    dtype = torch.promote_types(logits.dtype, torch.float32)
    top, second, total, moment = logits.new_zeros((4, *mask.shape), dtype=dtype)
    vocabulary = logits.shape[-1]
    rows = rows_in_logits_chunk(torch, logits)

    block = 1 << (vocabulary.bit_length() // 2)
    # For each row, this pass holds a few blocks' worth of numbers.
    for chunk in logits_chunks(mask, rows * max(block // 8, 1)):
        if "top2" in parts:
            top[chunk], second[chunk] = two_highest_logits(torch, logits[chunk], block).unbind(-1)
        else:
            top[chunk] = logits[chunk].amax(-1)

    buffers = logits.new_empty((2, rows * vocabulary), dtype=dtype)
    for chunk in logits_chunks(mask, rows):
        source, highest = logits[chunk], top[chunk].unsqueeze(-1)
        gaps, weights = buffers[:, : source.numel()].view(2, *source.shape)
        # To mix two types, torch would make a copy of its own.
        torch.sub(source if source.dtype == dtype else gaps.copy_(source), highest, out=gaps)
        # On some CPUs `exp2` is four times as fast as `exp`.
        torch.exp2(gaps.mul_(math.log2(math.e)), out=weights)
        torch.sum(weights, -1, out=total[chunk])
        if "entropy" in parts:
            # A logit of -inf gives 0 * -inf. A row that is at fault has NaN in its total.
            torch.nansum(weights.mul_(gaps), -1, out=moment[chunk])

    summaries = {"top1": 1 / total}
    if "entropy" in parts:
        summaries["entropy"] = total.log() - math.log(2) * moment / total
    if "top2" in parts:
        summaries["top2"] = (second - top).exp() / total
    return summaries


def rows_in_logits_chunk(torch: Any, logits: Any) -> int:
    """torch shares a sum among its threads by rows, so each thread gets as many."""
    episodes, tokens, vocabulary = logits.shape
    on_cpu = logits.device.type == "cpu"
    threads = torch.get_num_threads() if on_cpu else 1
    fastest = CHUNK_LOGITS_PER_THREAD if on_cpu else CHUNK_LOGITS_ON_DEVICE
    # A logit takes four bytes in each of the two buffers.
    affordable = int(CHUNK_MEMORY_SHARE * logits.numel() * logits.element_size() / 8)
    most = min(max(affordable, SMALL_CHUNK_LOGITS) // vocabulary, episodes * tokens)
    rows = min(threads * max(fastest // vocabulary, 1), most)
    return rows - rows % threads or max(rows, 1)


def logits_chunks(mask: Any, rows: int) -> Iterator[LogitsChunk]:
    """Slices of episodes and tokens, with at most so many rows, that cover the mask.

    To look at a mask on another device would be to wait for it, so there they cover everything.
    """
    episodes, tokens = mask.shape
    seen = mask.numpy() if mask.device.type == "cpu" else None
    height = max(rows // tokens, 1)
    for episode in range(0, episodes, height):
        band = slice(episode, episode + height)
        places = range(tokens) if seen is None else seen[band].any(0).nonzero()[0].tolist()
        covered = 0
        for token in places:
            if token >= covered:
                covered = min(token + rows, places[-1] + 1)
                yield band, slice(token, covered)


def two_highest_logits(torch: Any, logits: Any, block: int) -> Any:
    """`topk` is slow, so it gets only the best block, the others' peaks, and the remainder."""
    blocks = logits.unfold(-1, block, block)
    peaks = blocks.amax(-1)
    best = peaks.argmax(-1, keepdim=True)
    candidates = [
        blocks.gather(-2, best.unsqueeze(-1).expand(-1, -1, 1, block)).squeeze(-2),
        peaks.scatter_(-1, best, -math.inf),
        logits[..., peaks.shape[-1] * block :],
    ]
    # Under autocast, `cat` refuses the other kind of 16-bit float.
    with torch.autocast("cpu", enabled=False), torch.autocast("cuda", enabled=False):
        return torch.cat(candidates, -1).topk(2).values
