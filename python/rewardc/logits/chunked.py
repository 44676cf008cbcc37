"""
Summarizes logits with plain torch operations, a few rows at a time.

The first pass finds each row's highest logits. The second computes each logit's `gap` to the
highest, and sums `weight = exp(gap)` into `total` and `weight * gap` into `moment`, using two small
buffers that stay in the CPU's cache. Then `entropy = log(total) - moment / total`, which has no
cancellation. torch uses cascade summation, so float32 is accurate enough. A matrix product would
not be, since a trainer may have lowered its precision.
"""

from __future__ import annotations

import importlib
import math
from collections.abc import Collection, Iterator
from typing import Any

# The largest chunk, in logits: per thread on a CPU, and in total on other devices.
MAX_CHUNK_LOGITS_PER_THREAD = 400_000
MAX_CHUNK_LOGITS_ON_DEVICE = 2**25
# The buffers take at most this share of the logits' memory, unless the chunk is small anyway.
MAX_CHUNK_MEMORY_SHARE = 0.04
SMALL_CHUNK_LOGITS = 2**16

LogitsChunk = tuple[slice, slice]


def summarize_in_chunks(logits: Any, mask: Any, parts: Collection[str]) -> dict[str, Any]:
    torch: Any = importlib.import_module("torch")
    dtype = torch.promote_types(logits.dtype, torch.float32)
    top, second, total, moment = logits.new_zeros((4, *mask.shape), dtype=dtype)
    vocabulary = logits.shape[-1]
    rows = rows_in_logits_chunk(torch, logits)

    block = 1 << (vocabulary.bit_length() // 2)
    # This pass needs only a few blocks of memory per row, so its chunks can be larger.
    for chunk in logits_chunks(mask, rows * max(block // 8, 1)):
        if "top2" in parts:
            top[chunk], second[chunk] = two_highest_logits(torch, logits[chunk], block).unbind(-1)
        else:
            top[chunk] = logits[chunk].amax(-1)

    buffers = logits.new_empty((2, rows * vocabulary), dtype=dtype)
    for chunk in logits_chunks(mask, rows):
        source, highest = logits[chunk], top[chunk].unsqueeze(-1)
        gaps, weights = buffers[:, : source.numel()].view(2, *source.shape)
        # The explicit copy avoids the temporary that torch allocates for mixed dtypes.
        torch.sub(source if source.dtype == dtype else gaps.copy_(source), highest, out=gaps)
        # On some CPUs `exp2` is four times as fast as `exp`.
        torch.exp2(gaps.mul_(math.log2(math.e)), out=weights)
        torch.sum(weights, -1, out=total[chunk])
        if "entropy" in parts:
            # A logit of -inf gives 0 * -inf, which `nansum` skips. An invalid row still has NaN in
            # its total.
            torch.nansum(weights.mul_(gaps), -1, out=moment[chunk])

    summaries = {"top1": 1 / total}
    if "entropy" in parts:
        summaries["entropy"] = total.log() - math.log(2) * moment / total
    if "top2" in parts:
        summaries["top2"] = (second - top).exp() / total
    return summaries


def rows_in_logits_chunk(torch: Any, logits: Any) -> int:
    """torch divides a sum among its threads by rows, so the count is a multiple of the threads."""
    episodes, tokens, vocabulary = logits.shape
    on_cpu = logits.device.type == "cpu"
    threads = torch.get_num_threads() if on_cpu else 1
    cache_limit = MAX_CHUNK_LOGITS_PER_THREAD if on_cpu else MAX_CHUNK_LOGITS_ON_DEVICE
    # A logit takes four bytes in each of the two buffers.
    memory_limit = int(MAX_CHUNK_MEMORY_SHARE * logits.numel() * logits.element_size() / 8)
    max_rows = min(max(memory_limit, SMALL_CHUNK_LOGITS) // vocabulary, episodes * tokens)
    rows = min(threads * max(cache_limit // vocabulary, 1), max_rows)
    return rows - rows % threads or max(rows, 1)


def logits_chunks(mask: Any, rows: int) -> Iterator[LogitsChunk]:
    """
    Yields slices of episodes and tokens that cover the mask, each of at most `rows` rows.

    Reading a mask that is not on the CPU would synchronize, so there the slices cover every token.
    """
    episodes, tokens = mask.shape
    host_mask = mask.numpy() if mask.device.type == "cpu" else None
    height = max(rows // tokens, 1)
    for episode in range(0, episodes, height):
        band = slice(episode, episode + height)
        positions = (
            range(tokens) if host_mask is None else host_mask[band].any(0).nonzero()[0].tolist()
        )
        covered = 0
        for token in positions:
            if token >= covered:
                covered = min(token + rows, positions[-1] + 1)
                yield band, slice(token, covered)


def two_highest_logits(torch: Any, logits: Any, block: int) -> Any:
    """
    `topk` is slow, so it sees only the best block, the other blocks' maxima, and the remainder.
    """
    blocks = logits.unfold(-1, block, block)
    maxima = blocks.amax(-1)
    best = maxima.argmax(-1, keepdim=True)
    candidates = [
        blocks.gather(-2, best.unsqueeze(-1).expand(-1, -1, 1, block)).squeeze(-2),
        maxima.scatter_(-1, best, -math.inf),
        logits[..., maxima.shape[-1] * block :],
    ]
    # Under autocast to float16, `cat` rejects bfloat16, and the reverse.
    with torch.autocast("cpu", enabled=False), torch.autocast("cuda", enabled=False):
        return torch.cat(candidates, -1).topk(2).values
