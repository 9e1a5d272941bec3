"""The recipe of the shipped detector."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from whodunk.core.boxes import CORNERS, area, intersection, sizes
from whodunk.core.hardware import device
from whodunk.core.progress import progress
from whodunk.core.provenance import digest
from whodunk.demo.stills import rendered_scenes
from whodunk.errors import UserError, raise_together
from whodunk.io.cache import cached
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.box_tracks import timed_boxes
from whodunk.io.video.read import Video
from whodunk.io.weights import locate_weights
from whodunk.shipped.footage import training_split, unlabelled_videos
from whodunk.shipped.settings import SAM, ShippedSettings
from whodunk.shipped.stills import broadcast_frames, photos
from whodunk.vision.detection.detr import Detr
from whodunk.vision.detection.files import read_detector, save_detector
from whodunk.vision.detection.kinds import PLAYER, REFEREE
from whodunk.vision.detection.load import SHIPPED_FILE, load_detector
from whodunk.vision.detection.settings import DETR, DetectSettings
from whodunk.vision.detection.small import SmallDetector
from whodunk.vision.detection.training.augment import Source, Views
from whodunk.vision.detection.training.copy_paste import Segmenter
from whodunk.vision.detection.training.example import HEIGHT, Example, rows_of
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.detection.training.loss import dense_loss
from whodunk.vision.detection.training.pseudo_labels import (
    People,
    complete,
    find_people,
    narrowed,
    with_teacher,
)
from whodunk.vision.fit import Schedule, fit

SCHEDULE = Schedule(steps=5000, batch=12, rate=7e-4)
VIEW, PLAYER_PX = (320, 256), 95
SHARES = {  # of the views
    **{"shots": 0.25, "frames": 0.14, "other frames": 0.06},
    **{"labels": 0.1, "arenas": 0.24, "photos": 0.18, "rendered": 0.03},
}
PHOTO_STRETCH = -0.2, 0.45  # they were squeezed to squares, mostly from wider shapes
ACTOR_WEIGHT = 3.0
FRAMES_A_VIDEO = 4
log = logging.getLogger(__name__)


def train_shipped_detector(
    data: Path,
    labels: Path | None,
    settings: ShippedSettings,
    path: str | Path,
    cache: Path,
    checkpoint: Path,
    seed: int,
    workers: int,
) -> None:
    """`cache` keeps what DETR and SAM find in each image, for any later training too."""
    start = settings.start or SHIPPED_FILE
    network = read_detector(start)
    if settings.stills is None or not isinstance(network, SmallDetector):
        raise UserError(
            "Set shipped.stills to the sets of stills, and start from a small detector."
        )
    sheets, others = training_split(data), unlabelled_videos(data, settings.footage)
    frames = {
        "shots": list(_boxed_frames(sheets)),
        "frames": list(_spread_frames(sheets.videos.path, FRAMES_A_VIDEO)),
        "other frames": list(_spread_frames(others.path, 1)),
    }
    stills = {
        "labels": [Example.read(image) for image in read_labels(labels)["train"]],
        "arenas": broadcast_frames(settings.stills / "arenas"),
    }
    sets, pictured = (
        _pseudo_labelled(frames, stills, start, cache),
        list(photos(settings.stills / "shooters")),
    )
    sets |= {"photos": [example for example, _ in pictured], "rendered": rendered_scenes()}
    log.info("Images: %s.", ", ".join(f"{len(examples)} {name}" for name, examples in sets.items()))

    people = [(example, example.boxes(PLAYER)) for example in frames["shots"]]
    people += [(example, boxes[sizes(boxes)[:, 1] > HEIGHT / 5]) for example, boxes in pictured]
    people += [(example, _alone(example)[:1]) for example in stills["arenas"]]
    sources = [
        Source(
            examples, SHARES[name], PLAYER_PX, PHOTO_STRETCH if name == "photos" else Source.stretch
        )
        for name, examples in sets.items()
        if examples
    ]
    views = Views(sources, VIEW, seed, _cutouts(people, cache))

    def loss(images: torch.Tensor, objects: torch.Tensor, ignored: torch.Tensor) -> torch.Tensor:
        return dense_loss(*network.dense(images.float()), objects, ignored)

    # The first layers are the slowest to train, and have the least to learn.
    fit(network, loss, views, SCHEDULE, workers, checkpoint, [network.stem, *network.stages[:2]])
    save_detector(path, network)


def _boxed_frames(sheets: Sheets) -> Iterator[Example]:
    paths, problems = sheets.paths, list[str]()
    for game in sheets.boxes.game.unique():
        for name, rows in timed_boxes(sheets, game, problems):
            raise_together(problems)
            with Video(paths[name]) as video:
                for time_s, shown in rows[rows.visible].groupby("time_s"):
                    boxes = shown[CORNERS].to_numpy() * HEIGHT / video.height
                    yield Example(
                        video.at(time_s).rgb(HEIGHT), rows_of(boxes, PLAYER, ACTOR_WEIGHT)
                    )


def _spread_frames(paths: Sequence[str], count: int) -> Iterator[Example]:
    for path in paths:
        with Video(path) as video:
            for share in (np.arange(count) + 0.5) / count:
                yield Example(video.at(share * video.duration_s).rgb(HEIGHT))


def _pseudo_labelled(
    frames: dict[str, list[Example]], stills: dict[str, list[Example]], teacher: Path, cache: Path
) -> dict[str, list[Example]]:
    detr = Detr(locate_weights(DETR)).to(device(), memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    detector = load_detector(DetectSettings(model=str(teacher), height=HEIGHT))

    def people_in(image: np.ndarray) -> People:
        path = cache / f"people/{digest(image.tobytes())}.npz"
        return People(**cached(path, lambda: vars(find_people(detr, image))))

    examples, people, sets = list[Example](), list[People](), frames | stills
    for name, given in sets.items():
        found = [people_in(e.image) for e in progress(given, len(given), f"{name} labelled")]
        if name in frames:
            given = list(map(with_teacher, given, detector([e.image for e in given]), found))
        examples += narrowed(given, found)
        people += found
    completed = iter(complete(examples, people))
    return {name: [next(completed) for _ in given] for name, given in sets.items()}


def _alone(example: Example) -> np.ndarray:
    players, people = example.boxes(PLAYER), example.boxes(PLAYER, REFEREE)
    return players[intersection(players[:, None], people).sum(1) < 1.15 * area(players)]


def _cutouts(people: Sequence[tuple[Example, np.ndarray]], cache: Path) -> list[np.ndarray]:
    """Of those who are wholly in their image."""
    segmenter, cutouts = Segmenter(locate_weights(SAM)), []

    def cut_out(image: np.ndarray, box: np.ndarray) -> dict[str, np.ndarray]:
        return {"rgba": segmenter.cut_out(image, box)}

    for example, boxes in progress(people, len(people), "images cut out"):
        inner = (boxes[:, :2] > 3) & (boxes[:, 2:] + 3 < example.image.shape[1::-1])
        for box in boxes[inner.all(1)]:
            path = cache / f"cutouts/{digest(example.image.tobytes() + box.tobytes())}.npz"
            cutouts.append(cached(path, partial(cut_out, example.image, box))["rgba"])
    return [cutout for cutout in cutouts if cutout.size]
