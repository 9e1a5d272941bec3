"""Export the layers of the small networks, without weights, for `vision/runtime.py`."""

import io
from pathlib import Path

import onnx
import torch
from torch import nn

from whodunk.basketball.identity import reader, torsos
from whodunk.basketball.identity.networks import KitNetwork, NumberNetwork
from whodunk.vision.ball import finder
from whodunk.vision.ball.network import BallNetwork
from whodunk.vision.detection import load
from whodunk.vision.detection.small import SmallDetector
from whodunk.vision.layers import Planar
from whodunk.vision.runtime import INPUT


def export(
    network: nn.Module, channels: int, path: Path, size: tuple[int, int] = (100, 150)
) -> None:
    """Each weight becomes an input, under its name in the model file."""
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, *size, channels, dtype=torch.uint8),),
        stream := io.BytesIO(),
        input_names=[INPUT],
        dynamic_axes={INPUT: {0: "batch", 1: "height", 2: "width"}},
        export_params=False,
        do_constant_folding=False,
        dynamo=False,
    )
    model = onnx.load_from_string(stream.getvalue())
    for value in model.graph.input:
        value.name = value.name.removeprefix("network.")
    for node in model.graph.node:
        node.input[:] = [name.removeprefix("network.") for name in node.input]
    onnx.save(model, path)


if __name__ == "__main__":
    on_torsos = {reader.KITS_FILE: KitNetwork(), reader.NUMBERS_FILE: NumberNetwork()}
    for each in (detector := SmallDetector()), (ball := BallNetwork()), *on_torsos.values():
        for values in each.state_dict().values():  # the exporter would merge equal weights
            if values.is_floating_point():
                values.uniform_()
    export(Planar(detector), 3, load.GRAPH_FILE)
    export(ball, 9, finder.GRAPH_FILE)
    for file, each in on_torsos.items():
        export(each, 3, file.with_suffix(".onnx"), (torsos.HEIGHT, torsos.WIDTH))
