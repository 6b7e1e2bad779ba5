"""Spares a frozen lower half from reading a table twice."""

from collections.abc import Sequence

import torch
from batches import Example, pack
from encoder import WIDTH
from network import Network
from torch import Tensor

MOST_TEXTS = 200_000  # about 2 GB

Key = tuple[int, ...]


def key_of(text: Example) -> Key:
    return (*text["Tokens"], *text["Owners"])


class FrozenReader:
    """A Reader that gives the lower half's vectors, without dropout."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.known: dict[Key, Tensor] = {}

    def __call__(self, examples: Sequence[Example], size: int) -> Tensor:
        if len(self.known) > MOST_TEXTS:
            self.known.clear()
        texts = {key_of(text): text for example in examples for text in example["Texts"]}
        self.learn({key: text for key, text in texts.items() if key not in self.known})
        vectors = torch.zeros(len(examples), size, WIDTH)
        for row, example in zip(vectors, examples, strict=True):
            every = torch.cat([self.known[key_of(text)] for text in example["Texts"]])
            row[: len(example["Rows"])] = every[example["Rows"]]
        return vectors

    @torch.no_grad()
    def learn(self, texts: dict[Key, Example]) -> None:
        if not texts:
            return
        sizes = [max(text["Owners"]) + 1 for text in texts.values()]
        together = {"Texts": list(texts.values()), "Rows": range(sum(sizes))}
        self.network.lower.eval()
        with torch.autocast("cpu", torch.bfloat16):
            vectors = self.network.read(pack([together], sum(sizes)), 1, sum(sizes))[0]
        self.known.update(zip(texts, vectors.half().split(sizes), strict=True))
