"""Tube proposals for videos, by any method."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from whodunk.tubes.atm import atm_candidates
from whodunk.tubes.hvc import hvc_candidates
from whodunk.tubes.motion import optical_flow
from whodunk.tubes.refine import refine
from whodunk.tubes.sample import sample_video
from whodunk.tubes.settings import Method, TubeSettings
from whodunk.tubes.tube import Tubes

logger = logging.getLogger(__name__)

CANDIDATES = {"hvc": hvc_candidates, "atm": atm_candidates}


def propose(video_path: str | Path, method: Method, settings: TubeSettings) -> Tubes:
    """The tubes of one video, best first. There are none where a method finds nothing."""
    return next(propose_each([video_path], method, settings))


def propose_each(
    video_paths: Iterable[str | Path], method: Method, settings: TubeSettings
) -> Iterator[Tubes]:
    """Like `propose`, but a detector is loaded once for all videos."""
    own = settings.of(method)
    for path in video_paths:
        sample = sample_video(path, own)
        _, height, width, _ = sample.images.shape
        candidates = CANDIDATES[method](sample.images, optical_flow(sample.images))
        tubes = sample.to_video(refine(candidates, width, height, own.max_tubes, own.margin))
        logger.info("%s: %d tubes over %d frames", path, len(tubes), tubes.frame_count)
        yield tubes
