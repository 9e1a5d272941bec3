"""Why PMIL finds the actor or not, one change at a time, in four folds of the training videos.

python benchmarks/tube_causes.py CACHE [STUDY ...]

The studies are departures, frames, crops, exact and remedies. No test video is read, and no model
has a prior. Tubes and features are kept in the folder CACHE.
"""

import sys
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from timing import REAL_DATA

from whodunk.io.sheets import read_sheets
from whodunk.io.sheets.box_tracks import timed_boxes
from whodunk.io.video.read import Video
from whodunk.pmil.learner import PMIL
from whodunk.pmil.objective import Hyper
from whodunk.pmil.sgd import unit
from whodunk.tubes.describe import describe_video
from whodunk.tubes.feature_settings import MaskedFeatures, TubeFeatures
from whodunk.tubes.foreground.blobs import foreground_tubes
from whodunk.tubes.foreground.embed import embed_frames
from whodunk.tubes.foreground.masked import masked_bag
from whodunk.tubes.foreground.model import Foreground
from whodunk.tubes.overlaps import measure_video
from whodunk.tubes.propose import propose
from whodunk.tubes.settings import TubeSettings
from whodunk.tubes.tube import Tubes
from whodunk.vision.backbones import load_backbone

SHEETS = read_sheets(REAL_DATA / "ucf-sports")
VIDEOS = SHEETS.videos.query("split == 'train'").reset_index()
BOXES = dict(pair for game in VIDEOS.game.unique() for pair in timed_boxes(SHEETS, game, []))
LABELS = VIDEOS.action.factorize(sort=True)[0]
EACH = range(len(VIDEOS))
# Videos with neighbouring numbers share scenes, so they share a fold.
_classes = VIDEOS.groupby("action").action
FOLDS = (_classes.cumcount() * 4 // _classes.transform("size") + LABELS).to_numpy() % 4
PLAIN, SPLIT = Hyper(0.01, 4), Hyper(0.01, 4, keep=40)
backbone = cache(load_backbone)


def stored(name, index, compute):
    path = Path(sys.argv[1], name, f"{Path(VIDEOS.video[index]).stem}.npz")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with Video(VIDEOS.path[index]) as video:
            np.savez(path, **compute(video))
    return dict(np.load(path))


def overlaps(index, tubes):
    boxes = BOXES.get(VIDEOS.video[index], SHEETS.boxes[:0])
    return measure_video(VIDEOS.path[index], boxes, {"": tubes})[""].max(1, initial=0)


@cache
def proposed(method, index):
    """A video's tubes, and their IoU with its actor."""

    def compute(video):
        tubes = propose(video.path, method, TubeSettings())
        return {"boxes": tubes.boxes, "fits": overlaps(index, tubes)}

    found = stored(method, index, compute)
    return Tubes(found["boxes"]), found["fits"]


def described(name, index, rows=slice(None), **settings):
    """The paper's features of the ATM tubes in `rows`, with their `fits`."""
    tubes, fits = proposed("atm", index)
    own = TubeFeatures(**settings)
    bag = stored(name, index, lambda v: describe_video(backbone(own.backbone), v, tubes[rows], own))
    return bag | {"features": bag["features"].astype(np.float32), "fits": fits[rows]}


def only(bag, rows):
    return {name: values[rows] for name, values in bag.items()}


def filtered(bag, least=0.0, most=0.5):
    kept = (bag["share"] >= least) & (bag["share"] <= most)
    return only(bag, kept) if kept.any() else bag


def train(bags, fold, hyper=PLAIN, normalise=True, negatives=()):
    seen = np.flatnonzero(fold != FOLDS)
    features = [each[index]["features"] for each in (bags, negatives) if each for index in seen]
    labels = np.pad(LABELS[seen], (0, len(features) - len(seen)), constant_values=LABELS.max() + 1)
    return PMIL([hyper], epochs=30, normalise=normalise).fit(features, labels)


def choice(model, bag, index):
    return model.instance_scores([bag["features"]])[0][LABELS[index]].argmax()


def show(name, bags, **options):
    """How well the tube chosen for a held-out video's own action fits. `bags` may go by fold."""
    chosen, chance = [], []
    for fold in range(4):
        own = bags(fold) if callable(bags) else bags
        model = train(own, fold, **options)
        for index in np.flatnonzero((fold == FOLDS) & VIDEOS.video.isin(BOXES)):
            tube = only(own[index], choice(model, own[index], index))
            chosen.append((tube["fits"], tube["share"]))
            chance.append(np.mean(own[index]["fits"] >= 0.2))
    fits, shares = np.transpose(chosen)
    print(
        f"{name}: IoU 0.2 in {sum(fits >= 0.2)} of {len(fits)} videos ({sum(chance):.0f} by "
        f"chance), 0.5 in {sum(fits >= 0.5)}; median share of the video {np.median(shares):.2f}",
        flush=True,
    )


def departures():
    bags = [described("shared", index) for index in EACH]
    small = [*map(filtered, bags)]
    show("PMIL", bags)
    show("+F", small)
    for keep in (10, 40, 200):
        show(f"+F+S, keeping {keep}", small, hyper=SPLIT._replace(keep=keep))
    show("+F, not centred", small, normalise=False)
    show("+F+S, not centred", small, normalise=False, hyper=SPLIT)
    sized = [filtered(bag, 0.05, 0.3) for bag in bags]
    show("+F, only tubes of an actor's size", sized)
    show("+F+S, only tubes of an actor's size", sized, hyper=SPLIT)


def frames():
    bags = [filtered(described("eight", index, frames=8)) for index in EACH]
    show("+F, eight frames", bags)
    show("+F+S, eight frames", bags, hyper=SPLIT)


def dozen(index):
    """Crops are slow, so they are taken of the three best-fitting tubes and nine random ones."""
    order = np.argsort(-proposed("atm", index)[1], kind="stable")
    return np.r_[order[:3], np.random.default_rng(0).choice(order[3:], 9, replace=False)]


def cropped(name, count, index):
    return described(name, index, dozen(index), crops=True, frames=count, size=224)


def crops():
    ways = {
        "shared pass": [only(described("shared", index), dozen(index)) for index in EACH],
        "crops of two frames": [cropped("crops", 2, index) for index in EACH],
    }
    for name, bags in ways.items():
        show(f"12 tubes, {name}", bags)
        show(f"12 tubes, {name}, +S", bags, hyper=SPLIT._replace(keep=3))


def exact():
    """Crops of every frame, on the shortest video with boxes of four actions."""
    bags = [cropped("crops", 2, index) for index in EACH]
    lengths = VIDEOS.assign(frames=[proposed("atm", index)[0].frame_count for index in EACH])
    boxed = lengths[VIDEOS.video.isin(BOXES)].sort_values("frames", kind="stable")
    for index in boxed.drop_duplicates("action").index[:4]:
        two, every = bags[index], cropped("exact", None, index)
        model = train(bags, FOLDS[index])
        cosine = np.vecdot(two["features"], every["features"]).mean()
        fits = [bag["fits"][choice(model, bag, index)].round(2).item() for bag in (two, every)]
        print(f"{VIDEOS.video[index]}: cosine {cosine:.2f}; IoU by two frames and by all {fits}")


def remedies():
    bags = [filtered(described("shared", index)) for index in EACH]

    def changed(change):
        return [bag | {"features": change(bag)} for bag in bags]

    show("relative to the video", changed(lambda b: b["features"] - b["features"].mean(0)))
    centre = np.mean([bag["features"].mean(0) for bag in bags], axis=0)
    moving = changed(lambda bag: np.c_[unit(bag["features"] - centre), bag["motion"]])
    show("with a motion feature", moving, normalise=False)
    still = [only(bag, bag["motion"] <= max(0, bag["motion"].min())) for bag in bags]
    show("still tubes as negatives", bags, negatives=still)

    own = MaskedFeatures()
    videos = [
        stored("frames", index, lambda video: embed_frames(backbone(own.backbone), video, own))
        for index in EACH
    ]

    @cache
    def fitted(fold):
        return Foreground.fit([videos[index] for index in np.flatnonzero(fold != FOLDS)])

    def masked(method, fold, **changes):
        foreground, bags = replace(fitted(fold), **changes), []
        for index, video in enumerate(videos):
            if method == "foreground":
                tubes = foreground_tubes(foreground, video)
                fits = overlaps(index, tubes) if FOLDS[index] == fold else np.zeros(len(tubes))
            else:
                tubes, fits = proposed(method, index)
            bags.append(filtered(masked_bag(foreground, video, tubes) | {"fits": fits}))
        return bags

    def unmasked(fold):
        bags = masked("atm", fold, filter=0 * fitted(fold).filter)
        return [bag | {"features": unit(bag["features"].astype(np.float32))} for bag in bags]

    show("DINOv2 with no mask", unmasked, normalise=False)
    for method in ("atm", "adt", "foreground"):
        show(f"masked DINOv2, {method}", partial(masked, method), normalise=False)


if __name__ == "__main__":
    studies = {study.__name__: study for study in (departures, frames, crops, exact, remedies)}
    for name in sys.argv[2:] or studies:
        studies[name]()
