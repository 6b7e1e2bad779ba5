"""Prints PyTorch's score for each step of some examples, which a Go test holds the exported graphs to."""

import argparse
import json
from pathlib import Path

import torch
from batches import Batcher
from network import Network


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="folder of exported weights")
    parser.add_argument("examples", type=Path, help="a JSON array")
    options = parser.parse_args()
    network = Network().eval()
    network.load_exported(options.model)
    examples, batcher = json.loads(options.examples.read_text()), Batcher(network.lower, torch.float32)
    batcher.add_vectors(examples)
    for example, scores in zip(examples, network(batcher.collate(examples)), strict=True):
        print([round(scores[step, choice].item(), 3) for step, choice in enumerate(example["Choices"])])


if __name__ == "__main__":
    main()
