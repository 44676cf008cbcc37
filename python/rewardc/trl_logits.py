"""Summaries of the logits of the policy that TRL has just sampled from.

TRL never holds whole logits. Its forward pass gathers the head's weights, however they are sharded,
and hands them with the hidden states to a function that gives log-probabilities and entropy. For
one pass without gradients, `TrlSummaryHead` stands in for that function.
"""

from __future__ import annotations

import importlib
from typing import Any

import numpy as np

from .tensor_logits import summarize_tensor
from .trl_internals import refuse_trl_version, replaced_in_trl

TRL_SUMMARY_PARTS = ("entropy", "top1", "top2", "choices")
# The most logits that exist at once: 128 MiB in 32 bits.
TRL_LOGITS_AT_ONCE = 2**25


class TrlSummaryHead:
    def __init__(self, temperature: float) -> None:
        self.temperature = temperature

    def apply(
        self,
        hidden: Any,
        weight: Any,
        bias: Any,
        _targets: Any,
        _temperature: float,
        _chunk_size: int,
        softcap: float | None,
        scale: float,
        *_: Any,
    ) -> tuple[Any, ...]:
        """The summaries, as [positions, parts], take the entropy's place among the results."""
        torch: Any = importlib.import_module("torch")
        choices = len(weight)
        summaries = []
        for chunk in hidden.split(max(TRL_LOGITS_AT_ONCE // choices, 1)):
            logits = torch.nn.functional.linear(chunk.to(weight.dtype), weight, bias).float()
            logits.mul_(scale)
            if softcap is not None:
                logits.div_(softcap).tanh_().mul_(softcap)
            logits.div_(self.temperature)
            mask = logits.new_ones((1, len(chunk)), dtype=torch.bool)
            parts = summarize_tensor(logits[None], mask, TRL_SUMMARY_PARTS[:-1])
            parts["choices"] = logits.new_full(mask.shape, choices)
            summaries.append(torch.cat([parts[part] for part in TRL_SUMMARY_PARTS]).T)
            del logits
        return hidden.new_zeros(len(hidden)), torch.cat(summaries), None, None, None, None


def summarize_trl_policy(
    trainer: Any, prompts: list[list[int]], completions: list[list[int]]
) -> list[np.ndarray]:
    """For each completion, [tokens, parts]. Every process runs the model equally often."""
    torch: Any = importlib.import_module("torch")
    helpers = importlib.import_module("trl.trainer.utils")
    model, args = trainer.model, trainer.args
    head = TrlSummaryHead((args.generation_kwargs or {}).get("temperature", args.temperature))
    is_training = model.training
    size = args.per_device_train_batch_size if is_training else args.per_device_eval_batch_size

    summaries = []
    model.eval()
    try:
        with torch.no_grad(), replaced_in_trl(helpers, "_ChunkedLogProbFunction", head):
            for start in range(0, len(prompts), size):
                batch = slice(start, start + size)
                summaries += summarize_trl_batch(trainer, prompts[batch], completions[batch])
    finally:
        model.train(is_training)
    return summaries


def summarize_trl_batch(
    trainer: Any, prompts: list[list[int]], completions: list[list[int]]
) -> list[np.ndarray]:
    """All padding is on the right, so that each token has the position at which it was sampled."""
    torch: Any = importlib.import_module("torch")
    sequences = [[*prompt, *ids] for prompt, ids in zip(prompts, completions, strict=True)]
    width = max(map(len, sequences))
    width += -width % (trainer.pad_to_multiple_of or 1)
    skipped = min(map(len, prompts))

    def padded(rows: list[list[int]]) -> Any:
        filled = [row + [0] * (width - len(row)) for row in rows]
        return torch.tensor(filled, device=trainer.accelerator.device)

    mask = padded([[1] * len(sequence) for sequence in sequences])
    _, summaries, *_ = trainer._get_per_token_logps_and_entropies(
        trainer.model, padded(sequences), mask, width - skipped, compute_entropy=True
    )
    if summaries.shape != (len(sequences), width - skipped, len(TRL_SUMMARY_PARTS)):
        refuse_trl_version("the entropy does not come from `_ChunkedLogProbFunction`")
    return [
        row[len(prompt) - skipped : len(sequence) - skipped]
        for row, prompt, sequence in zip(summaries.cpu().numpy(), prompts, sequences, strict=True)
    ]
