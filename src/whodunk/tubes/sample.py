"""The few, small frames that a method looks at, and the way back to the whole video."""

import logging
import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from whodunk.core.boxes import clip_to, sizes
from whodunk.errors import UserError
from whodunk.io.video.read import Video
from whodunk.tubes.settings import MethodSettings
from whodunk.tubes.tube import Tubes

logger = logging.getLogger(__name__)

MAX_FRAMES = 9000
MIN_SIDE_PX = 32  # optical flow needs a few patches each way


@dataclass(frozen=True)
class Sample:
    path: Path
    images: np.ndarray  # [T, H, W, 3] RGB
    frames: np.ndarray  # [T] their numbers in the video, from its first frame to its last
    times_s: np.ndarray  # [T]
    width: int  # of the video as displayed
    height: int

    def to_video(self, boxes: np.ndarray) -> Tubes:
        """Turn `boxes [N, T, 4]` on the images into tubes on every frame of the video."""
        _, height, width, _ = self.images.shape
        scale = np.array([self.width / width, self.height / height] * 2, np.float32)
        boxes = clip_to(boxes * scale, self.width, self.height)
        positions = np.interp(np.arange(self.frames[-1] + 1), self.frames, range(len(self.frames)))
        dense = np.empty((len(boxes), len(positions), 4), np.float32)
        for frame, position in enumerate(positions.tolist()):
            before, after = boxes[:, math.floor(position)], boxes[:, math.ceil(position)]
            between = before + position % 1 * (after - before)
            dense[:, frame] = np.where(np.isnan(between), boxes[:, round(position)], between)
        dense[sizes(dense).min(axis=-1) == 0] = np.nan  # carried out of the picture
        return Tubes(dense)


def sample_video(path: str | Path, settings: MethodSettings) -> Sample:
    with Video(path) as video:
        times_s = limited_times(video)
        wanted = math.ceil((len(times_s) - 1) / settings.frame_step) + 1
        if wanted > settings.max_frames:
            logger.warning(
                "%s is long: looking at %d of its %d frames. For more, raise max_frames.",
                *(path, settings.max_frames, len(times_s)),
            )
        frames = spread_evenly(len(times_s), min(wanted, settings.max_frames))
        images = small_images(video, times_s[frames], settings.size_px)
        return Sample(Path(path), images, frames, times_s[frames], video.width, video.height)


def limited_times(video: Video) -> np.ndarray:
    """The times of its frames, unless there are too many for one action."""
    times_s = video.frame_times()
    if len(times_s) > MAX_FRAMES:
        raise UserError(
            f"{video.path} has {len(times_s):,} frames, past the limit of {MAX_FRAMES:,} for tube "
            "proposals. Cut it into clips of one action each."
        )
    return times_s


def small_images(video: Video, times_s: np.ndarray, longer_side_px: int) -> np.ndarray:
    scale = longer_side_px / max(video.width, video.height)
    size = [max(round(side * scale), MIN_SIDE_PX) for side in (video.width, video.height)]
    return np.stack([cv2.resize(video.at(time_s).rgb(size[1]), size) for time_s in times_s])


def spread_evenly(total: int, count: int) -> np.ndarray:
    """`count` of the numbers below `total`, with the first and the last."""
    return np.linspace(0, total - 1, min(count, total)).round().astype(int)
