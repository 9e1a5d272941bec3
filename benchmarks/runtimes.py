"""DINOv2 in each runtime that was tried, on one thread.

Usage: python benchmarks/runtimes.py RESULTS GAME
It needs a C++ compiler, and `pip install onnxscript nncf openvino`, which whodunk does not use.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import torch
from plain_crops import Crops, in_bands
from timing import timed

from whodunk.grounding.features.encoder import Encoder
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.vision.backbones import load_backbone

SETTINGS, BATCH = FeatureSettings(), 16


class Tokens(torch.nn.Module):
    def __init__(self, network) -> None:
        super().__init__()
        self.network = network

    def forward(self, crops: torch.Tensor) -> torch.Tensor:
        return self.network(crops)[0]


def runtimes(network: Tokens, samples: list[torch.Tensor], folder: Path):
    """Names, and functions that prepare a runtime. `samples` calibrate OpenVINO's int8."""
    sys.modules["openvino_telemetry"] = None  # OpenVINO then reports nothing to its makers
    import nncf
    import onnxruntime
    import openvino
    from onnxruntime.quantization import quantize_dynamic

    exported, quantised = folder / "fp32.onnx", folder / "int8.onnx"

    def in_onnxruntime(int8: bool):
        torch.onnx.export(network, (samples[0],), exported, dynamo=False, input_names=["x"])
        if int8:
            only = {"op_types_to_quantize": ["MatMul"], "per_channel": True, "reduce_range": True}
            quantize_dynamic(exported, quantised, **only)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(quantised if int8 else exported, options)
        return lambda crops: torch.from_numpy(session.run(None, {"x": crops.numpy()})[0])

    def in_openvino(int8: bool):
        model = openvino.Core().read_model(exported)
        if int8:
            data = nncf.Dataset([batch.numpy() for batch in samples])
            model = nncf.quantize(model, data, model_type=nncf.ModelType.TRANSFORMER)
        options = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
        compiled = openvino.compile_model(model, "CPU", options)
        return lambda crops: torch.from_numpy(compiled(crops.numpy())[0])

    return {
        "PyTorch, fp32": lambda: network,
        "torch.compile, fp32": lambda: torch.compile(network, options={"freezing": True}),
        "ONNX Runtime, fp32": lambda: in_onnxruntime(int8=False),
        "OpenVINO, fp32": lambda: in_openvino(int8=False),
        "PyTorch, dynamic int8": lambda: torch.ao.quantization.quantize_dynamic(network),
        "ONNX Runtime, dynamic int8": lambda: in_onnxruntime(int8=True),
        "OpenVINO, calibrated int8": lambda: in_openvino(int8=True),
        "whodunk's int8": lambda: Tokens(load_backbone(SETTINGS.backbone, int8=True).network),
    }


def warmed_up(prepare, batch: torch.Tensor):
    run = prepare()
    run(batch)
    return run


@torch.no_grad()
def main(results: str, game: str, folder: Path) -> None:
    torch.set_num_threads(1)
    encoder = Encoder(load_backbone(SETTINGS.backbone).cpu(), SETTINGS)
    files = (Path(results, kind, f"{game}.h5") for kind in ("frames", "candidates"))
    dataset = Crops(*files, encoder.crop_px, encoder.frame_px, encoder.context)
    batches, samples = (dataset[clip][0].split(BATCH)[:-1] for clip in (0, 1))
    network = Tokens(encoder.backbone.network).eval()
    bands = partial(in_bands, crop_px=encoder.crop_px, bands=SETTINGS.bands)
    expected = bands(torch.cat([network(batch) for batch in batches]))
    for name, prepare in runtimes(network, list(samples), folder).items():
        start = timed(partial(warmed_up, prepare, samples[0]))
        timing = timed(lambda run=start.result: torch.cat([run(batch) for batch in batches]))
        cosine = torch.cosine_similarity(bands(timing.result), expected).mean()
        print(
            f"{name}: {1e3 * timing.wall_s / len(expected):.1f} ms a crop, cosine {cosine:.3f}, "
            f"{start.wall_s:.0f} s to the first batch",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(*sys.argv[1:], Path(scratch))
