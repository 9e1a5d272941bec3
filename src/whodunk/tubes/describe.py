"""From a video and its proposals to the bag that the learner sees."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from whodunk.core.progress import progress
from whodunk.io.video.read import Video
from whodunk.tubes.arrayfile import Arrays, write_arrays
from whodunk.tubes.feature_settings import TubeFeatures
from whodunk.tubes.features import describe_tubes
from whodunk.tubes.motion import optical_flow
from whodunk.tubes.prior import outline_fit
from whodunk.tubes.proposals.atm import motion_map
from whodunk.tubes.sample import sample_video
from whodunk.tubes.settings import MethodSettings
from whodunk.tubes.tube import Tubes
from whodunk.tubes.tubefile import read_tubes
from whodunk.tubes.whole_frame import or_whole_frame
from whodunk.vision.backbones import Backbone, load_backbone

log = logging.getLogger(__name__)


def describe_video(
    backbone: Backbone, video: Video, tubes: Tubes, settings: TubeFeatures
) -> Arrays:
    """Each tube's `features`, its `share` of the video's volume, and the cues of its prior."""
    if not len(tubes):
        log.warning("%s has no proposals: the whole frame stands in.", video.path)
    tubes, times = or_whole_frame(tubes, video.width, video.height), video.frame_times()
    seen = describe_tubes(backbone, lambda frame: video.at(times[frame]).rgb(), tubes, settings)
    sample = sample_video(video.path, MethodSettings())
    boxes = tubes.boxes[:, sample.frames] / np.tile([video.width, video.height], 2)
    return {
        "features": seen.features.astype(np.float16),
        "share": tubes.volumes / (video.width * video.height * len(times)),
        "activation": seen.activation,
        "motion": outline_fit(motion_map(optical_flow(sample.images))[..., 0], boxes),
    }


def describe_shard(
    tube_file: str | Path, paths: Mapping[str, str], settings: TubeFeatures, output: str | Path
) -> None:
    """`paths` gives the file of each video in the tube file."""
    backbone = load_backbone(settings.backbone)

    def describe(name: str, tubes: Tubes) -> tuple[str, Arrays]:
        with Video(paths[name]) as video:
            return name, describe_video(backbone, video, tubes, settings)

    bags = (describe(*item) for item in read_tubes(tube_file).items())
    write_arrays(
        output, "tube features", settings.model_dump(), progress(bags, len(paths), "videos")
    )
