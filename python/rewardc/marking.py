"""Which episodes, steps and tokens the tensors of a call hold."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .arrays import Array
from .cells import is_absent, plain
from .errors import refuse, show
from .grouping import spell_key
from .padding import Marks
from .torch_arrays import TorchArrays


def marks_of(
    arrays: TorchArrays, given: Mapping[str, Any], episodes: int, reads_tokens: bool
) -> Marks:
    """`given` has those of `group`, `mask`, `step_mask` and `token_step` that were passed."""
    torch = arrays.torch

    def tensor_of(name: str, axes: str, shape: tuple[int | None, ...]) -> Array:
        try:
            tensor = torch.as_tensor(given[name], device=arrays.device)
        except (TypeError, ValueError, RuntimeError):
            refuse(f"`{name}` is {show(given[name])}, but should be a tensor")
        sizes = zip(tensor.shape, shape, strict=False)
        if tensor.dim() != len(shape) or any(wanted not in (None, size) for size, wanted in sizes):
            refuse(
                f"`{name}` has the shape {list(tensor.shape)}, but should have [{axes}], "
                f"and there are {episodes} episodes"
            )
        return tensor

    group = arrays.arange(episodes)
    if "group" in given:
        given = {**given, "group": numbered_groups(torch, given["group"])}
        ids = tensor_of("group", "episodes", (episodes,))
        group = comparable_ids(arrays, ids) if ids.is_floating_point() else ids.long()
    steps = torch.ones(episodes, 1, dtype=torch.bool, device=arrays.device)
    if "step_mask" in given:
        steps = tensor_of("step_mask", "episodes, steps", (episodes, None)) != 0
    if not reads_tokens:
        return Marks(group, steps, None, None)

    if "mask" not in given:
        refuse("the recipe reads tokens", hint="pass `mask`, which marks them among the padding")
    tokens = tensor_of("mask", "episodes, tokens", (episodes, None)) != 0
    if steps.shape[1] == 0:
        refuse("`step_mask` has no place for a step, and the recipe reads tokens")
    if "token_step" in given:
        token_step = tensor_of("token_step", "episodes, tokens", tuple(tokens.shape))
        return Marks(group, steps, tokens, token_step.long())
    if steps.shape[1] > 1:
        refuse("the recipe reads tokens, and `token_step` has to say which step each is in")
    return Marks(group, steps, tokens, torch.zeros_like(tokens, dtype=torch.int64))


def comparable_ids(arrays: TorchArrays, ids: Array) -> Array:
    """Each float by its bits. An episode with NaN is alone, so it gets a NaN of its own."""
    bits = (arrays.numbers(ids) + 0.0).view(arrays.torch.int64)
    return arrays.torch.where(ids.isnan(), -1 - arrays.arange(len(ids)), bits)


def numbered_groups(torch: Any, ids: Any) -> Any:
    """Groups may have names, as the rollouts' do. An episode with None is alone."""
    if torch.is_tensor(ids) or not isinstance(names := plain(ids), list):
        return ids
    numbers: dict[str | int, int] = {}
    keys = [at if is_absent(name) else spell_key("group", name) for at, name in enumerate(names)]
    return [numbers.setdefault(key, len(numbers)) for key in keys]
