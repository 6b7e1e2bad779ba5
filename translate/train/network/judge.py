"""Trains and exports the judge, which gives each shortlisted table the odds that an answer needs it."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
import torch.nn.functional as F
from batches import Example, numbers, read_shard
from export import trace
from network import Network
from torch import Tensor, nn
from tqdm import tqdm

# As in translate/pointer and translate/narrow.
NAME_WORDS, COLUMN_WORDS = 10, 30
WORD_FACTS, TABLE_FACTS, MATCH_FACTS = 14, 26, 10
WIDTH, MEANING, ROUNDS, MEMBERS = 48, 32, 2, 3
BATCH, RATE, VECTOR_DROPOUT = 32, 5e-3, 0.3


class Member(nn.Module):
    """Weighs each match of a word with a table against its rivals, and then each table with those that it joins."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.asked, self.held = nn.Linear(size, MEANING), nn.Linear(2 * size, MEANING)
        self.match, self.word = nn.Linear(2 * (MATCH_FACTS + 3), WIDTH), nn.Linear(WORD_FACTS + MEANING, WIDTH)
        self.context, self.table = nn.Linear(TABLE_FACTS, WIDTH), nn.Linear(TABLE_FACTS + MEANING, WIDTH)
        self.rivalry, self.pool = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.rounds = nn.ModuleList(nn.Linear(4 * WIDTH, WIDTH) for _ in range(ROUNDS))
        self.odds = nn.Linear(WIDTH, 1)

    def forward(self, said: Tensor, name: Tensor, columns: Tensor, *facts: Tensor) -> Tensor:
        word_facts, table_facts, match_facts, refers = facts
        asked = self.asked(F.dropout(5 * said, VECTOR_DROPOUT, self.training))
        held = self.held(F.dropout(5 * torch.cat([name, columns], -1), VECTOR_DROPOUT, self.training))
        likenesses = [name @ said.transpose(1, 2), columns @ said.transpose(1, 2), held @ asked.transpose(1, 2)]
        x = torch.cat([match_facts, torch.stack(likenesses, -1)], -1)  # [example, table, word, fact]
        x = self.match(torch.cat([x, x - x.amax(1, keepdim=True)], -1))
        x = F.relu(x + self.word(torch.cat([word_facts, asked], -1))[:, None] + self.context(table_facts)[:, :, None])
        x = F.relu(self.rivalry(torch.cat([x, x.amax(1, keepdim=True).expand_as(x)], -1)))
        x = F.relu(self.pool(torch.cat([x.sum(2) / 3, x.amax(2)], -1)) + self.table(torch.cat([table_facts, held], -1)))
        for step in self.rounds:
            likely = x * self.odds(x).sigmoid()
            around = [refers @ likely, refers.transpose(1, 2) @ likely, likely.amax(1, keepdim=True).expand_as(x)]
            x = x + F.relu(step(torch.cat([x, *around], -1)))
        return self.odds(x)[..., 0] - 3


class Judge(nn.Module):
    """Averages members that are trained apart. On a schema unlike those of training, each errs in its own way."""

    centre: Tensor

    def __init__(self, embeddings: Tensor) -> None:
        super().__init__()
        self.register_buffer("centre", F.layer_norm(embeddings, embeddings.shape[1:]).mean(0))
        self.members = nn.ModuleList(Member(len(self.centre)) for _ in range(MEMBERS))

    def directions(self, vectors: Tensor) -> Tensor:
        """Gives the same for embeddings as for their int8 form. The first is padding, and becomes zero."""
        real = (torch.arange(vectors.shape[0]) > 0)[:, None]
        return F.normalize(F.layer_norm(vectors.float(), self.centre.shape) - self.centre, dim=-1) * real

    def forward(self, vectors: Tensor, *inputs: Tensor) -> Tensor:
        read = reading(self.directions(vectors), *inputs)
        return torch.stack([member(*read) for member in self.members]).mean(0)


