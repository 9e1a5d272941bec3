"""The files of the detectors that whodunk trains."""

from pathlib import Path

from whodunk.io.modelfile import read_header
from whodunk.vision.detection.rcnn import FasterRcnn
from whodunk.vision.detection.small import SmallDetector
from whodunk.vision.weightfile import load_network, save_network


def save_detector(path: str | Path, network: SmallDetector | FasterRcnn) -> None:
    backbone = network.architecture if isinstance(network, FasterRcnn) else None
    save_network(path, "detector", network, {"rcnn_backbone": backbone})


def read_detector(path: Path) -> SmallDetector | FasterRcnn:
    backbone = read_header(path).get("rcnn_backbone")
    return load_network(path, "detector", FasterRcnn(backbone) if backbone else SmallDetector())
