"""A few frames of a video as maps of features, and of the motion that stands out."""

import math
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np
import torch

from whodunk.core.hardware import autocast
from whodunk.core.progress import progress
from whodunk.io.video.read import Video
from whodunk.tubes.arrayfile import Arrays, write_arrays
from whodunk.tubes.feature_settings import MaskedFeatures
from whodunk.tubes.features import scaled_to_cells, spread
from whodunk.tubes.foreground.model import FRAMES_KIND
from whodunk.tubes.motion import local_motion, optical_flow
from whodunk.tubes.sample import limited_times, small_images
from whodunk.tubes.settings import MethodSettings
from whodunk.vision.backbones import Backbone, load_backbone

WIDEST_GAP = 16  # frames from one look to the next, until there are MAX_LOOKS
MAX_LOOKS = 64


@torch.inference_mode()
def embed_frames(backbone: Backbone, video: Video, settings: MaskedFeatures) -> Arrays:
    """The `maps` [T, H, W, C] and `motion` [T, H, W] of T `frames`, and the whole `scene` [C].

    `shape` is the video's frame count, width and height.
    """
    times, flow_settings = limited_times(video), MethodSettings()
    looks = max(settings.frames, min(math.ceil(len(times) / WIDEST_GAP), MAX_LOOKS))
    frames = spread(np.arange(len(times)), looks)
    maps, scenes, motion = [], [], []
    for frame in frames:
        picture = video.at(times[frame]).rgb()
        whole, half = (
            scaled_to_cells(picture, size, backbone.stride)
            for size in (settings.size, settings.size // 2)
        )
        with autocast():
            maps.append(backbone.feature_map(whole)[0].permute(1, 2, 0).half().cpu().numpy())
            scenes.append(backbone(half)[0].float().cpu().numpy())
        pair = times[[frame, min(frame + flow_settings.frame_step, len(times) - 1)]]
        flow = optical_flow(small_images(video, pair, flow_settings.size_px))[:1]
        motion.append(cv2.resize(local_motion(flow)[0], maps[-1].shape[1::-1]))
    return {
        "maps": np.stack(maps),
        "motion": np.stack(motion),
        "scene": np.mean(scenes, axis=0),
        "frames": frames,
        "shape": np.array([len(times), video.width, video.height]),
    }


def embed_shard(paths: Mapping[str, str], settings: MaskedFeatures, output: str | Path) -> None:
    backbone = load_backbone(settings.backbone)

    def embed(name: str) -> tuple[str, Arrays]:
        with Video(paths[name]) as video:
            return name, embed_frames(backbone, video, settings)

    videos = progress(map(embed, paths), len(paths), "videos")
    write_arrays(output, FRAMES_KIND, settings.model_dump(exclude={"method"}), videos)
