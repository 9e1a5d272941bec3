"""Labelled pictures, from a folder in the YOLO, COCO or Pascal VOC layout."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import yaml

from whodunk.core.boxes import clip_to, sizes
from whodunk.errors import UserError
from whodunk.io.images import SUFFIXES, picture_size
from whodunk.vision.detection.kinds import PLAYER, kind_of

SPLITS = {"train": "train", "val": "val", "valid": "val", "validation": "val"}

Named = list[tuple[str, list[float]]]  # class names with pixel corners


@dataclass(frozen=True)
class Labelled:
    path: Path
    boxes: np.ndarray  # [N, 4]
    kinds: np.ndarray  # [N]


def read_labels(folder: Path | None) -> dict[str, list[Labelled]]:
    """The pictures of `train` and of `val`. Classes that whodunk has no use for are left out."""
    if folder is None:
        raise UserError("There are no player boxes. Set detect.training.labels to their folder.")
    if not folder.is_dir():
        raise UserError(f"The folder of labels {folder} does not exist. Check its name.")
    splits: dict[str, list[Labelled]] = {"train": [], "val": []}
    names: set[str] = set()
    for split, path, named in _read(folder):
        names.update(name for name, _ in named)
        splits[split].append(labelled_of(path, named))
    for split, pictures in splits.items():
        if not any(PLAYER in picture.kinds for picture in pictures):
            raise UserError(
                f"{folder} has no {split} picture with a player (its classes: {sorted(names)}). "
                "Give train and val in the YOLO, COCO or VOC layout, with a class 'player'."
            )
    train, val = ({picture.path.resolve() for picture in splits[split]} for split in splits)
    if train & val:
        raise UserError(f"{min(train & val)} is in both train and val. Keep it in one.")
    return splits


def _read(folder: Path) -> Iterator[tuple[str, Path, Named]]:
    reader: Callable[[Path, Path], Iterable[tuple[Path, Named]]]
    if (folder / "Annotations").is_dir():
        reader, sources = _voc, list(folder.glob("ImageSets/Main/*.txt"))
        sources = [source for source in sources if source.stem in SPLITS]
    elif about := min(folder.glob("*.y*ml"), default=None):
        with _reading(about):
            names = yaml.safe_load(about.read_bytes())["names"]
            reader = partial(
                read_yolo, names if isinstance(names, dict) else dict(enumerate(names))
            )
        sources = [p for p in folder.rglob("*") if p.suffix.lower() in SUFFIXES]
        sources = [source for source in sources if "images" in source.relative_to(folder).parts]
    else:
        reader, sources = _coco, [*folder.glob("*.json"), *folder.glob("*/*.json")]
        sources = [source for source in sources if source.stem.startswith("instances")] or sources
    for source in sorted(sources):
        if not source.name.startswith(".") and (split := _split_of(source.relative_to(folder))):
            with _reading(source):
                yield from ((split, path, named) for path, named in reader(folder, source))


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, SyntaxError, yaml.YAMLError) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise UserError(f"{file} cannot be read ({cause}). Correct or export it again.") from None


def _split_of(path: Path) -> str | None:
    words = re.findall("[a-z]+", path.as_posix().lower())
    return next((SPLITS.get(word) for word in words if word in SPLITS or word == "test"), None)


def read_yolo(names: dict[int, str], folder: Path, picture: Path) -> Iterable[tuple[Path, Named]]:
    parts = ("labels" if part == "images" else part for part in picture.relative_to(folder).parts)
    file = folder.joinpath(*parts).with_suffix(".txt")
    size, named = np.array(picture_size(picture)), []
    with _reading(file):
        lines = file.read_text("utf-8-sig").splitlines() if file.exists() else []
        for number, *values in filter(None, map(str.split, lines)):
            points = np.array(values, float).reshape(-1, 2) * size
            if len(points) == 2:  # a centre and a size; more are an outline
                points = points[0] + points[1] * [[-0.5], [0.5]]
            named.append((str(names[int(number)]), [*points.min(0), *points.max(0)]))
    return [(picture, named)]


def _coco(folder: Path, file: Path) -> Iterable[tuple[Path, Named]]:
    content = json.loads(file.read_bytes())
    names = {category["id"]: str(category["name"]) for category in content["categories"]}
    named: dict[int, Named] = {image["id"]: [] for image in content["images"]}
    for note in content["annotations"]:
        if not note.get("iscrowd"):
            x, y, width, height = map(float, note["bbox"])
            box = [x, y, x + width, y + height]
            named[note["image_id"]].append((names[note["category_id"]], box))
    subset = file.stem.removeprefix("instances_")
    places = [file.parent, folder / subset, folder / "images" / subset, folder / "images", folder]
    for image in content["images"]:
        yield _first_file([place / image["file_name"] for place in places]), named[image["id"]]


def _voc(folder: Path, listing: Path) -> Iterable[tuple[Path, Named]]:
    for stem in filter(None, map(str.strip, listing.read_text("utf-8-sig").splitlines())):
        named = []
        for thing in ElementTree.parse(folder / "Annotations" / f"{stem}.xml").iterfind("object"):
            edges = (thing.findtext(f"bndbox/{e}", "") for e in ("xmin", "ymin", "xmax", "ymax"))
            x1, y1, x2, y2 = map(float, edges)  # VOC counts pixels from 1, and includes the last
            named.append((thing.findtext("name", ""), [x1 - 1, y1 - 1, x2, y2]))
        yield _first_file([folder / "JPEGImages" / (stem + end) for end in SUFFIXES]), named


def _first_file(paths: list[Path]) -> Path:
    return next((path for path in paths if path.is_file()), paths[0])


def labelled_of(path: Path, named: Named) -> Labelled:
    known = [(kind, box) for name, box in named if (kind := kind_of(name)) is not None]
    given = np.array([box for _, box in known], np.float32).reshape(-1, 4)
    boxes = clip_to(given, *picture_size(path))
    for box in given[~(sizes(boxes).min(1) > 0)]:
        raise UserError(f"The box {box.tolist()} is empty or outside {path}. Correct its label.")
    return Labelled(path, boxes, np.array([kind for kind, _ in known], int))
