"""Summarizes a torch tensor of logits, with the Triton kernel if possible and else in chunks."""

from __future__ import annotations

import importlib
from collections.abc import Collection
from typing import Any

from .chunked import summarize_in_chunks
from .triton_kernel import LOGITS_KERNEL


def summarize_tensor(logits: Any, mask: Any, parts: Collection[str]) -> dict[str, Any]:
    """
    Returns each of `parts` ("entropy", "top1", "top2") as [episodes, tokens], on the same device.

    `logits` is [episodes, tokens, vocabulary] with any strides, and is never copied as a whole. A
    row with NaN or +inf, or with no finite logit, gives NaN. Where `mask` is false, the results are
    undefined. This does not synchronize with the device.
    """
    torch: Any = importlib.import_module("torch")
    logits = logits.detach()
    if not parts or logits.numel() == 0:
        return {part: logits.new_full(mask.shape, torch.nan, dtype=torch.float32) for part in parts}

    # The kernel computes in 32 bits.
    fits_kernel = logits.is_cuda and logits.dtype != torch.float64
    summaries = LOGITS_KERNEL.summarize(logits, mask) if fits_kernel else None
    summaries = summaries or summarize_in_chunks(logits, mask, parts)
    return {part: summaries[part] for part in parts}
