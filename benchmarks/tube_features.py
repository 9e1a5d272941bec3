"""Tube features: one shared VGG16 pass over a few frames, beside VGG16 on every crop.

Given the results folder of a run on UCF-Sports, it also compares how well each picks the actor.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from timing import REAL_DATA, compare, timed

from whodunk.io.sheets import read_sheets
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video
from whodunk.pmil.learner import PMIL
from whodunk.tubes.arrayfile import read_arrays
from whodunk.tubes.describe import describe_video
from whodunk.tubes.feature_settings import TubeFeatures
from whodunk.tubes.tube import Tubes
from whodunk.tubes.tubefile import read_tubes
from whodunk.vision.backbones import load_backbone

EXACT = TubeFeatures(crops=True, frames=None, size=224)
TIMED_CROPS = 24
PEOPLE = 5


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


def actor_picking(backbone, results):
    """PMIL with no prior on the first person tubes, in four folds of the training videos."""
    videos = read_sheets(REAL_DATA / "ucf-sports").videos.query("split == 'train'")
    shards = (results / "tubes" / "person").glob("*.h5")
    tubes = {name: each[:PEOPLE] for shard in shards for name, each in read_tubes(shard).items()}
    overlaps = read_arrays([results / "scores" / "tube_overlaps.h5"], "tube overlaps")
    fits = [overlaps[name]["person"][:PEOPLE].max(1, initial=0) for name in videos.video]
    folds, labels = videos.groupby("action").cumcount().to_numpy() % 4, videos.action.to_numpy()
    for way, settings in {"crops": EXACT, "shared": TubeFeatures()}.items():
        settings, bags, hits = settings.model_copy(update={"frames": 2}), [], []
        for row in videos.itertuples():
            with Video(row.path) as video:
                bags.append(describe_video(backbone, video, tubes[row.video], settings)["features"])
        for fold in range(4):
            seen = np.flatnonzero(folds != fold)
            model = PMIL().fit([bags[index] for index in seen], labels[seen])
            for index in np.flatnonzero(folds == fold):
                scores = model.instance_scores([bags[index]])[0][model.classes_ == labels[index]]
                hits += [fits[index][scores.argmax()] >= 0.5] * bool(fits[index].any())
        print(f"{way}: the chosen person has IoU 0.5 in {sum(hits)} of {len(hits)} videos")
    print(f"a random one: {sum((fit >= 0.5).mean() for fit in fits):.1f}")


if __name__ == "__main__":
    vgg16 = load_backbone(EXACT.backbone)
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(folder, "clip.mp4")
        noise = np.random.default_rng(0).integers(0, 255, (404, 720, 3), np.uint8)
        write_video(clip, (np.roll(noise, 4 * frame, axis=1) for frame in range(60)), 10)
        for tube_count in (20, 400):
            measure(vgg16, clip, tube_count)
    if sys.argv[1:]:
        actor_picking(vgg16, Path(sys.argv[1]))
