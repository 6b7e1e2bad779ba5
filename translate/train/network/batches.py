"""Reads the shards that translate/train/corpus writes, and pads their examples into batches."""

import base64
import gzip
import itertools
import json
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

Example = dict[str, Any]


class Texts(NamedTuple):
    """Packed end to end into rows: [row, token]."""

    tokens: Tensor
    places: Tensor  # in its text
    texts: Tensor  # which text it is of, or -1
    owners: Tensor  # the position that it is averaged into, counted through the batch; one past them for none

    def to(self, device: torch.device, non_blocking: bool) -> "Texts":
        return Texts(*(tensor.to(device, non_blocking=non_blocking) for tensor in self))


# Takes examples, and how many positions each is padded to.
Reader = Callable[[Sequence[Example], int], Texts | Tensor]


class Batch(NamedTuple):
    texts: Texts | Tensor  # or what the lower half makes of them: [example, position, width]
    lengths: Tensor  # [example]
    marks: Tensor  # [example, position, 4]
    relations: Tensor  # [example, position, position]
    steps: Tensor  # [example, step, 4]
    views: Tensor  # [example, step, position]
    allowed: Tensor  # [example, step, choice]
    choices: Tensor  # [example, step]; -1 after the plan's end

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device, non_blocking=True) for tensor in self))


def read_shard(path: Path) -> list[Example]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def numbers(data: str | list[int]) -> np.ndarray:
    """Go writes bytes in base64."""
    return np.frombuffer(base64.b64decode(data), np.uint8) if isinstance(data, str) else np.array(data)


def stack(examples: Sequence[Example], field: str, rows: str, fill: int = 0) -> Tensor:
    """Pads a field that has one row for each element of another."""
    arrays = [numbers(example[field]).reshape(len(example[rows]), -1) for example in examples]
    out = np.full((len(arrays), *np.max([array.shape for array in arrays], 0)), fill, arrays[0].dtype)
    for padded, array in zip(out, arrays, strict=True):
        padded[: array.shape[0], : array.shape[1]] = array
    return torch.from_numpy(out)


def pack(examples: Sequence[Example], size: int) -> Texts:
    nowhere = len(examples) * size
    texts: list[tuple[Sequence[int], ...]] = []
    for i, example in enumerate(examples):
        position = {vector: i * size + j for j, vector in enumerate(example["Rows"])}
        first = 0
        for text in example["Texts"]:
            owners = [position.get(first + owner, nowhere) if owner >= 0 else nowhere for owner in text["Owners"]]
            texts.append((text["Tokens"], range(len(owners)), [len(texts)] * len(owners), owners))
            first += max(text["Owners"]) + 1
    texts.sort(key=lambda text: len(text[0]))
    width, rows = -(-len(texts[-1][0]) // 32) * 32, []
    low, high = 0, len(texts)
    while low < high:  # the longest that is left, and then the shortest that fit
        row, filled = np.repeat([[0], [0], [-1], [nowhere]], width, 1), 0
        while low < high:
            longest = filled + len(texts[high - 1][0]) <= width
            text = texts[high - 1 if longest else low]
            if filled + len(text[0]) > width:
                break
            row[:, filled : filled + len(text[0])] = text
            low, high, filled = low + (not longest), high - longest, filled + len(text[0])
        rows.append(row)
    return Texts(*torch.from_numpy(np.stack(rows, 1)))


def collate(examples: Sequence[Example], read: Reader = pack) -> Batch:
    lengths = [len(example["Rows"]) for example in examples]
    spare = -max(lengths) % 8  # a GPU's fast products need such sizes
    return Batch(
        texts=read(examples, max(lengths) + spare),
        lengths=torch.tensor(lengths),
        marks=F.pad(stack(examples, "Marks", "Rows"), (0, 0, 0, spare)),
        relations=F.pad(stack(examples, "Relations", "Rows"), (0, spare, 0, spare)),
        steps=stack(examples, "Steps", "Choices"),
        views=F.pad(stack(examples, "Views", "Choices"), (0, spare)),
        allowed=F.pad(stack(examples, "Allowed", "Choices"), (0, spare)).bool(),
        choices=stack(examples, "Choices", "Choices", fill=-1).squeeze(-1),
    )


def by_size(examples: list[Example], size: int) -> list[tuple[Example, ...]]:
    """Examples of like size go together, so that little is padding."""
    examples.sort(key=lambda example: (-len(example["Rows"]) // 8, len(example["Choices"])))
    return list(itertools.batched(examples, -(-len(examples) // -(-len(examples) // size))))


class Corpus(IterableDataset[Batch]):
    """Endless batches, from the shards in turn. The folder may still be filling."""

    def __init__(self, folder: Path, size: int, first_shard: int, read: Reader) -> None:
        self.folder, self.size, self.first_shard, self.read = folder, size, first_shard, read

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        first, stride = (worker.id, worker.num_workers) if worker else (0, 1)
        for number in itertools.count(self.first_shard + first, stride):
            shards = sorted(self.folder.glob("*.jsonl.gz"))
            groups = by_size(read_shard(shards[number % len(shards)]), self.size)
            random.shuffle(groups)
            yield from (collate(group, self.read) for group in groups)
