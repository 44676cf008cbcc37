"""Reads a sampled batch from verl's TransferQueue, and writes fields back."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array
from .errors import refuse
from .verl_fields import verl_episode

VERL_SAMPLE_FIELDS = "uid data_source reward_model extra_info extra_fields raw_prompt num_turns"


class VerlSample(NamedTuple):
    """A row of the batch. An agent loop may give several for one rollout."""

    key: str
    # For each token of the reply, whether the policy wrote it.
    mask: Array
    fields: Mapping[str, Any]


def read_verl_rollouts(batch: Any) -> list[list[VerlSample]]:
    """Each with its samples in order. A key is `{uid}_{rollout}_{sample}`."""
    names = VERL_SAMPLE_FIELDS.split()
    data = importlib.import_module("transfer_queue").kv_batch_get(
        keys=batch.keys, partition_id=batch.partition_id, select_fields=[*names, "response_mask"]
    )
    columns = {name: list(data[name]) for name in names if name in data}
    masks = data["response_mask"].unbind()

    rollouts: dict[str, dict[int, VerlSample]] = {}
    for row, key in enumerate(batch.keys):
        rollout, _, place = key.rpartition("_")
        fields = {name: cells[row] for name, cells in columns.items()}
        rollouts.setdefault(rollout, {})[int(place)] = VerlSample(key, masks[row].numpy(), fields)
    return [[samples[place] for place in sorted(samples)] for samples in rollouts.values()]


def verl_rollout_episode(rollout: list[VerlSample]) -> dict[str, Any]:
    fields = rollout[-1].fields
    reported = fields.get("extra_fields") or {}
    completion = reported.get("reward_extra_info", {}).get("completion")
    if completion is None:
        refuse(
            "`VerlSampler` got a reply that `VerlManager` has not seen",
            hint="set `reward.reward_manager` to it, and let no agent loop set `reward_score`",
        )
    ground_truth = (fields.get("reward_model") or {}).get("ground_truth")
    extra_info = {
        **(fields.get("extra_info") or {}),
        **reported,
        "num_turns": fields.get("num_turns"),
    }
    return verl_episode(fields.get("data_source"), completion, ground_truth, extra_info) | {
        "group": fields["uid"],
        "prompt": fields.get("raw_prompt"),
        "tokens": sum(int(sample.mask.sum()) for sample in rollout),
        "train_step": None,
    }


def spread_over_verl_tokens(rollout: list[VerlSample], advantage: Any) -> list[Array]:
    """A step is a run of the policy's tokens. An episode of one step has all of them."""
    steps = advantage if isinstance(advantage, list) else [advantage]
    if len(steps) == 1:
        return [sample.mask * steps[0] for sample in rollout]

    starts = [np.diff(sample.mask, prepend=0) == 1 for sample in rollout]
    turns = np.cumsum([0, *(found.sum() for found in starts)])
    if turns[-1] != len(steps):
        refuse(
            f"the rollout `{rollout[-1].key}` has {len(steps)} steps, each with its own advantage, "
            f"but its `response_mask` has {turns[-1]} turns"
        )
    by_turn = np.array([0.0, *steps])
    return [
        sample.mask * by_turn[before + np.cumsum(found)]
        for sample, found, before in zip(rollout, starts, turns, strict=False)
    ]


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
