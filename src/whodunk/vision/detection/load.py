"""The detector that the settings name."""

from pathlib import Path

from whodunk.io.modelfile import read_header
from whodunk.io.weights import locate_weights
from whodunk.vision.detection.detector import SAME_PERSON_IOU, Detector
from whodunk.vision.detection.settings import SHIPPED, DetectSettings
from whodunk.vision.runtime import Run, has_gpu, in_openvino, in_torch

SHIPPED_FILE = Path(__file__).parent / "weights" / "basketball.safetensors"
GRAPH_FILE = Path(__file__).with_name("small.onnx")
SMALL_IOU = 0.6  # for suppression: the small detector boxes each person from many cells
GPU_BATCH = 32


def load_detector(settings: DetectSettings) -> Detector:
    path = SHIPPED_FILE if settings.model == SHIPPED else Path(settings.model).expanduser()
    is_small = path.suffix == ".safetensors" and not read_header(path).get("rcnn_backbone")
    if is_small and not has_gpu():
        return Detector(in_openvino(GRAPH_FILE, path, "detector"), settings.height, SMALL_IOU)
    run, max_iou = _in_torch(path, settings.model), SMALL_IOU if is_small else SAME_PERSON_IOU
    return Detector(run, settings.height, max_iou, GPU_BATCH if has_gpu() else 1)


def _in_torch(path: Path, name: str) -> Run:
    from whodunk.vision.detection.detr import Detr
    from whodunk.vision.detection.files import read_detector
    from whodunk.vision.layers import Planar

    is_file = path.suffix == ".safetensors"
    return in_torch(Planar(read_detector(path) if is_file else Detr(locate_weights(name))))
