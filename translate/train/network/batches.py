"""Reads the shards that translate/train/corpus writes, and pads their examples into batches."""

import base64
import dataclasses
import gzip
import itertools
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from encoder import Lower
from layers import HIDDEN
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

Example = dict[str, Any]
Text = dict[str, list[int]]


@dataclasses.dataclass
class Batch:
    vectors: Tensor  # [batch, position, width], from the lower half
    marks: Tensor  # [batch, position, 4]
    relations: Tensor  # [batch, position, position]
    padding: Tensor  # [batch, 1, 1, position]
    steps: Tensor  # [batch, step, 4]
    views: Tensor  # [batch, step, position]
    allowed: Tensor  # [batch, step, choice]
    choices: Tensor  # [batch, step]; -1 after the plan's end


def read_shard(path: Path) -> list[Example]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def padding_for(lengths: list[int], dtype: torch.dtype) -> Tensor:
    return ((torch.arange(max(lengths)) >= torch.tensor(lengths)[:, None]) * HIDDEN).to(dtype)[:, None, None]


def stack(examples: Sequence[Example], field: str, rows: str) -> Tensor:
    """Pads a field that has one row for each element of another. Go writes bytes in base64."""
    arrays = []
    for example in examples:
        data = example[field]
        array = np.frombuffer(base64.b64decode(data), np.uint8) if isinstance(data, str) else np.array(data)
        arrays.append(array.reshape(len(example[rows]), -1))
    out = np.zeros((len(arrays), *np.max([array.shape for array in arrays], 0)), arrays[0].dtype)
    for padded, array in zip(out, arrays, strict=True):
        padded[: array.shape[0], : array.shape[1]] = array
    return torch.from_numpy(out)


class Batcher:
    """Runs the lower half, and keeps what it makes of each table."""

    def __init__(self, lower: Lower, dtype: torch.dtype = torch.bfloat16) -> None:
        self.lower, self.dtype = lower, dtype
        self.tables: dict[tuple[int, ...], Tensor] = {}

    @torch.no_grad()
    def encode(self, texts: list[Text]) -> list[Tensor]:
        vectors = {}
        for group in itertools.batched(sorted(range(len(texts)), key=lambda i: len(texts[i]["Tokens"])), 32):
            tokens, owners = (
                pad_sequence([torch.tensor(texts[i][field]) for i in group], True, fill)
                for field, fill in (("Tokens", 0), ("Owners", -1))
            )
            with torch.autocast("cpu", enabled=self.dtype == torch.bfloat16):
                pooled = self.lower(tokens, owners, padding_for([len(texts[i]["Tokens"]) for i in group], self.dtype))
            for i, rows in zip(group, pooled, strict=True):
                vectors[i] = rows[: max(texts[i]["Owners"]) + 1].to(self.dtype, copy=True)
        return [vectors[i] for i in range(len(texts))]

    def add_vectors(self, examples: list[Example]) -> None:
        def key(text: Text) -> tuple[int, ...]:
            return (*text["Tokens"], *text["Owners"])

        new = {key(text): text for example in examples for text in example["Texts"][1:] if key(text) not in self.tables}
        self.tables.update(zip(new, self.encode(list(new.values())), strict=True))
        for example, question in zip(examples, self.encode([example["Texts"][0] for example in examples]), strict=True):
            every = torch.cat([question, *(self.tables[key(text)] for text in example["Texts"][1:])])
            example["Vectors"] = every[example["Rows"]]

    def collate(self, examples: Sequence[Example]) -> Batch:
        return Batch(
            vectors=pad_sequence([example["Vectors"] for example in examples], True),
            marks=stack(examples, "Marks", "Rows"),
            relations=stack(examples, "Relations", "Rows"),
            padding=padding_for([len(example["Rows"]) for example in examples], self.dtype),
            steps=stack(examples, "Steps", "Choices"),
            views=stack(examples, "Views", "Choices"),
            allowed=stack(examples, "Allowed", "Choices").bool(),
            choices=pad_sequence([torch.tensor(example["Choices"]) for example in examples], True, -1),
        )

    def batches(self, examples: list[Example], size: int) -> Iterator[Batch]:
        """Examples of like size go together, so that little is padding."""
        self.add_vectors(examples)
        examples.sort(key=lambda example: (len(example["Rows"]) // 4, len(example["Choices"])))
        groups = list(itertools.batched(examples, size))
        random.shuffle(groups)
        return map(self.collate, groups)
