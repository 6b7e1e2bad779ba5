"""Writes a checkpoint as the three int8 graphs that translate/pointer runs, each with a weightless twin for CUDA."""

import argparse
import tempfile
from pathlib import Path

import decoder
import encoder
import onnx
import onnxruntime
import torch
import torch.nn.functional as F
from layers import one_hot, split_heads
from network import Network
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

MEMORY = ["entries", "targets", "keys0", "keys1", "keys2", "values0", "values1", "values2"]
# From 19 on, ONNX Runtime has no CUDA kernel for Equal, and from 20 on none for ReduceMax.
OPSET = 17


class Part(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.eval()  # or the export would leave the network in training mode


class LowerPart(Part):
    def forward(self, tokens: Tensor, owners: Tensor) -> Tensor:
        # Counted, not taken from the shape: CUDA leaves whatever follows from a shape to the CPU.
        places = (tokens >= 0).int().cumsum(-1) - 1
        owned = one_hot(owners, owners.max() + 1).transpose(1, 2)
        return owned @ self.network.lower(tokens, places) / owned.sum(-1, keepdim=True).clamp(min=1)


class UpperPart(Part):
    def forward(self, vectors: Tensor, marks: Tensor, relations: Tensor) -> tuple[Tensor, ...]:
        upper, relations = self.network.upper, relations.int()
        x = vectors + 2 * (one_hot(marks.int(), encoder.MARKS).sum(-2) @ upper.marks)
        for_heads = relations.unsqueeze(1) + torch.zeros(encoder.HEADS, 1, 1, dtype=torch.int32)
        for layer in upper.layers:
            x = related_layer(layer, x, relations, for_heads)
        return self.network.memory(x)


def related_layer(layer: encoder.Layer, x: Tensor, relations: Tensor, for_heads: Tensor) -> Tensor:
    """Equals the layer's forward, but looks relations up. Multiplying by one-hot rows is quicker only in training."""
    q, k, v = (
        split_heads(project(x), encoder.HEADS, encoder.HEAD) for project in (layer.query, layer.key, layer.value)
    )
    q = q * encoder.HEAD**-0.5
    by_relation = 4 * (q @ layer.relation_keys + 2 * layer.relation_bias)
    weights = (q @ k.transpose(2, 3) + by_relation.gather(-1, for_heads)).softmax(-1)
    mixed = (weights @ v).transpose(1, 2) + weights.transpose(1, 2) @ F.embedding(relations, layer.relation_values)
    x = layer.attention_norm(x + layer.out(mixed.reshape(1, -1, encoder.WIDTH)))
    return layer.output_norm(x + layer.feed(x))


class DecoderPart(Part):
    def forward(
        self, steps: Tensor, views: Tensor, sight: Tensor, past: Tensor, *memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        return self.network.decoder(steps, views, sight, past, memory)


# Sizes that stand for any size. The graphs have none of them.
TOKENS, POSITIONS, BEAMS, PAST = 11, 13, 5, 17
VARYING = {TOKENS: "tokens", POSITIONS: "positions", decoder.WORDS + POSITIONS: "choices", BEAMS: "beams", PAST: "past"}
VARYING[PAST + BEAMS] = "seen"


def trace(part: nn.Module, inputs: dict[str, Tensor], outputs: list[str], varying: dict[int, str]) -> onnx.ModelProto:
    axes = {name: {i: varying[size] for i, size in enumerate(x.shape) if size in varying} for name, x in inputs.items()}
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "plain.onnx"
        # Folding constants here would lose the weights' names, which Network.load_exported needs.
        torch.onnx.export(
            part, tuple(inputs.values()), plain, input_names=list(inputs), output_names=outputs, dynamic_axes=axes,
            opset_version=OPSET, dynamo=False, do_constant_folding=False,
        )  # fmt: skip
        graph = onnx.load(plain)
    # The tracer notes the path of the source file on each node.
    for node in graph.graph.node:
        node.doc_string = ""
    return graph


def write(part: Part, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    graph = trace(part, inputs, outputs, VARYING)
    onnx.save(float_twin(graph), path.with_suffix(".float.onnx"))
    large = [node.name for node in graph.graph.node if large_weight(node)]
    quantize_dynamic(
        graph, path, per_channel=True, weight_type=QuantType.QInt8, nodes_to_quantize=large, reduce_range=False
    )
    onnxruntime.InferenceSession(path)


def large_weight(node: onnx.NodeProto) -> str | None:
    """Returns the name of the node's weight, if that is to be stored as int8."""
    for name in node.input:
        if name == "network.lower.words.weight" or node.op_type == "MatMul" and name.endswith(".weight"):
            return name
    return None


def float_twin(model: onnx.ModelProto) -> onnx.ModelProto:
    """Returns the graph without weights. It computes in float32 with those of the int8 file, which Go adds."""
    twin = onnx.shape_inference.infer_shapes(model, strict_mode=True)
    graph = twin.graph
    graph.ClearField("initializer")
    for value in graph.value_info:
        value.type.tensor_type.ClearField("shape")
    for name in sorted(filter(None, map(large_weight, graph.node))):
        stored = [f"{name}_{suffix}" for suffix in ("quantized", "scale", "zero_point")]
        graph.node.insert(0, onnx.helper.make_node("DequantizeLinear", stored, [name], axis=1))
    return twin


@torch.no_grad()
def export(network: Network, folder: Path) -> None:
    def zeros(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.zeros(1, *shape, dtype=dtype)

    texts = {"tokens": zeros(TOKENS, dtype=torch.int32), "owners": zeros(TOKENS, dtype=torch.int32)}
    write(LowerPart(network), texts, ["vectors"], folder / "lower.onnx")
    positions = {
        "vectors": torch.randn(1, POSITIONS, encoder.WIDTH),
        "marks": torch.randint(encoder.MARKS, (1, POSITIONS, 4), dtype=torch.uint8),
        "relations": torch.randint(encoder.RELATIONS, (1, POSITIONS, POSITIONS), dtype=torch.uint8),
    }
    vectors, marks, relations = positions.values()
    trained = network.memory(network.upper(vectors, marks.int(), relations.int(), None))
    torch.testing.assert_close(UpperPart(network)(vectors, marks, relations), trained, rtol=1e-3, atol=1e-3)
    write(UpperPart(network), positions, MEMORY, folder / "upper.onnx")
    steps = {
        "steps": zeros(BEAMS, 4, dtype=torch.int32),
        "views": zeros(BEAMS, POSITIONS, dtype=torch.uint8),
        "sight": torch.zeros(BEAMS, PAST + BEAMS),
        "past": zeros(PAST, decoder.LAYERS * 2 * decoder.WIDTH),
    }
    memory = dict(zip(MEMORY, trained, strict=True))
    write(DecoderPart(network), steps | memory, ["scores", "state"], folder / "decoder.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    network = Network()
    network.load_state_dict(torch.load(options.checkpoint, "cpu")["weights"])
    options.folder.mkdir(parents=True, exist_ok=True)
    export(network.eval(), options.folder)


if __name__ == "__main__":
    main()
