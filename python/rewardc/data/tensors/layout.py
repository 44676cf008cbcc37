"""Validates the arguments that say which groups, steps and tokens the padded tensors hold."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...columns.arrays import Array
from ...columns.torch_backend import TorchBackend
from ...errors import refuse
from ...wording import show
from ..cells import is_absent, to_plain
from ..grouping import group_key_of


class TensorLayout(NamedTuple):
    """The group ids and masks of a call. Each tensor has a row for each episode."""

    group: Array
    steps: Array
    # These two are None where the recipe reads no tokens.
    tokens: Array
    # The index of each token's step in `steps`.
    token_step: Array


def read_tensor_layout(
    arrays: TorchBackend, arguments: Mapping[str, Any], episodes: int, reads_tokens: bool
) -> TensorLayout:
    """`arguments` holds whichever of `group`, `mask`, `step_mask` and `token_step` were passed."""
    torch = arrays.torch

    def tensor_of(name: str, axes: str, shape: tuple[int | None, ...]) -> Array:
        try:
            tensor = torch.as_tensor(arguments[name], device=arrays.device)
        except (TypeError, ValueError, RuntimeError):
            refuse(f"`{name}` is {show(arguments[name])}, but should be a tensor")
        sizes = zip(tensor.shape, shape, strict=False)
        if tensor.dim() != len(shape) or any(
            expected not in (None, size) for size, expected in sizes
        ):
            refuse(
                f"`{name}` has the shape {list(tensor.shape)}, but should have [{axes}], "
                f"and there are {episodes} episodes"
            )
        return tensor

    group = arrays.arange(episodes)
    if "group" in arguments:
        arguments = {**arguments, "group": numbered_groups(torch, arguments["group"])}
        ids = tensor_of("group", "episodes", (episodes,))
        group = comparable_ids(arrays, ids) if ids.is_floating_point() else ids.long()
    steps = torch.ones(episodes, 1, dtype=torch.bool, device=arrays.device)
    if "step_mask" in arguments:
        steps = tensor_of("step_mask", "episodes, steps", (episodes, None)) != 0
    if not reads_tokens:
        return TensorLayout(group, steps, None, None)

    if "mask" not in arguments:
        refuse("the recipe reads tokens", hint="pass `mask`, which marks them among the padding")
    tokens = tensor_of("mask", "episodes, tokens", (episodes, None)) != 0
    if steps.shape[1] == 0:
        refuse("`step_mask` has no place for a step, and the recipe reads tokens")
    if "token_step" in arguments:
        token_step = tensor_of("token_step", "episodes, tokens", tuple(tokens.shape))
        return TensorLayout(group, steps, tokens, token_step.long())
    if steps.shape[1] > 1:
        refuse("the recipe reads tokens, and `token_step` has to say which step each is in")
    return TensorLayout(group, steps, tokens, torch.zeros_like(tokens, dtype=torch.int64))


def comparable_ids(arrays: TorchBackend, ids: Array) -> Array:
    """
    Turns float ids into integers by their bits. Each NaN gets a unique id, and so its own group.
    """
    bits = (arrays.numbers(ids) + 0.0).view(arrays.torch.int64)
    return arrays.torch.where(ids.isnan(), -1 - arrays.arange(len(ids)), bits)


def numbered_groups(torch: Any, ids: Any) -> Any:
    """Replaces group names with integers. An episode whose name is None gets its own group."""
    if torch.is_tensor(ids) or not isinstance(names := to_plain(ids), list):
        return ids
    numbers: dict[str | int, int] = {}
    keys = [at if is_absent(name) else group_key_of("group", name) for at, name in enumerate(names)]
    return [numbers.setdefault(key, len(numbers)) for key in keys]
