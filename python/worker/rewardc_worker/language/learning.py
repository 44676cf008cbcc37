"""The losses of one update.

policy    the clipped policy gradient, as a mean over the model's own tokens
kl        the k3 estimate of the divergence from the model without its adapter, likewise
value     half the squared error of the critic, as a mean over the samples that have a target
forecast  the weighted cross-entropy of given texts: a mean over each one's tokens, summed
"""

from collections.abc import Iterator

import torch

from ..protocol import Json
from .network import Network
from .samples import Sample, distinct, in_batches, log_probabilities, padded

Losses = dict[str, torch.Tensor]


def read(network: Network, samples: list[Sample]) -> tuple[torch.Tensor, torch.Tensor]:
    """The log-probabilities of all their own tokens in a row, and each one's value."""
    rows, found = distinct([sample["ids"][:-1] for sample in samples])
    last = max(len(sample["ids"]) - sample["start"] for sample in samples)
    logits, values, _ = network(last, **padded(rows, network.device), use_cache=False)
    # The logits of a token stand one place before it. These count from the end.
    own = [
        (row, place - len(sample["ids"]), sample["ids"][place])
        for row, sample in zip(found, samples, strict=True)
        for place in sample["places"]
    ]
    row, column, token = torch.tensor(own, device=network.device).T
    logs = log_probabilities(logits[row, column], [a for s in samples for a in s["allowed"]])
    starts = [sample["start"] - len(sample["ids"]) for sample in samples]
    return logs.gather(1, token[:, None])[:, 0], values[found, starts]


@torch.no_grad()
def fill_drawn(network: Network, samples: list[Sample], budget: int) -> None:
    """With the log-probabilities that their own tokens have now."""
    for places in in_batches([len(sample["ids"]) for sample in samples], budget):
        batch = [samples[place] for place in places]
        each = read(network, batch)[0].split([len(sample["places"]) for sample in batch])
        for sample, logs in zip(batch, each, strict=True):
            sample["drawn"] = logs.tolist()


def practice(
    network: Network, lessons: list[Json], settings: Json, budget: int
) -> Iterator[Losses]:
    """A lesson is a `sample`, `advantages` for its own tokens, and perhaps a `target` value."""
    tokens = sum(len(lesson["advantages"]) for lesson in lessons)
    targets = sum("target" in lesson for lesson in lessons)
    for places in in_batches([len(lesson["sample"]["ids"]) for lesson in lessons], budget):
        batch = [lessons[place] for place in places]
        samples = [lesson["sample"] for lesson in batch]
        logs, values = read(network, samples)
        advantages = logs.new_tensor([value for lesson in batch for value in lesson["advantages"]])
        ratio = (logs - logs.new_tensor([log for s in samples for log in s["drawn"]])).exp()
        held = ratio.clamp(1 - settings["clipLow"], 1 + settings["clipHigh"])
        losses = {"policy": -torch.minimum(ratio * advantages, held * advantages).sum() / tokens}
        if settings["kl"] > 0:
            with torch.no_grad(), network.model.disable_adapter():
                gap = read(network, samples)[0]
            gap = gap - logs
            losses["kl"] = settings["kl"] * (gap.exp() - gap - 1).sum() / tokens
        errors = [
            values[at] - lesson["target"] for at, lesson in enumerate(batch) if "target" in lesson
        ]
        if errors:
            losses["value"] = torch.stack(errors).square().sum() / (2 * targets)
        yield losses


def imitate(network: Network, texts: list[Json], budget: int) -> Iterator[Losses]:
    """Each is a `prompt`, the `text` that should follow, and a `weight`."""
    samples: list[Sample] = []
    for found in texts:
        reply = network.encode(found["text"])[: network.context // 2]
        prompt = network.encode_prompt(found["prompt"], len(reply))
        ids = prompt + reply
        places = list(range(len(prompt), len(ids)))
        samples.append(
            Sample(ids=ids, start=len(prompt), places=places, allowed=[None] * len(reply), drawn=[])
        )
    for places in in_batches([len(sample["ids"]) for sample in samples], budget):
        logs, _ = read(network, [samples[place] for place in places])
        each = logs.split([len(samples[place]["places"]) for place in places])
        weights = logs.new_tensor([texts[place]["weight"] for place in places])
        yield {"forecast": -(weights * torch.stack([own.mean() for own in each])).sum()}
