"""The tube that is the whole frame: a baseline, and the stand-in where nothing is proposed."""

import numpy as np

from whodunk.io.video.read import Video
from whodunk.tubes.tube import Tubes


def whole_frame(video: Video) -> Tubes:
    box = np.array([0, 0, video.width, video.height], dtype=np.float32)
    return Tubes(np.tile(box, (1, len(video.frame_times()), 1)))


def or_whole_frame(tubes: Tubes, video: Video) -> Tubes:
    return tubes if len(tubes) else whole_frame(video)
