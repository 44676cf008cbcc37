"""Scores whole batches in verl's trainer, and registers the advantage estimator there.

verl gives an estimator only the rewards, the mask and the `uid` of each row, after it has reordered
and padded the batch. A sampler is loaded in the same process and sees all that is known of a batch.
So the sampler scores it, and makes each row's `uid` a key by which the estimator finds its result.
"""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from .arrays import Array
from .episodes import Row
from .errors import did_you_mean, list_names, refuse
from .logged import logged_numbers
from .recipe import RECIPE
from .records import Fields
from .referrals import honour_or_refer, verl_sampler_honours
from .replies import ReplyScorer
from .verl_fields import VERL_LOG_NAMES, verl_graders
from .verl_manager import VERL_ESTIMATOR
from .verl_rollouts import (
    VerlSample,
    load_verl_tokenizer,
    read_verl_rollouts,
    spread_over_verl_tokens,
    verl_recipe_reads_tokens,
    verl_rollout_episode,
    verl_tokenizer_path,
    with_verl_tokens,
    write_verl_fields,
)

__all__ = ["VerlSampler"]

VERL_SAMPLER_SETTINGS = ("params", "graders", "columns", "concurrency", "grader_timeout")


class VerlSampler:
    """For `trainer.v1.sampler.custom_sampler`. verl's own replay buffer still picks the batch."""

    def __init__(self, *, trainer_mode: str, sampler_kwargs: Any, **options: Any) -> None:
        honour_or_refer("`VerlSampler`", verl_sampler_honours())
        self.scorer = verl_sampler_scorer(sampler_kwargs or {})
        self.tokenizers: dict[str, Any] = {}
        self.reads_tokens = verl_recipe_reads_tokens()
        # Of the last batch, for each token of each sample.
        self.advantages: dict[str, Array] = {}

        buffers: Any = importlib.import_module("verl.trainer.ppo.v1.replay_buffer")
        usual = buffers.ReplayBuffer if trainer_mode == "sync" else buffers.ReplayBufferAsync
        self.buffer = usual(trainer_mode=trainer_mode, sampler_kwargs=sampler_kwargs, **options)
        algorithms: Any = importlib.import_module("verl.trainer.ppo.core_algos")
        algorithms.register_adv_est(VERL_ESTIMATOR)(self.estimate)

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("buffer"), name)

    def sample(
        self, global_steps: int, partition_id: str, batch_size: int
    ) -> tuple[Any, dict[str, Any]]:
        batch, metrics = self.buffer.sample(
            global_steps=global_steps, partition_id=partition_id, batch_size=batch_size
        )
        if not batch.keys:
            return batch, metrics

        # verl counts from 1, and validates after the update of a step.
        is_training = partition_id == "train"
        updates = global_steps - 1 if is_training else global_steps
        rollouts = read_verl_rollouts(batch)
        episodes = [self.episode_of(rollout) for rollout in rollouts]
        rows, missing, _ = self.scorer.score(RECIPE, episodes, updates)
        logs = [verl_logs_of(row, missing) for row in rows]

        fields = {
            sample.key: verl_reward_fields(sample, log)
            for rollout, log in zip(rollouts, logs, strict=True)
            for sample in rollout
        }
        if is_training:
            for key, more in self.prepare_update(rollouts, rows).items():
                fields[key] |= more
        write_verl_fields(partition_id, fields)
        means = {f"reward/{name}": float(np.mean([log[name] for log in logs])) for name in logs[0]}
        return batch, metrics | means

    def episode_of(self, rollout: list[VerlSample]) -> Fields:
        path = verl_tokenizer_path(rollout)
        if path not in self.tokenizers:
            self.tokenizers[path] = load_verl_tokenizer(path)
        episode = verl_rollout_episode(rollout, self.tokenizers[path])
        return with_verl_tokens(episode, rollout) if self.reads_tokens else episode

    def prepare_update(
        self, rollouts: list[list[VerlSample]], rows: list[Row]
    ) -> dict[str, dict[str, Any]]:
        # verl divides by the number of tokens, so a batch cannot lose them all.
        drops_all = not any(row["keep"] for row in rows)
        self.advantages, fields = {}, {}
        for rollout, row in zip(rollouts, rows, strict=True):
            spread = spread_over_verl_tokens(rollout, row["advantage"])
            for sample, advantages in zip(rollout, spread, strict=True):
                self.advantages[sample.key] = advantages * row["keep"]
                mask = sample.mask * (row["keep"] or drops_all)
                fields[sample.key] = {"uid": sample.key, "response_mask": mask, "loss_mask": mask}
        return fields

    def estimate(
        self, token_level_rewards: Any, response_mask: Any, index: Any, **_: Any
    ) -> tuple[Any, Any]:
        """The advantages and the returns. A row that only pads the batch has no tokens."""
        advantages = token_level_rewards.new_zeros(response_mask.shape)
        for row, key in enumerate(index):
            if (found := self.advantages.get(key)) is not None:
                advantages[row, : len(found)] = advantages.new_tensor(found)
            elif response_mask[row].any():
                refuse(f"the estimator `{VERL_ESTIMATOR}` got a row that is not from `VerlSampler`")
        advantages = advantages * response_mask
        return advantages, advantages


def verl_sampler_scorer(settings: Mapping[str, Any]) -> ReplyScorer:
    for name in settings:
        if name not in VERL_SAMPLER_SETTINGS:
            known = f"it takes {list_names(VERL_SAMPLER_SETTINGS)}"
            hint = did_you_mean(name, VERL_SAMPLER_SETTINGS) or known
            refuse(f"`VerlSampler` has no setting `{name}`", hint=hint)
    options: dict[str, Any] = {**settings, "graders": verl_graders(settings.get("graders"))}
    return ReplyScorer(**options)


def verl_logs_of(row: Row, missing: Mapping[str, float]) -> dict[str, float]:
    logged = logged_numbers(row, missing, VERL_LOG_NAMES)
    return {"score": row["total"], **logged, "keep": float(row["keep"])}


def verl_reward_fields(sample: VerlSample, log: Mapping[str, float]) -> dict[str, Any]:
    """As a reward manager would have left them, with the total on the last token."""
    scores = np.zeros(len(sample.mask), dtype=np.float32)
    scores[-1:] = log["score"]
    extra_fields = {**sample.fields["extra_fields"], "reward_extra_info": log}
    return {"rm_scores": scores, "extra_fields": extra_fields}
