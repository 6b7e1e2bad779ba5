"""The whole network, its loss, and the weights that it can start from."""

import re
from pathlib import Path

import onnx
import torch
from batches import Batch
from decoder import Decoder, Memory
from encoder import HALF, Lower, Upper
from huggingface_hub import hf_hub_download
from layers import HIDDEN
from safetensors.torch import load_file
from torch import Tensor, nn

PRETRAINED = "sentence-transformers/all-MiniLM-L12-v2"
SMOOTHING = 0.03
BERT_NAMES = {
    "attention.self.query": "query",
    "attention.self.key": "key",
    "attention.self.value": "value",
    "attention.output.dense": "out",
    "attention.output.LayerNorm": "attention_norm",
    "intermediate.dense": "feed.up",
    "output.dense": "feed.down",
    "output.LayerNorm": "output_norm",
}


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lower, self.upper, self.memory, self.decoder = Lower().requires_grad_(False), Upper(), Memory(), Decoder()

    def forward(self, batch: Batch) -> Tensor:
        """Returns the log-probability of each choice at each step, among those that the grammar allows."""
        memory = self.memory(self.upper(batch.vectors, batch.marks, batch.relations, batch.padding))
        length = batch.steps.shape[1]
        sight = torch.full((length, length), HIDDEN).triu(1)
        scores, _ = self.decoder(batch.steps, batch.views, sight, None, memory, batch.padding)
        return scores.masked_fill(~batch.allowed, HIDDEN).log_softmax(-1)

    def loss(self, batch: Batch) -> tuple[Tensor, float]:
        """Returns the mean loss of a plan, and the share of plans in which every step is the likeliest."""
        scores, real = self(batch), batch.choices >= 0
        right = scores.gather(-1, batch.choices.clamp(min=0).unsqueeze(-1)).squeeze(-1)
        spread = (scores * batch.allowed).sum(-1) / batch.allowed.sum(-1).clamp(min=1)
        loss = -(((1 - SMOOTHING) * right + SMOOTHING * spread) * real).sum() / len(real)
        return loss, ((scores.argmax(-1) == batch.choices) | ~real).all(-1).float().mean().item()

    def load_pretrained(self) -> None:
        bert = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        weights = {
            "lower.words.weight": bert["embeddings.word_embeddings.weight"],
            "lower.positions.weight": bert["embeddings.position_embeddings.weight"]
            + bert["embeddings.token_type_embeddings.weight"][0],
            "lower.norm.weight": bert["embeddings.LayerNorm.weight"],
            "lower.norm.bias": bert["embeddings.LayerNorm.bias"],
        }
        for name, weight in bert.items():
            if found := re.fullmatch(r"encoder\.layer\.(\d+)\.(.+)\.(weight|bias)", name):
                half, layer = divmod(int(found[1]), HALF)
                weights[f"{('lower', 'upper')[half]}.layers.{layer}.{BERT_NAMES[found[2]]}.{found[3]}"] = weight.t()
        self.load_state_dict(self.state_dict() | weights)

    def load_exported(self, folder: Path) -> None:
        """Takes the weights back out of an export, as the int8 graphs compute with them."""
        stored = {
            tensor.name.removeprefix("network."): torch.tensor(onnx.numpy_helper.to_array(tensor))
            for graph in folder.glob("*.onnx")
            for tensor in onnx.load(graph).graph.initializer
        }

        def weight(name: str) -> Tensor:
            if name in stored:
                return stored[name]
            return (stored[f"{name}_quantized"].float() - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]

        self.load_state_dict({name: weight(name) for name in self.state_dict()})
