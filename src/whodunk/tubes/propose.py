"""Tube proposals for videos, by any method."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from whodunk.tubes.proposals.adt import adt_candidates
from whodunk.tubes.proposals.atm import atm_candidates
from whodunk.tubes.proposals.hvc import hvc_candidates
from whodunk.tubes.proposals.person import person_tubes
from whodunk.tubes.proposals.refine import refine
from whodunk.tubes.sample import Sample, sample_video
from whodunk.tubes.settings import Method, PersonSettings, RegionSettings, TubeSettings
from whodunk.tubes.tube import Tubes
from whodunk.vision.detection.settings import DetectSettings

if TYPE_CHECKING:
    from whodunk.vision.detection.detector import Detector

logger = logging.getLogger(__name__)

CANDIDATES = {"hvc": hvc_candidates, "atm": atm_candidates, "adt": adt_candidates}
Finder = Callable[[Sample], np.ndarray]  # to boxes [N, T, 4] on the sample's images


def propose(video_path: str | Path, method: Method, settings: TubeSettings) -> Tubes:
    """The tubes of one video, best first. There are none where a method finds nothing."""
    return next(propose_each([video_path], method, settings))


def propose_each(
    video_paths: Iterable[str | Path], method: Method, settings: TubeSettings
) -> Iterator[Tubes]:
    """Like `propose`, but a detector is loaded once for all videos."""
    own = settings.of(method)
    find = _person_finder(own) if isinstance(own, PersonSettings) else _region_finder(method, own)
    for path in video_paths:
        sample = sample_video(path, own)
        tubes = sample.to_video(find(sample))
        if len(tubes):
            logger.info("%s: %d tubes over %d frames", path, len(tubes), tubes.frame_count)
        else:
            logger.warning("%s: %s finds no tubes. hvc and atm always find some.", path, method)
        yield tubes


def _region_finder(method: Method, settings: RegionSettings) -> Finder:
    def find(sample: Sample) -> np.ndarray:
        _, height, width, _ = sample.images.shape
        candidates = CANDIDATES[method](sample.images)
        return refine(candidates, width, height, settings)

    return find


def _person_finder(settings: PersonSettings) -> Finder:
    @cache  # loaded on first use, so that a bad video is refused at once
    def detector() -> "Detector":
        from whodunk.vision.detection.load import (
            load_detector,  # torch, which the other methods do without
        )

        return load_detector(DetectSettings(model=settings.model, height=settings.detector_height))

    return lambda sample: person_tubes(sample, detector(), settings)
