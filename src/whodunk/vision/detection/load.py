"""The detector that the settings name."""

from pathlib import Path

from torch import nn

from whodunk.io.modelfile import read_header
from whodunk.io.weights import locate_weights
from whodunk.vision.detection.detector import Detector
from whodunk.vision.detection.detr import Detr
from whodunk.vision.detection.rcnn import FasterRcnn
from whodunk.vision.detection.settings import SHIPPED, DetectSettings
from whodunk.vision.detection.small import SmallDetector
from whodunk.vision.layers import fold_norms
from whodunk.vision.weightfile import load_network, save_network

SHIPPED_FILE = Path(__file__).parent / "weights" / "basketball.safetensors"


def load_detector(settings: DetectSettings) -> Detector:
    network: nn.Module
    if settings.model == SHIPPED:
        network = read_detector(SHIPPED_FILE)
    elif settings.model.endswith(".safetensors"):
        network = read_detector(Path(settings.model).expanduser())
    else:
        network = Detr(locate_weights(settings.model))
    if isinstance(network, SmallDetector):
        fold_norms(network)
    return Detector(network, settings.height)


def save_detector(path: str | Path, network: SmallDetector | FasterRcnn) -> None:
    backbone = network.architecture if isinstance(network, FasterRcnn) else None
    save_network(path, "detector", network, {"rcnn_backbone": backbone})


def read_detector(path: Path) -> SmallDetector | FasterRcnn:
    backbone = read_header(path).get("rcnn_backbone")
    return load_network(path, "detector", FasterRcnn(backbone) if backbone else SmallDetector())
