"""Puts the recipe's `advantage` and `keep` into the batch that TRL's loss reads."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Generator, Sequence
from typing import Any

import numpy as np

from .episodes import Row
from .levels import STEP
from .recipe import RECIPE
from .trl_rollouts import TrlRollout

# What each `loss_type` divides by, which dropped episodes must not swell.
TRL_LOSS_DIVISORS = {
    **dict.fromkeys(["dapo", "cispo", "vespo"], "the batch's tokens"),
    **dict.fromkeys(["grpo", "sapo", "dr_grpo", "luspo"], "episodes"),
    "bnpo": "a micro-batch's tokens",
}


def trl_advantages(batch: Any, rows: Sequence[Row], rollouts: Sequence[TrlRollout]) -> Any:
    """[episodes], or [episodes, tokens] for an advantage of steps or tokens."""
    torch: Any = importlib.import_module("torch")
    advantages = [row["advantage"] for row in rows]
    if RECIPE.advantage.value.level >= STEP:
        width = batch["completion_ids"].shape[1]
        pairs = zip(rollouts, advantages, strict=True)
        advantages = [rollout.spread(advantage, width) for rollout, advantage in pairs]
    return torch.from_numpy(np.array(advantages, np.float32)).to(batch["advantages"].device)


def drop_from_trl_batch(batch: Any, rows: Sequence[Row], accelerator: Any) -> None:
    """Leaves a dropped episode as TRL leaves a truncated one: without tokens."""
    keep = batch["completion_mask"].new_tensor([row["keep"] for row in rows])
    for name in ("completion_mask", "old_per_token_logps", "ref_per_token_logps"):
        if name in batch:
            batch[name] = batch[name] * keep[:, None]
    tokens = batch["completion_mask"] * batch.get("tool_mask", 1)
    batch["num_items_in_batch"] = accelerator.gather(tokens.sum()).sum()
    # Over all processes they average 1, unless nothing is kept.
    kept = accelerator.gather(keep)
    batch["keep_weights"] = keep * len(kept) / kept.sum().clamp(min=1)


def trl_loss_weight(micro_batch: Any, loss_type: str) -> float:
    """What makes a micro-batch's loss its part of the mean over the kept episodes."""
    weights, divisor = micro_batch.get("keep_weights"), TRL_LOSS_DIVISORS.get(loss_type)
    if weights is None or divisor == "the batch's tokens" or not weights.any():
        return 1
    return float(weights.max() if divisor == "episodes" else weights.mean())


@contextlib.contextmanager
def trl_balancing_loss_divided(trainer: Any, weight: float) -> Generator[None, None, None]:
    """Cancels `weight` in the balancing loss of experts, which is no mean over episodes."""
    usual = trainer.router_aux_loss_coef
    trainer.router_aux_loss_coef = usual / weight
    try:
        yield
    finally:
        trainer.router_aux_loss_coef = usual
