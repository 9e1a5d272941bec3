"""DINOv2 with 8-bit matrix products, which a CPU does twice as fast, in ONNX Runtime.

Plain quantisation leaves the cosine to the true features under 0.99. Three measures lift it above,
and none needs sample pictures: see `_rotation`, `_Graph.linear` and `_Graph.linear_by_token`.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn.functional import interpolate

Layer = tuple[Tensor, Tensor]  # a weight [out, in] and a bias
FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
NORMAL = -4.2, 4.2  # the range of a turned and normed token, which is close to Gaussian
MAX_TOKENS = 420  # of a batch, which then stays in the cache
GELU_DIP = 0.17  # how far below zero it goes


def can_quantise(config: Mapping[str, Any], checkpoint: Mapping[str, Tensor]) -> bool:
    """All published sizes but the giant, whose layers differ."""
    usual = {f"encoder.layer.0.{name}.bias" for name in ("mlp.fc1", "attention.attention.key")}
    return config.get("hidden_act") == "gelu" and usual <= checkpoint.keys()


class Int8Dinov2:
    """From normalised pictures to tokens, as `Dinov2Model` gives them, for a checkpoint of it."""

    def __init__(self, config: Mapping[str, Any], checkpoint: Mapping[str, Tensor]) -> None:
        weights = {name: values.float() for name, values in checkpoint.items()}
        self.patch, rotation = config["patch_size"], _rotation(config["hidden_size"])
        self.learnt_places = weights["embeddings.position_embeddings"][0] @ rotation
        self.class_token = weights["embeddings.cls_token"][0] @ rotation
        self.places = cache(self._places)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(
            _network(config, weights, rotation), options, ["CPUExecutionProvider"]
        )
        self.thread_count = torch.get_num_threads()
        self.threads = ThreadPoolExecutor(self.thread_count)

    def __call__(self, images: Tensor) -> tuple[Tensor]:
        """A batch a thread. No scale comes from a batch, so no picture depends on the others."""
        grid = images.unfold(2, self.patch, self.patch).unfold(3, self.patch, self.patch)
        places = self.places(*grid.shape[2:4]).numpy()
        patches = grid.permute(0, 2, 3, 1, 4, 5).flatten(3).flatten(1, 2)
        size = max(1, min(MAX_TOKENS // places.shape[1], len(images) // self.thread_count))
        feeds = ({"patches": part.numpy(), "places": places} for part in patches.split(size))
        found = self.threads.map(lambda feed: self.session.run(None, feed)[0], feeds)
        return (torch.cat([torch.from_numpy(tokens) for tokens in found]),)

    def _places(self, rows: int, columns: int) -> Tensor:
        """What is added to the tokens of a picture of that many patches."""
        first, square = self.learnt_places[:1], self.learnt_places[1:].T
        square = square.unflatten(1, (round(square.shape[1] ** 0.5), -1))
        fitted = interpolate(square[None], (rows, columns), mode="bicubic")[0].flatten(1).T
        return torch.cat([first + self.class_token, fitted])[None]


def _rotation(size: int) -> Tensor:
    """Turning the tokens spreads their few huge channels over all, so that one scale suits them.

    The direction (1, 1, ...) stays, and with it each token's mean and variance: layer norms work
    as before. The weights on either side take up the turn, so it costs nothing.
    """
    noise = torch.randn(2, size, size, generator=torch.Generator().manual_seed(0)).double()
    noise[..., 0] = 1
    before, after = torch.linalg.qr(noise).Q
    return (before @ after.T).float()


def _network(config: Mapping[str, Any], weights: Mapping[str, Tensor], rotation: Tensor) -> bytes:
    def layer(name: str) -> Layer:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def reading(name: str, norm: str) -> Layer:
        """The layer for turned tokens, with the gain and shift of the norm before it."""
        (weight, bias), (gain, shift) = layer(name), layer(norm)
        return weight * gain @ rotation, bias + weight @ shift

    def writing(name: str, gain: Tensor) -> Layer:
        """The layer giving turned tokens, with the gain that follows it."""
        weight, bias = layer(name)
        return rotation.T * gain @ weight.flatten(1), bias * gain @ rotation

    def normed(tokens: str) -> str:
        return graph.op("LayerNormalization", tokens, ones, epsilon=config["layer_norm_eps"])

    graph, ones = _Graph(), torch.ones(len(rotation))
    x = graph.exact_linear("patches", *writing("embeddings.patch_embeddings.projection", ones))
    x = graph.op("Add", graph.op("Pad", x, torch.tensor([0, 1, 0, 0, 0, 0])), "places")
    for number in range(config["num_hidden_layers"]):
        at = f"encoder.layer.{number}"
        gains = [weights[f"{at}.layer_scale{n}.lambda1"] for n in (1, 2)]
        y = normed(x)
        parts = [
            graph.linear(y, *reading(f"{at}.attention.attention.{part}", f"{at}.norm1"), *NORMAL)
            for part in ("query", "key", "value")
        ]
        heads = config["num_attention_heads"]
        y = graph.op("MultiHeadAttention", *parts, num_heads=heads, domain=FUSED)
        top = graph.largest(graph.op("Abs", y), least=1e-9)
        y = graph.linear_by_token(y, *writing(f"{at}.attention.output.dense", gains[0]), top, -1)
        x = graph.op("Add", x, y)

        y = graph.linear(normed(x), *reading(f"{at}.mlp.fc1", f"{at}.norm2"), *NORMAL)
        y = graph.op("Gelu", y)
        top = graph.largest(y, least=4 * GELU_DIP)
        y = graph.linear_by_token(y, *writing(f"{at}.mlp.fc2", gains[1]), top, -1 / 4)
        x = graph.op("Add", x, y)
    gain, shift = layer("layernorm")
    tokens = graph.exact_linear(normed(x), gain[:, None] * rotation, shift)
    return graph.serialise(["patches", "places"], tokens)


class _Graph:
    """An ONNX graph in the making. Each method returns the name of its result."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def op(self, kind: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def exact_linear(self, x: str, weight: Tensor, bias: Tensor) -> str:
        return self.op("Add", self.op("MatMul", x, weight.T), bias)

    def linear(self, x: str, weight: Tensor, bias: Tensor, low: float, high: float) -> str:
        """For `x` between `low` and `high`.

        AVX2 adds neighbouring products in 16 bits, so the sum of two weights must fit a byte. That
        still allows finer steps than the usual remedy of 7-bit weights.
        """
        pairs = weight.unfold(1, 2, 2).sum(2)
        steps = torch.cat([weight, pairs], 1).abs().amax(1).clamp(min=1e-20) / 127
        whole = (weight / steps[:, None]).round().to(torch.int8).T
        step = torch.tensor((high - low) / 255)
        zero = (-low / step).round().to(torch.uint8)
        x = self.op("QuantizeLinear", x, step, zero)
        return self.op("MatMulIntegerToFloat", x, whole, step, steps, zero, "", bias, domain=FUSED)

    def linear_by_token(self, x: str, weight: Tensor, bias: Tensor, top: str, low: float) -> str:
        """For tokens of unknown size, each between `low` times its `top` and that `top`."""
        scaled = self.linear(self.op("Div", x, top), weight, 0 * bias, low, 1)
        return self.op("Add", self.op("Mul", scaled, top), bias)

    def largest(self, x: str, least: float) -> str:
        return self.op("Max", self.op("ReduceMax", x, torch.tensor([-1])), torch.tensor(least))

    def serialise(self, inputs: list[str], output: str) -> bytes:
        *given, result = (
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None] * 3)
            for name in [*inputs, output]
        )
        graph = helper.make_graph(self.nodes, "dinov2", given, [result], self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=10).SerializeToString()

    def _constant(self, values: Tensor) -> str:
        self.constants.append(numpy_helper.from_array(values.numpy(), f"c{len(self.constants)}"))
        return self.constants[-1].name
