"""The GPU benchmark's peers, which compute in 32 bits. They are served as in `peers.py`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from gpu_card import DEVICE
from peers import Peers, serve, with_reductions, with_topk


def finished(works: dict[str, Callable[[], torch.Tensor]]) -> Peers:
    """CUDA returns before its work is done, which a clock must not."""

    def run(work: Callable[[], torch.Tensor]) -> torch.Tensor:
        result = work()
        if DEVICE.type == "cuda":
            torch.cuda.synchronize()
        return result

    return {name: lambda work=work: run(work) for name, work in works.items()}


def held_logits(folder: Path, rows: int, vocabulary: int, dtype: str = "float32") -> torch.Tensor:
    tile = torch.from_numpy(np.fromfile(folder / "tile", np.float32)).view(-1, vocabulary)
    return tile.to(DEVICE, getattr(torch, dtype)).repeat(rows // len(tile), 1)


def logits_peers(folder: Path, shape: tuple[int, int]) -> Peers:
    return torch_peers(held_logits(folder, *shape))


def triton_peers(folder: Path, shape: tuple[int, int, str]) -> Peers:
    """The two paths of the written Python, beside torch. Without CUDA the kernel is interpreted."""
    if DEVICE.type == "cpu":
        os.environ["TRITON_INTERPRET"] = "1"
        np.seterr(invalid="ignore")
    sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
    from rewardc.logits.chunked import summarize_in_chunks
    from rewardc.logits.triton_kernel import LOGITS_KERNEL

    logits = held_logits(folder, *shape)
    mask = torch.ones(1, len(logits), dtype=torch.bool, device=DEVICE)
    parts = ("entropy", "top1", "top2")

    def joined(summaries: dict[str, torch.Tensor] | None) -> torch.Tensor:
        if summaries is None:
            raise RuntimeError("Triton cannot run here.")
        return torch.cat([summaries[part] for part in parts])

    ours = {
        "rewardc": lambda: joined(LOGITS_KERNEL.summarize(logits[None], mask)),
        "rewardc, in chunks": lambda: joined(summarize_in_chunks(logits[None], mask, parts)),
    }
    return finished(ours) | torch_peers(logits)


def torch_peers(logits: torch.Tensor) -> Peers:
    spare = torch.empty_like(logits)
    compiled_topk = torch.compile(lambda held: with_topk(held.float()))
    compiled_reductions = torch.compile(lambda held: with_reductions(held.float()))
    return finished(
        {
            "torch eager": lambda: torch.stack(with_topk(logits.float())),
            "torch.compile, topk": lambda: torch.stack(compiled_topk(logits)),
            "torch.compile, reductions": lambda: torch.stack(compiled_reductions(logits)),
            "only reading": logits.sum,
            "only copying": lambda: spare.copy_(logits),
        }
    )


def agent_peers(folder: Path, group_size: int) -> Peers:
    """This leans on equal groups and on no third being empty. The layout is not timed."""
    offsets = torch.from_numpy(np.fromfile(folder / "steps", np.int32)).to(DEVICE)
    lengths = offsets.diff()
    owners = torch.repeat_interleave(lengths)
    places = torch.arange(len(owners), dtype=torch.int32, device=DEVICE) - offsets[owners]
    thirds = 3 * owners + 3 * places // lengths[owners]
    sizes = torch.bincount(thirds).float()
    weights = torch.tensor([0.5, 0.25, 0.125], device=DEVICE)

    def score(success: torch.Tensor, progress: torch.Tensor, verdict: torch.Tensor) -> torch.Tensor:
        means = torch.zeros_like(sizes).index_add_(0, thirds, progress) / sizes
        verdicts = torch.zeros_like(success).index_add_(0, owners, verdict)
        total = success + (means.view(-1, 3) * weights).sum(dim=1) + 0.1 * verdicts
        groups = total.view(-1, group_size)
        spread, centre = torch.std_mean(groups, dim=1, keepdim=True)
        return torch.stack([total, ((groups - centre) / (spread + 1e-6)).flatten()])

    names = ("success", "progress", "verdict")
    columns = [torch.from_numpy(np.fromfile(folder / name, np.float64)) for name in names]

    def upload() -> list[torch.Tensor]:
        return [column.to(DEVICE, torch.float32) for column in columns]

    compiled, resident = torch.compile(score), upload()
    return finished(
        {
            "torch eager": lambda: score(*upload()).cpu(),
            "torch.compile": lambda: compiled(*upload()).cpu(),
            "torch.compile, no transfers": lambda: compiled(*resident),
        }
    )


if __name__ == "__main__":
    serve({"logits": logits_peers, "triton": triton_peers, "agent": agent_peers})
