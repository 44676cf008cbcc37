"""Batched generation. Each row follows a script, and all rows take one token at a time.

A script is a `prompt` and `parts`. A part is `given` text, a choice `among` texts, or up to `most`
free tokens, which stop at the end of a line if `isLine`.
"""

from collections.abc import Generator
from functools import lru_cache

import torch

from ..protocol import Json
from .network import Network
from .samples import Sample, distinct, in_batches, log_probabilities, padded

#: Yields what may come next (None for anything), and is sent the token that was drawn.
Steps = Generator[list[int] | None, int, None]


class Row:
    def __init__(self, writer: "Writer", prompt: str, parts: list[Json]) -> None:
        self.writer = writer
        ids = writer.network.encode_prompt(prompt, room := sum(map(writer.room_for, parts)))
        self.size = len(ids) + room
        self.sample = Sample(ids=ids, start=len(ids), places=[], allowed=[], drawn=[])
        self.texts: list[str] = []
        self.logits: list[Json] = []
        self.value = 0.0
        self.steps = self.follow(parts)
        self.allowed = next(self.steps)
        self.is_done = False

    def take(self, token: int, log_probability: float, summary: Json) -> None:
        sample = self.sample
        sample["places"].append(len(sample["ids"]))
        sample["allowed"].append(self.allowed)
        sample["drawn"].append(log_probability)
        sample["ids"].append(token)
        self.logits.append(summary)
        try:
            self.allowed = self.steps.send(token)
        except StopIteration:
            self.is_done = True
            del sample["ids"][sample["places"][-1] + 1 :]

    def follow(self, parts: list[Json]) -> Steps:
        for part in parts:
            if "given" in part:
                self.sample["ids"] += self.writer.encode(part["given"])
            elif "among" in part:
                yield from self.choose(part["among"])
            else:
                yield from self.write_freely(part["most"], part["isLine"])

    def choose(self, texts: list[str]) -> Steps:
        """The first token is always its own. Later ones are so only where there is a choice."""
        left = {self.writer.encode(f"{text}\n"): text for text in texts}
        depth = 0
        while depth == 0 or len(left) > 1:
            allowed = sorted({ids[depth] for ids in left})
            if depth == 0 or len(allowed) > 1:
                token = yield allowed
            else:
                self.sample["ids"].append(token := allowed[0])
            left = {ids: text for ids, text in left.items() if ids[depth] == token}
            depth += 1
            left = {ids: text for ids, text in left.items() if len(ids) == depth} or left
        [(ids, text)] = left.items()
        self.sample["ids"] += ids[depth:]
        self.texts.append(text)

    def write_freely(self, most: int, is_line: bool) -> Steps:
        network, written, text = self.writer.network, [], ""
        while len(written) < most and not (is_line and "\n" in text):
            written.append((yield None))
            if written[-1] in network.ends:
                break
            if is_line:
                text = network.tokenizer.decode(written[-1:])
        text = network.tokenizer.decode(written, skip_special_tokens=True)
        if is_line and "\n" not in text:
            self.sample["ids"] += self.writer.encode("\n")
        self.texts.append(text.split("\n")[0] if is_line else text)


def summaries_of(logs: torch.Tensor) -> list[Json]:
    """All that a recipe reads of logits, so that they need not cross the pipe."""
    chances = logs.exp()
    entropies, tops = torch.special.entr(chances).sum(-1), chances.topk(2).values.clamp(max=1)
    return [
        {"entropy": entropy, "top1": first, "top2": second, "choices": choices}
        for entropy, (first, second), choices in zip(
            entropies.tolist(), tops.tolist(), logs.isfinite().sum(-1).tolist(), strict=True
        )
    ]


class Writer:
    def __init__(self, network: Network, budget: int) -> None:
        self.network, self.budget = network, budget
        self.encode = lru_cache(2**16)(lambda text: tuple(network.encode(text)))

    def room_for(self, part: Json) -> int:
        if "among" in part:
            return max(len(self.encode(f"{text}\n")) for text in part["among"])
        return len(self.encode(part["given"])) if "given" in part else part["most"] + 2

    @torch.no_grad()
    def write(self, scripts: list[Json], seed: int | None) -> list[Row]:
        """Without a seed, it takes the likeliest tokens."""
        chance = None if seed is None else torch.Generator(self.network.device).manual_seed(seed)
        rows = [Row(self, **script) for script in scripts]
        for batch in in_batches([row.size for row in rows], self.budget):
            self.finish([rows[place] for place in batch], chance)
        return rows

    def recite(self, prompt: str, parts: list[Json], texts: list[str]) -> Sample:
        """The sample in which each part is a choice, and those texts were chosen."""
        row = Row(self, prompt, parts)
        reply = [token for text in texts for token in self.encode(f"{text}\n")]
        while not row.is_done:
            row.take(reply[len(row.sample["ids"]) - row.sample["start"]], 0.0, {})
        return row.sample

    def finish(self, rows: list[Row], chance: torch.Generator | None) -> None:
        """A row that is ahead is fed its given tokens one by one, while the others draw."""
        device = self.network.device
        fed = [len(row.sample["ids"]) for row in rows]
        prompts, places = distinct([row.sample["ids"] for row in rows])
        inputs, index = padded(prompts, device), torch.tensor(places, device=device)
        given = [len(row.sample["ids"]) - row.sample["start"] for row in rows]
        logits, values, cache = self.network(max(given) + 1, **inputs, use_cache=True)
        logits, inputs = logits[index, -1:], {name: part[index] for name, part in inputs.items()}
        cache.reorder_cache(index)
        for row, found, count in zip(rows, values[index].tolist(), given, strict=True):
            row.value = found[-1 - count]
        while True:
            ready = [
                place
                for place, row in enumerate(rows)
                if not row.is_done and fed[place] == len(row.sample["ids"])
            ]
            if ready:
                self.draw([rows[place] for place in ready], logits[ready, -1], chance)
            if all(row.is_done for row in rows):
                return
            is_open = torch.tensor([[not row.is_done] for row in rows], device=device)
            ids = [
                [0 if row.is_done else row.sample["ids"][fed[at]]] for at, row in enumerate(rows)
            ]
            fed = [count + 1 for count in fed]
            mask = inputs["attention_mask"]
            inputs = {
                "input_ids": torch.tensor(ids, device=device),
                "attention_mask": torch.cat([mask, torch.ones_like(mask[:, :1])], 1),
                "position_ids": inputs["position_ids"][:, -1:] + is_open,
            }
            logits, _, cache = self.network(1, **inputs, past_key_values=cache, use_cache=True)

    def draw(self, rows: list[Row], logits: torch.Tensor, chance: torch.Generator | None) -> None:
        logs = log_probabilities(logits, [row.allowed for row in rows])
        if logs.isnan().any():
            raise FloatingPointError("the model's logits are not finite; lower the learning rate")
        tokens = (
            logs.argmax(-1, keepdim=True)
            if chance is None
            else torch.multinomial(logs.exp(), 1, generator=chance)
        )
        drawn = logs.gather(1, tokens)[:, 0].tolist()
        taken = zip(rows, tokens[:, 0].tolist(), drawn, summaries_of(logs), strict=True)
        for row, token, log_probability, summary in taken:
            row.take(token, log_probability, summary)
