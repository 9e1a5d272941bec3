"""The detector that the settings name."""

from pathlib import Path

import torch
from torch import nn

from whodunk.errors import UserError
from whodunk.io.modelfile import load_model, save_model
from whodunk.io.weights import locate_weights
from whodunk.vision.detection.detector import Detector
from whodunk.vision.detection.detr import Detr
from whodunk.vision.detection.rcnn import FasterRcnn
from whodunk.vision.detection.settings import SHIPPED, DetectSettings
from whodunk.vision.detection.small import SmallDetector

SHIPPED_FILE = Path(__file__).parent / "weights" / "basketball.safetensors"


def load_detector(settings: DetectSettings) -> Detector:
    if settings.model == SHIPPED:
        network = _read(SHIPPED_FILE)
    elif settings.model.endswith(".safetensors"):
        network = _read(Path(settings.model).expanduser())
    else:
        network = Detr(locate_weights(settings.model))
    if isinstance(network, SmallDetector):
        network.fold_norms()
    return Detector(network, settings.height)


def save_detector(path: str | Path, network: SmallDetector | FasterRcnn) -> None:
    state = network.state_dict()
    weights = {key: v.half().cpu().numpy() for key, v in state.items() if v.is_floating_point()}
    backbone = network.architecture if isinstance(network, FasterRcnn) else None
    save_model(path, "detector", weights, {"rcnn_backbone": backbone})


def _read(path: Path) -> nn.Module:
    weights, about = load_model(path, "detector")
    try:
        network = FasterRcnn(about["rcnn_backbone"]) if about["rcnn_backbone"] else SmallDetector()
        network.load_state_dict({key: torch.tensor(values) for key, values in weights.items()})
    except (KeyError, RuntimeError):
        raise UserError(f"The weights in {path} do not fit its network. Train it again.") from None
    return network
