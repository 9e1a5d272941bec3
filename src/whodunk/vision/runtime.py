"""Running a network on arrays: in OpenVINO on a CPU, which is twice as fast, and else in torch.

OpenVINO needs no torch, whose import takes longer than a clip does. It reads a network's layers
from an ONNX file without weights, which `make generate` exports from the torch module.
"""

import os
import shutil
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from whodunk.core.parallel import MAX_AT_ONCE, thread_count
from whodunk.errors import UserError
from whodunk.io.modelfile import load_model

if TYPE_CHECKING:
    from torch import nn

Run = Callable[[np.ndarray], list[np.ndarray]]  # from a batch [B, H, W, C] of bytes to its outputs
INPUT = "images"
MAX_SHAPES = 8  # that stay compiled


def has_gpu() -> bool:
    """Asks torch only on a machine with a driver."""
    if not (shutil.which("nvidia-smi") or any(map(os.path.exists, ["/dev/nvidiactl", "/dev/kfd"]))):
        return False
    from whodunk.core.hardware import device

    return device().type == "cuda"


def in_torch(network: "nn.Module") -> Run:
    import torch

    from whodunk.core.hardware import autocast, device

    network = network.to(device(), memory_format=torch.channels_last).eval()  # type: ignore[call-overload]

    @torch.inference_mode()
    def run(batch: np.ndarray) -> list[np.ndarray]:
        with autocast():
            outputs = network(torch.from_numpy(batch).to(device()))
        parts = [outputs] if isinstance(outputs, torch.Tensor) else outputs
        return [part.float().cpu().numpy() for part in parts]

    return run


def in_openvino(graph: Path, path: str | Path, kind: str) -> Run:
    """The layers of `graph` with the weights of a model file, in bf16 if the CPU has it."""
    import openvino
    from openvino.opset13 import constant

    core, weights = openvino.Core(), load_model(path, kind)[0]
    bare = core.read_model(graph)
    inputs = {node.get_friendly_name(): node for node in bare.get_parameters()}
    images = inputs.pop(INPUT)
    for name, node in inputs.items():
        if name not in weights or list(weights[name].shape) != list(node.shape):
            raise UserError(f"The weights in {path} do not fit its network. Train it again.")
        node.output(0).replace(constant(weights[name].astype(np.float32)).output(0))
    model, threads, lock = (
        openvino.Model(bare.get_results(), [images]),
        thread_count(),
        threading.Lock(),
    )
    settings: dict[str, Any] = {
        "INFERENCE_NUM_THREADS": threads,
        "NUM_STREAMS": min(threads, MAX_AT_ONCE),
        "ENABLE_CPU_PINNING": False,  # other jobs share the cores
    }
    if "BF16" not in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        settings["INFERENCE_PRECISION_HINT"] = "f32"  # ARM would take fp16, which is untried

    @lru_cache(MAX_SHAPES)
    def compiled(shape: tuple[int, ...]) -> tuple[Any, threading.local]:
        model.reshape(list(shape))
        return core.compile_model(model, "CPU", settings), threading.local()

    def run(batch: np.ndarray) -> list[np.ndarray]:
        with lock:
            network, own = compiled(batch.shape)
        if not hasattr(own, "request"):
            own.request = network.create_infer_request()
        return list(own.request.infer([batch], share_inputs=True).values())

    return run
