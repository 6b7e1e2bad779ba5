"""The whole network, its loss, and the weights that it can start from."""

import re
from pathlib import Path

import onnx
import torch
from batches import Batch, Texts
from decoder import Decoder, Memory
from encoder import HALF, Lower, Upper
from huggingface_hub import hf_hub_download
from layers import HIDDEN
from safetensors.torch import load_file
from torch import Tensor, nn

PRETRAINED = "sentence-transformers/all-MiniLM-L12-v2"
SMOOTHING, AGREEMENT = 0.03, 0.35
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
        self.lower, self.upper, self.memory, self.decoder = Lower(), Upper(), Memory(), Decoder()

    def read(self, texts: Texts, examples: int, positions: int) -> Tensor:
        """Returns, for each position, the mean of the lower half's vectors for its tokens."""
        sight = (texts.texts[:, :, None] == texts.texts[:, None])[:, None]
        tokens, owners = self.lower(texts.tokens, texts.places, sight).flatten(0, 1).float(), texts.owners.flatten()
        count = examples * positions + 1
        sums = tokens.new_zeros(count, tokens.shape[1]).index_add(0, owners, tokens)
        sizes = tokens.new_zeros(count).index_add(0, owners, tokens.new_ones(len(owners)))
        return (sums / sizes.clamp(min=1)[:, None])[:-1].unflatten(0, (examples, positions))

    def forward(self, batch: Batch) -> Tensor:
        """Returns the log-probability of each choice at each step, among those that the grammar allows."""
        device, length = batch.steps.device, batch.steps.shape[1]
        beyond = torch.arange(batch.marks.shape[1], device=device) >= batch.lengths[:, None]
        padding = (beyond * HIDDEN).bfloat16()[:, None, None]
        vectors = self.read(batch.texts, *batch.marks.shape[:2]) if isinstance(batch.texts, Texts) else batch.texts
        memory = self.memory(self.upper(vectors, batch.marks, batch.relations, padding))
        sight = torch.full((length, length), HIDDEN, device=device).triu(1)
        scores, _ = self.decoder(batch.steps, batch.views, sight, None, memory, padding)
        return scores.masked_fill(~batch.allowed, HIDDEN).log_softmax(-1)

    def loss(self, batch: Batch, twice: bool) -> Tensor:
        """Returns the mean loss of a plan. With twice, two passes under different dropout must also agree (R-Drop)."""
        passes = torch.stack([self(batch) for _ in range(1 + twice)])
        scores = passes.mean(0)
        right = scores.gather(-1, batch.choices.clamp(min=0).unsqueeze(-1)).squeeze(-1)
        spread = (scores * batch.allowed).sum(-1) / batch.allowed.sum(-1).clamp(min=1)
        divergence = (passes.exp().diff(dim=0) * passes.diff(dim=0)).sum((0, -1))
        steps = AGREEMENT * divergence - (1 - SMOOTHING) * right - SMOOTHING * spread
        return (steps * (batch.choices >= 0)).sum(-1).mean()

    def exact(self, batch: Batch) -> Tensor:
        """Returns, for each example, whether every step of its plan is the likeliest."""
        return ((self(batch).argmax(-1) == batch.choices) | (batch.choices < 0)).all(-1)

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
