"""Reads a sampled batch from verl's TransferQueue, and writes fields back."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .errors import refuse
from .levels import STEP, TOKEN
from .recipe import RECIPE
from .recipes import needs_of
from .records import Fields
from .verl_fields import verl_episode
from .verl_turns import verl_messages_by_mask, verl_own_runs

VERL_SAMPLE_FIELDS = "uid data_source reward_model extra_info extra_fields raw_prompt num_turns"


class VerlSample(NamedTuple):
    """A row of the batch. An agent loop may give several for one rollout."""

    key: str
    tokens: Array
    # For each token of the response, whether the policy wrote it.
    mask: Array
    # As the rollout server reported them, if it did.
    logprobs: Array | None
    fields: Mapping[str, Any]


def read_verl_rollouts(batch: Any) -> list[list[VerlSample]]:
    """Each with its samples in order. A key is `{uid}_{rollout}_{sample}`."""
    names = VERL_SAMPLE_FIELDS.split()
    per_token = ["responses", "response_mask", "rollout_log_probs"]
    data = importlib.import_module("transfer_queue").kv_batch_get(
        keys=batch.keys, partition_id=batch.partition_id, select_fields=[*names, *per_token]
    )
    columns = {name: list(data[name]) for name in names if name in data}
    arrays = [
        [row.numpy() for row in data[name].unbind()] if name in data else [None] * len(batch.keys)
        for name in per_token
    ]

    rollouts: dict[str, dict[int, VerlSample]] = {}
    for row, (key, tokens, mask, logprobs) in enumerate(zip(batch.keys, *arrays, strict=True)):
        rollout, _, place = key.rpartition("_")
        fields = {name: cells[row] for name, cells in columns.items()}
        sample = VerlSample(key, tokens, mask, logprobs, fields)
        rollouts.setdefault(rollout, {})[int(place)] = sample
    return [[samples[place] for place in sorted(samples)] for samples in rollouts.values()]


def verl_tokenizer_path(rollout: list[VerlSample]) -> str:
    reported = rollout[-1].fields.get("extra_fields") or {}
    path = reported.get("reward_extra_info", {}).get("tokenizer")
    if path is None:
        refuse(
            "`VerlSampler` got a reply that `VerlManager` has not seen",
            hint="set `reward.reward_manager` to it, and let no agent loop set `reward_score`",
        )
    return path


def load_verl_tokenizer(path: str) -> Any:
    """As verl's reward workers load it."""
    local = importlib.import_module("verl.utils.fs").copy_to_local(path)
    return importlib.import_module("verl.utils").hf_tokenizer(local, trust_remote_code=True)


def verl_rollout_episode(rollout: list[VerlSample], tokenizer: Any) -> dict[str, Any]:
    fields = rollout[-1].fields
    messages = [
        message
        for sample in rollout
        for message in verl_messages_by_mask(tokenizer, sample.tokens, sample.mask)
    ]
    ground_truth = (fields.get("reward_model") or {}).get("ground_truth")
    extra_info = {
        **(fields.get("extra_info") or {}),
        **fields["extra_fields"],
        "num_turns": fields.get("num_turns"),
    }
    return verl_episode(fields.get("data_source"), messages, ground_truth, extra_info) | {
        "group": fields["uid"],
        "prompt": fields.get("raw_prompt"),
        "tokens": sum(int(sample.mask.sum()) for sample in rollout),
        "train_step": None,
    }


def verl_recipe_reads_tokens() -> bool:
    needs = needs_of(RECIPE.roots())
    return needs.finest == TOKEN or STEP in needs.token_counts


def with_verl_tokens(episode: Fields, rollout: list[VerlSample]) -> Fields:
    """Gives each step the policy's own tokens of that turn, with their log-probabilities."""
    turns = [
        # Rounding can leave the log-probability of a certain token just above 0.
        [{} if sample.logprobs is None else {"logprob": min(sample.logprobs[at], 0)} for at in run]
        for sample in rollout
        for run in verl_own_runs(sample.mask)
    ]
    own_steps = episode.get("steps")
    if own_steps is None and len(turns) == 1:
        return {**episode, "tokens": turns[0]}
    steps = [{}] * len(turns) if own_steps is None else own_steps
    expect_verl_turns(rollout, len(steps), len(turns))
    pairs = zip(steps, turns, strict=True)
    return {**episode, "steps": [{**step, "tokens": tokens} for step, tokens in pairs]}


def expect_verl_turns(rollout: list[VerlSample], steps: int, turns: int) -> None:
    if steps != turns:
        refuse(
            f"the rollout `{rollout[-1].key}` has {steps} steps, "
            f"but its `response_mask` has {turns} turns"
        )


def spread_over_verl_tokens(rollout: list[VerlSample], advantage: Any) -> list[Array]:
    """The advantage of each token of each sample. A tool's tokens get 0."""
    masks = [sample.mask for sample in rollout]
    own = np.concatenate(masks) == 1
    spread = np.zeros(len(own))
    spread[own] = verl_own_advantages(rollout, advantage)
    return np.split(spread, np.cumsum([len(mask) for mask in masks[:-1]], dtype=int))


def verl_own_advantages(rollout: list[VerlSample], advantage: Any) -> Any:
    """A step is a run of the policy's tokens. An episode of one step has all of them."""
    if RECIPE.advantage.value.level == TOKEN:
        return [of_token for of_step in advantage for of_token in of_step]
    if np.size(advantage) == 1:
        return advantage
    lengths = [len(run) for sample in rollout for run in verl_own_runs(sample.mask)]
    expect_verl_turns(rollout, len(advantage), len(lengths))
    return np.repeat(advantage, lengths)


def write_verl_fields(partition: str, samples: Mapping[str, Mapping[str, Any]]) -> None:
    """`samples` has the same fields under each key. An array has a number for each token."""
    torch: Any = importlib.import_module("torch")

    def column(cells: list[Any]) -> Any:
        if not isinstance(cells[0], np.ndarray):
            return cells
        return torch.nested.as_nested_tensor([*map(torch.tensor, cells)], layout=torch.jagged)

    rows = list(samples.values())
    columns = {name: column([row[name] for row in rows]) for name in rows[0]}
    importlib.import_module("transfer_queue").kv_batch_put(
        keys=list(samples),
        partition_id=partition,
        fields=importlib.import_module("verl.utils.tensordict_utils").get_tensordict(columns),
    )
