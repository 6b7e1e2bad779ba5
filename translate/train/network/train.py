"""Trains the network for a given time, on a GPU if there is one, and resumes from its checkpoint if there is one."""

import argparse
import gc
import itertools
import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

import torch
from batches import Batch, Corpus, by_size, collate, pack, read_shard
from encoder import HALF
from frozen import FrozenReader
from network import Network
from torch import Tensor
from torch.utils.data import DataLoader
from tqdm import tqdm

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
GPU = DEVICE.type == "cuda"
SHARD, WARM_UP_STEPS, SAVE_SECONDS = 2048, 150, 120
NEW_RATE, TOP_RATE, RATE_DECAY = 8e-4, 3e-4, 0.95


class Trainer:
    def __init__(self, network: Network, rate: float) -> None:
        groups: dict[tuple[float, float], list[Tensor]] = {}
        self.network, self.steps = network.to(DEVICE), 0
        self.trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        for name, weight in self.trained.items():
            peak = NEW_RATE
            if (layer := re.match(r"(lower|upper)\.layers\.(\d+)", name)) and "relation" not in name:
                above = HALF - 1 - int(layer[2]) + HALF * (layer[1] == "lower")
                peak = TOP_RATE * RATE_DECAY**above
            groups.setdefault((peak * rate, 0.02 if weight.dim() == 2 else 0), []).append(weight)
        settings = [{"params": group, "peak": peak, "weight_decay": decay} for (peak, decay), group in groups.items()]
        self.optimiser = torch.optim.AdamW(settings, betas=(0.9, 0.98), eps=1e-7, fused=True)

    def step(self, batch: Batch, left: float) -> Tensor:
        """Returns the loss. left is the share of the run that is still to come."""
        self.steps += 1
        with torch.autocast(DEVICE.type, torch.bfloat16):
            # A second pass is worth its time only once the corpus has been seen several times.
            loss = self.network.loss(batch.to(DEVICE), twice=GPU and left < 0.75)
        loss.backward()
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * min(self.steps / WARM_UP_STEPS, 1, left / 0.8)
        torch.nn.utils.clip_grad_norm_(self.trained.values(), 10, foreach=True)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.detach()


@torch.no_grad()
def check(network: Network, folder: Path) -> dict[str, float]:
    """Returns, for each source, the percent of held-out examples whose plan is the likeliest at every step."""
    examples = [example for path in sorted(folder.glob("*.jsonl.gz")) for example in read_shard(path)]
    verdicts: dict[str, list[bool]] = {}
    network.eval()
    for group in by_size(examples, 128):
        with torch.autocast(DEVICE.type, torch.bfloat16):
            exact = network.exact(collate(group).to(DEVICE))
        for example, right in zip(group, exact.tolist(), strict=True):
            verdicts.setdefault(example["Source"], []).append(right)
    network.train()
    verdicts["all"] = list(itertools.chain(*verdicts.values()))
    return {source: round(100 * sum(rights) / len(rights), 1) for source, rights in sorted(verdicts.items())}


def train(network: Network, seconds: float, examples: int, options: argparse.Namespace) -> None:
    def save() -> None:
        partial = options.checkpoint.with_suffix(".part")
        torch.save({"weights": network.state_dict(), "seconds": seconds, "examples": examples}, partial)
        partial.replace(options.checkpoint)

    corpus = Corpus(options.corpus, options.batch, examples // SHARD, pack if GPU else FrozenReader(network))
    batches: Iterable[Batch] = corpus
    if GPU:
        workers = max(1, len(os.sched_getaffinity(0)) // 4)
        batches = DataLoader(corpus, batch_size=None, num_workers=workers, pin_memory=True, prefetch_factor=24)
    trainer, total = Trainer(network, options.rate), 60 * options.minutes
    began, saved, loss = time.monotonic() - seconds, seconds, torch.zeros((), device=DEVICE)
    with tqdm(total=int(total), initial=int(seconds), unit="s", mininterval=5) as bar:
        for batch in batches:
            if (seconds := time.monotonic() - began) >= total:
                break
            loss.lerp_(trainer.step(batch, 1 - seconds / total), max(0.01, 1 / trainer.steps))
            examples += len(batch.lengths)
            if int(seconds) > bar.n:
                bar.set_postfix_str(f"{examples} examples, loss {loss:.2f}", refresh=False)
                bar.update(int(seconds) - bar.n)
            if seconds > saved + SAVE_SECONDS:
                saved = seconds
                save()
    save()


def prepare() -> None:
    torch.set_flush_denormal(True)
    gc.set_threshold(100_000)  # a shard is a great many small lists, and none is in a cycle
    # Batches have many shapes, and these two compile a kernel for each.
    os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] = "16384"
    torch.backends.cuda.enable_cudnn_sdp(False)
    os.environ["PYTORCH_ALLOC_CONF"] = "expandable_segments:True"  # or each shape keeps memory of its own


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="folder of shards")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--minutes", type=float, default=120, help="in all, counting those before a resumption")
    parser.add_argument("--start", type=Path, help="folder of exported weights to start from")
    parser.add_argument("--rate", type=float, default=1, help="scales the learning rates")
    parser.add_argument("--batch", type=int, default=256 if GPU else 32)
    parser.add_argument("--check", type=Path, help="folder of held-out shards, to score at the end")
    options = parser.parse_args()
    prepare()
    network, saved = Network(), {"seconds": 0, "examples": 0}
    if options.checkpoint.exists():
        saved = torch.load(options.checkpoint, "cpu")
        network.load_state_dict(saved["weights"])
    elif options.start:
        network.load_exported(options.start)
    else:
        network.load_pretrained()
    network.lower.layers.requires_grad_(GPU)  # they would take three quarters of a CPU's time
    train(network, saved["seconds"], saved["examples"], options)
    if options.check:
        print(check(network, options.check))


if __name__ == "__main__":
    main()
