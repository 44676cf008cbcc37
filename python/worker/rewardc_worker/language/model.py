"""The calls that a language model answers. What to write, and why, is for Node to say."""

import itertools

import safetensors.torch
import torch
import transformers

from ..protocol import Json, Refusal
from .learning import fill_drawn, imitate, practice
from .network import Network
from .writing import Writer

FORMAT = "1"
#: The gradient is scaled down to this length.
LONGEST = 1.0


class Served:
    def __init__(self, name: str, rank: int, batch: int, device: str, seed: int) -> None:
        transformers.logging.disable_progress_bar()
        self.network = Network(name, rank, seed, device)
        self.budget = batch
        self.writer = Writer(self.network, batch)
        self.optimizer = torch.optim.Adam(self.network.trained().values())

    def describe(self) -> Json:
        return {"placement": self.network.placement.describe()}

    def write(self, scripts: list[Json], seed: int | None) -> list[Json]:
        return [
            {
                "texts": row.texts,
                "sample": row.sample,
                "logits": row.logits,
                "logprob": row.sample["drawn"],
                "value": row.value,
            }
            for row in self.writer.write(scripts, seed)
        ]

    def recite(self, recitals: list[Json]) -> list[Json]:
        samples = [self.writer.recite(**recital) for recital in recitals]
        fill_drawn(self.network, samples, self.budget)
        return [{"sample": sample, "tokens": len(sample["places"])} for sample in samples]

    def learn(self, lessons: list[Json], texts: list[Json], settings: Json) -> dict[str, float]:
        """One step of the optimizer. Gives the losses from before it."""
        totals: dict[str, float] = dict.fromkeys(("policy", "kl", "value", "forecast"), 0.0)
        self.optimizer.zero_grad()
        for losses in itertools.chain(
            practice(self.network, lessons, settings, self.budget),
            imitate(self.network, texts, self.budget),
        ):
            torch.stack(list(losses.values())).sum().backward()
            for name, loss in losses.items():
                totals[name] += loss.item()
        if not torch.nn.utils.clip_grad_norm_(self.network.trained().values(), LONGEST).isfinite():
            raise FloatingPointError("the gradient is not finite; lower the learning rate")
        self.optimizer.param_groups[0]["lr"] = settings["learningRate"]
        self.optimizer.step()
        return totals

    def save(self, path: str) -> None:
        tensors: dict[str, torch.Tensor] = {}
        for name, weight in self.network.trained().items():
            tensors[name] = weight.data
            for key, value in self.optimizer.state.get(weight, {}).items():
                tensors[f"adam.{key}/{name}"] = value
        safetensors.torch.save_file(tensors, path, {"rewardc": FORMAT})

    def load(self, path: str) -> None:
        with safetensors.safe_open(path, "pt") as stored:
            found = (stored.metadata() or {}).get("rewardc")
        if found != FORMAT:
            raise Refusal(f"the checkpoint has format {found}, which needs a later rewardc")
        tensors, trained = safetensors.torch.load_file(path), self.network.trained()
        shapes = {name: found.shape for name, found in tensors.items() if "/" not in name}
        if shapes != {name: weight.shape for name, weight in trained.items()}:
            raise Refusal("the checkpoint is that of another model, or of another rank")
        state: dict[int, Json] = {}
        for place, (name, weight) in enumerate(trained.items()):
            weight.data.copy_(tensors[name])
            if f"adam.step/{name}" in tensors:
                keys = ("step", "exp_avg", "exp_avg_sq")
                state[place] = {key: tensors[f"adam.{key}/{name}"].clone() for key in keys}
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state})
