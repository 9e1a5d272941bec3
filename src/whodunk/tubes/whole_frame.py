"""The tube that is the whole frame: a baseline, and the stand-in where nothing is proposed."""

import numpy as np

from whodunk.tubes.tube import Tubes


def whole_frame(frame_count: int, width: int, height: int) -> Tubes:
    return Tubes(np.tile([0, 0, width, height], (1, frame_count, 1)))


def or_whole_frame(tubes: Tubes, width: int, height: int) -> Tubes:
    return tubes if len(tubes) else whole_frame(tubes.frame_count, width, height)