def reading(directions: Tensor, words: Tensor, tables: Tensor, *facts: Tensor) -> list[Tensor]:
    """Returns a member's inputs."""
    name, columns = mean(directions, tables[..., :NAME_WORDS]), mean(directions, tables[..., NAME_WORDS:])
    fractions = [hundredths.float() / 100 for hundredths in facts[:3]]
    return [F.embedding(words, directions), name, columns, *fractions, facts[3].float()]


def mean(directions: Tensor, bags: Tensor) -> Tensor:
    if torch.jit.is_tracing():
        return F.normalize(F.embedding(bags, directions).sum(-2), dim=-1)
    return F.normalize(F.embedding_bag(bags.flatten(0, 1), directions, mode="sum"), dim=-1).unflatten(0, bags.shape[:2])


def tensors(example: Example) -> list[Tensor]:
    """Returns the judge's inputs but the first, and then which tables are needed."""

    def facts(field: str, *shape: int) -> Tensor:
        return torch.tensor(numbers(example[field])).view(*shape, -1)

    words, tables = len(example["Words"]), len(example["Needed"])
    return [
        torch.tensor(example["Words"], dtype=torch.int32),
        torch.tensor(example["Tables"], dtype=torch.int32).view(tables, -1),
        facts("WordFacts", words),
        facts("TableFacts", tables),
        facts("MatchFacts", tables, words),
        facts("Refers", tables),
        torch.tensor(example["Needed"], dtype=torch.float32),
    ]


def batches(examples: list[list[Tensor]]) -> list[Sequence[list[Tensor]]]:
    """Examples of one shape go together, so that none is padded."""
    alike: dict[torch.Size, list[list[Tensor]]] = {}
    for example in random.sample(examples, len(examples)):
        alike.setdefault(example[4].shape, []).append(example)
    groups = [same[i : i + BATCH] for same in alike.values() for i in range(0, len(same), BATCH)]
    return random.sample(groups, len(groups))


def train(member: nn.Module, directions: Tensor, examples: list[list[Tensor]], epochs: int) -> None:
    groups = [group for _ in range(epochs) for group in batches(examples)]
    optimiser = torch.optim.AdamW(member.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(groups), pct_start=0.1)
    for group in tqdm(groups, mininterval=5):
        *inputs, needed = map(torch.stack, zip(*group, strict=True))
        odds = member(*reading(directions, *inputs))
        (F.binary_cross_entropy_with_logits(odds, needed, reduction="sum") / BATCH).backward()
        nn.utils.clip_grad_norm_(member.parameters(), 2)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()


def export(judge: Judge, path: Path) -> None:
    tokens, words, tables = 7, 9, 11  # stand for any size
    inputs = {
        "vectors": torch.randint(256, (tokens, len(judge.centre)), dtype=torch.uint8),
        "words": torch.ones(1, words, dtype=torch.int32),
        "tables": torch.ones(1, tables, NAME_WORDS + COLUMN_WORDS, dtype=torch.int32),
        "word_facts": torch.ones(1, words, WORD_FACTS, dtype=torch.uint8),
        "table_facts": torch.ones(1, tables, TABLE_FACTS, dtype=torch.uint8),
        "match_facts": torch.ones(1, tables, words, MATCH_FACTS, dtype=torch.uint8),
        "refers": torch.ones(1, tables, tables, dtype=torch.uint8),
    }
    onnx.save(trace(judge.eval(), inputs, ["odds"], {tokens: "tokens", words: "words", tables: "tables"}), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shortlists", type=Path, help="folder of shards")
    parser.add_argument("weights", type=Path, help="folder of exported weights, which gets judge.onnx")
    parser.add_argument("--epochs", type=int, default=2)
    options = parser.parse_args()
    random.seed(1)
    torch.manual_seed(1)
    network = Network()
    network.load_exported(options.weights)
    embeddings = network.lower.words.weight
    shards = sorted(options.shortlists.glob("*.jsonl.gz"))
    examples, judge = [tensors(example) for shard in shards for example in read_shard(shard)], Judge(embeddings)
    for member in judge.members:
        train(member, judge.directions(embeddings), examples, options.epochs)
    export(judge, options.weights / "judge.onnx")


if __name__ == "__main__":
    main()
