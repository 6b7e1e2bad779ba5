"""Trains the network for a given time, and resumes from its checkpoint if there is one.

Each core runs a worker that updates the shared weights without locks. Unlike threads, which wait for one another in
every operation, workers lose nothing when something else takes a core.
"""

import argparse
import gc
import itertools
import os
import random
import re
import time
from pathlib import Path

import torch
import torch.multiprocessing as multiprocessing
from batches import Batcher, read_shard
from encoder import HALF
from network import Network
from torch import Tensor
from tqdm import tqdm

BATCH, BATCHES_A_STEP, WARM_UP_STEPS = 16, 2, 50
NEW_RATE, TOP_RATE, RATE_DECAY = 8e-4, 2.4e-4, 0.85
SECONDS, SHARDS, EXAMPLES, LOSS, EXACT = range(5)  # the places in a tensor of progress


def optimiser_for(network: Network) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, weight in network.named_parameters():
        rate = NEW_RATE
        if (layer := re.match(r"upper\.layers\.(\d+)", name)) and "relation" not in name:
            rate = TOP_RATE * RATE_DECAY ** (HALF - 1 - int(layer[1]))
        if weight.requires_grad:
            groups.setdefault((rate, 0.02 if weight.dim() == 2 else 0), []).append(weight)
    settings = [{"params": weights, "peak": rate, "weight_decay": decay} for (rate, decay), weights in groups.items()]
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), eps=1e-7, fused=True)


def work(network: Network, progress: Tensor, options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(random.getrandbits(32))
    gc.set_threshold(100_000)  # a shard is a great many small lists, and none is in a cycle
    network.train().lower.eval()
    batcher, optimiser, counter = Batcher(network.lower), optimiser_for(network), itertools.count(1)
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    while True:
        shards = sorted(options.corpus.glob("*.jsonl.gz"))
        progress[SHARDS] += 1
        for batch in batcher.batches(read_shard(shards[int(progress[SHARDS]) % len(shards)]), BATCH):
            with torch.autocast("cpu"):
                loss, exact = network.loss(batch)
            loss.backward()
            progress[EXAMPLES] += BATCH
            progress[LOSS:].lerp_(torch.tensor([loss.item(), exact], dtype=progress.dtype), 0.004)
            step, within = divmod(next(counter), BATCHES_A_STEP)
            if within == 0:
                left = max(0.0, 1 - progress[SECONDS].item() / (60 * options.minutes))
                for group in optimiser.param_groups:
                    group["lr"] = group["peak"] * options.rate * min(step / WARM_UP_STEPS, 1, left / 0.8)
                torch.nn.utils.clip_grad_norm_(trained, 25, foreach=True)
                optimiser.step()
                optimiser.zero_grad()


def save(network: Network, progress: Tensor, path: Path) -> None:
    partial = path.with_suffix(".part")
    torch.save({"weights": network.state_dict(), "progress": progress}, partial)
    partial.replace(path)


def supervise(network: Network, progress: Tensor, options: argparse.Namespace) -> None:
    os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] = "16384"  # a kernel is compiled for each shape of batch
    context = multiprocessing.get_context("spawn")
    workers = [
        context.Process(target=work, args=(network, progress, options), daemon=True) for _ in range(options.workers)
    ]
    total = int(60 * options.minutes)
    with tqdm(total=total, initial=int(progress[SECONDS]), unit="s", mininterval=5) as bar:
        for second in range(int(progress[SECONDS]), total):
            if waiting := [worker for worker in workers if worker.pid is None]:
                waiting[0].start()  # one a second, so that each takes another shard
            time.sleep(1)
            if any(worker.exitcode is not None for worker in workers):
                raise SystemExit("a worker has stopped; run again to resume")
            progress[SECONDS] = second + 1
            _, _, examples, loss, exact = progress.tolist()
            bar.set_postfix_str(f"{examples:.0f} examples, loss {loss:.2f}, {exact:.1%} exact", refresh=False)
            bar.update()
            if second % 120 == 119:
                save(network, progress, options.checkpoint)
    save(network, progress, options.checkpoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="folder of shards")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--minutes", type=float, default=120, help="in all, counting those before a resumption")
    parser.add_argument("--start", type=Path, help="folder of exported weights to start from")
    parser.add_argument("--rate", type=float, default=1, help="scales the learning rates")
    parser.add_argument("--workers", type=int, default=min(4, len(os.sched_getaffinity(0))))
    options = parser.parse_args()
    network, progress = Network(), torch.zeros(5, dtype=torch.float64)
    if options.checkpoint.exists():
        saved = torch.load(options.checkpoint)
        network.load_state_dict(saved["weights"])
        progress = saved["progress"]
    elif options.start:
        network.load_exported(options.start)
    else:
        network.load_pretrained()
    supervise(network.share_memory(), progress.share_memory_(), options)


if __name__ == "__main__":
    main()
