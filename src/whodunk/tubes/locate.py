"""Classify a new video and find its actor with a tube model."""

from pathlib import Path

import pandas as pd
from scipy.special import expit

from whodunk.core.actions import find_action
from whodunk.core.boxes import CORNERS
from whodunk.io.video.read import Video
from whodunk.pmil.objective import bag_log_odds
from whodunk.tubes.arrayfile import Arrays
from whodunk.tubes.describe import describe_video
from whodunk.tubes.feature_settings import TubeFeatures
from whodunk.tubes.foreground.blobs import foreground_tubes
from whodunk.tubes.foreground.embed import embed_frames
from whodunk.tubes.foreground.masked import masked_bag
from whodunk.tubes.model import TubeModel
from whodunk.tubes.propose import propose
from whodunk.tubes.settings import TubeSettings
from whodunk.tubes.tube import Tubes
from whodunk.tubes.whole_frame import or_whole_frame
from whodunk.vision.backbones import load_backbone


def locate_tube(
    video: str | Path, model_path: str | Path, action: str | None = None
) -> pd.DataFrame:
    """A row for each frame of the likeliest tube of `action`, or else of the likeliest action."""
    model = TubeModel.load(model_path)
    asked = None if action is None else find_action(action, model.actions)

    with Video(video) as footage:
        tubes, bag = _tubes_and_bag(model, footage)
        tubes, times = or_whole_frame(tubes, footage.width, footage.height), footage.frame_times()
    scores = model.scores(bag)

    row = bag_log_odds(scores).argmax() if asked is None else asked
    best = scores[row].argmax()
    found = pd.DataFrame(tubes.boxes[best].astype(float).round(1), columns=CORNERS)
    found.insert(0, "time_s", times.round(3))
    score = round(float(expit(scores[row, best])), 4)
    return found.dropna(ignore_index=True).assign(action=model.actions[row], score=score)


def _tubes_and_bag(model: TubeModel, video: Video) -> tuple[Tubes, Arrays]:
    settings, proposals = model.features, TubeSettings(**model.proposals)
    if isinstance(settings, TubeFeatures):
        tubes = propose(video.path, settings.method, proposals)
        return tubes, describe_video(load_backbone(settings.backbone), video, tubes, settings)
    assert model.foreground
    frames = embed_frames(load_backbone(settings.backbone), video, settings)
    if settings.method == "foreground":
        tubes = foreground_tubes(model.foreground, frames)
    else:
        tubes = propose(video.path, settings.method, proposals)
    return tubes, masked_bag(model.foreground, frames, tubes)
