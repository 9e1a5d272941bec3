"""The detector that the settings name."""

from whodunk.detect.detector import Detector
from whodunk.detect.detr import Detr
from whodunk.detect.settings import DetectSettings
from whodunk.weights import locate_weights


def load_detector(settings: DetectSettings) -> Detector:
    return Detector(Detr(locate_weights(settings.model)), settings.height)
