"""Tube features: one shared VGG16 pass over a few frames, beside VGG16 on every crop."""

import tempfile
from pathlib import Path

import numpy as np
import torch
from timing import compare, timed

from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video
from whodunk.tubes.describe import describe_video
from whodunk.tubes.feature_settings import TubeFeatures
from whodunk.tubes.tube import Tubes
from whodunk.vision.backbones import load_backbone

EXACT = TubeFeatures(crops=True, frames=None, size=224)
TIMED_CROPS = 24


@torch.inference_mode()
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
        crops = torch.rand(TIMED_CROPS, 3, EXACT.size, EXACT.size) * 255
        every_crop = timed(lambda: backbone(crops))
    compare(
        f"tube features, {count} tubes over {frames} frames",
        every_crop.times(count * frames / TIMED_CROPS),
        ours,
        f"The baseline was timed on one batch of {TIMED_CROPS} ready crops.",
    )


if __name__ == "__main__":
    vgg16 = load_backbone(EXACT.backbone)
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(folder, "clip.mp4")
        noise = np.random.default_rng(0).integers(0, 255, (404, 720, 3), np.uint8)
        write_video(clip, (np.roll(noise, 4 * frame, axis=1) for frame in range(60)), 10)
        for tube_count in (20, 400):
            measure(vgg16, clip, tube_count)
