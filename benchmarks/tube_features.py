"""Tube features: one shared VGG16 pass over a few frames, beside VGG16 on every crop."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import compare, timed

from whodunk.features.backbones import load_backbone
from whodunk.features.tube_settings import TubeFeatures
from whodunk.pmil.describe import describe_video
from whodunk.tubes.tube import Tubes
from whodunk.video.read import Video
from whodunk.video.write import write_video

EXACT = TubeFeatures(crops=True, frames=None, size=224)
TIMED_CROPS = 24


def measure(backbone, path, count):
    random = np.random.default_rng(0)
    with Video(path) as video:
        frames, extent = len(video.frame_times()), np.array([video.width, video.height])
        corners = random.uniform(0, 0.6, (count, 1, 2)) + random.uniform(
            0, 0.05, (count, frames, 2)
        )
        sides = random.uniform(0.1, 0.35, (count, 1, 2))
        tubes = Tubes(np.concatenate([corners * extent, (corners + sides) * extent], axis=-1))
        ours = timed(lambda: describe_video(backbone, video, tubes, TubeFeatures()))
        sample = Tubes(np.resize(tubes.boxes, (TIMED_CROPS, 1, 4)))
        every_crop = timed(lambda: describe_video(backbone, video, sample, EXACT))
    compare(
        f"tube features, {count} tubes over {frames} frames",
        every_crop.times(count * frames / TIMED_CROPS),
        ours,
        f"The baseline was timed on {TIMED_CROPS} crops.",
    )


if __name__ == "__main__":
    vgg16 = load_backbone(EXACT.backbone)
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(sys.argv[1]) if sys.argv[1:] else Path(folder, "clip.mp4")
        if not sys.argv[1:]:
            noise = np.random.default_rng(0).integers(0, 255, (404, 720, 3), np.uint8)
            write_video(clip, (np.roll(noise, 4 * frame, axis=1) for frame in range(60)), 10)
        for tube_count in (20, 400):
            measure(vgg16, clip, tube_count)
