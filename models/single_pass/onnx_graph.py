"""Write the encoder as an ONNX graph whose linear maps run in eight bits."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper, save_model
from torch import Tensor, nn

from timeloom.models.single_pass.encoder import _MIXED_LAYERS, Encoder
from timeloom.models.single_pass.quantisation import LARGEST, quantise
from timeloom.models.windows import Window

_RUNTIME = "com.microsoft"  # ONNX Runtime's own fused operators


def write_graph(encoder: Encoder, sample: Sequence[Window], path: Path, weights: str) -> None:
    """Write a graph from tokens [token] to features [token, width] and attention [map, from, to].

    ``sample`` is typical text, on which the sizes of each map's inputs are measured. The weights
    go in a file of the name ``weights``, which the runtime maps into memory instead of parsing.
    """
    graph = _Graph(_input_moments(encoder, sample))
    hidden = graph.embed(encoder.embeddings)
    outputs, maps = [], []
    for layer in [*encoder.frozen, *encoder.adapted]:
        hidden, attention = graph.layer(layer, hidden, encoder.heads)
        outputs.append(hidden)
        maps.append(attention)
    adapted = len(encoder.adapted)
    features = graph.add("Mean", *outputs[-min(adapted, _MIXED_LAYERS) :])
    model = graph.model([features, graph.add("Concat", *maps[-adapted:], axis=0)])
    save_model(model, path, "protobuf", save_as_external_data=True, location=weights)


@torch.no_grad()
def _input_moments(encoder: Encoder, sample: Sequence[Window]) -> dict[nn.Module, Tensor]:
    """Measure the mean and the mean square [2, channel] of each linear map's input."""
    tokens = sum(len(window.tokens) for window in sample)
    moments: dict[nn.Module, Tensor] = {}

    def record(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0][0]
        share = torch.stack([rows.sum(0), rows.square().sum(0)]) / tokens
        moments[module] = share + moments.get(module, 0)

    maps = [module for module in encoder.modules() if isinstance(module, nn.Linear)]
    hooks = [module.register_forward_pre_hook(record) for module in maps]
    for window in sample:
        encoder(torch.from_numpy(window.tokens)[None])
    for hook in hooks:
        hook.remove()
    return moments


class _Graph:
    """The nodes so far. A value is known by its name."""

    def __init__(self, moments: dict[nn.Module, Tensor]) -> None:
        self._moments = moments
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._length = self.add("Shape", "tokens")
        middle = numpy_helper.from_array(np.array([LARGEST + 1], np.uint8))
        self._zero_points = self.add("ConstantOfShape", self._length, value=middle)

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is a value's name, or else a constant."""
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def embed(self, table: Any) -> str:
        # Half precision halves the largest part of the file.
        words = self.add("Gather", table.word_embeddings.weight.half(), "tokens")
        first = getattr(table, "padding_idx", -1) + 1
        places = table.position_embeddings.weight[first:] + table.token_type_embeddings.weight[0]
        return self._normalise(
            table.LayerNorm,
            self.add("Cast", words, to=TensorProto.FLOAT),
            self.add("Slice", places, [0], self._length),
        )

    def layer(self, layer: Any, hidden: str, heads: int) -> tuple[str, str]:
        """Add a layer, and name its output and its attention."""
        part, mixing = layer.attention.self, layer.attention.output
        width = mixing.dense.in_features
        joined = self._linear(hidden, part.query, part.key, part.value)
        by_head = self.add("Reshape", joined, [-1, 3, heads, width // heads])
        by_head = self.add("Transpose", by_head, perm=[1, 2, 0, 3])
        query, key, value = (self.add("Gather", by_head, place) for place in range(3))
        scale = (width // heads) ** -0.5
        logits = self.add("FusedMatMul", query, key, alpha=scale, transB=1, domain=_RUNTIME)
        attention = self.add("Softmax", logits)
        context = self.add("Transpose", self.add("MatMul", attention, value), perm=[1, 0, 2])
        context = self.add("Reshape", context, [-1, width])
        hidden = self._normalise(mixing.LayerNorm, hidden, self._linear(context, mixing.dense))
        inner = self.add("Gelu", self._linear(hidden, layer.intermediate.dense))
        output = self._linear(inner, layer.output.dense)
        return self._normalise(layer.output.LayerNorm, hidden, output), attention

    def model(self, outputs: Sequence[str]) -> Any:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info("tokens", TensorProto.INT64, ["length"])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9)

    def _linear(self, rows: str, *maps: nn.Linear) -> str:
        """Apply one or more maps to the same rows, and join their outputs."""
        mean, square = self._moments[maps[0]]
        exact = (
            torch.cat([item.weight for item in maps]).T,
            torch.cat([item.bias for item in maps]),
            mean,
            (square - mean.square()).clamp(min=0).sqrt(),
        )
        rounded = quantise(*(tensor.detach().numpy() for tensor in exact))
        rows = self.add("Add", self.add("Mul", rows, rounded.gain), rounded.shift)
        blocks = self.add("Reshape", rows, [-1, len(rounded.rotation)])
        rows = self.add("Reshape", self.add("MatMul", blocks, rounded.rotation), [-1, len(mean)])
        # Each token has a step of its own.
        high, low = (self.add(name, rows, [1], keepdims=0) for name in ("ReduceMax", "ReduceMin"))
        largest = self.add("Max", high, self.add("Neg", low), np.float32(1e-12))
        steps = self.add("Div", largest, np.float32(LARGEST))
        product = self.add(
            "MatMulIntegerToFloat",
            self.add("QuantizeLinear", rows, steps, self._zero_points, axis=0),
            rounded.weights,
            np.float32(1),
            rounded.scales,
            np.uint8(LARGEST + 1),
            domain=_RUNTIME,
        )
        product = self.add("Mul", product, self.add("Unsqueeze", steps, [1]))
        return self.add("Add", product, rounded.bias)

    def _normalise(self, norm: nn.LayerNorm, residual: str, added: str) -> str:
        # The runtime's fused SkipLayerNormalization is slower than these two.
        total = self.add("Add", residual, added)
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
