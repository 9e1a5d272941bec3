"""UCF-Sports (Rodriguez, Ahmed and Shah, CVPR 2008), from its zip or folder to whodunk's sheets."""

import logging
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.resources.abc import Traversable
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import requests

from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.io.csvfile import write_csv
from whodunk.io.files import atomic
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video

log = logging.getLogger(__name__)

# Each folder's action, its videos, and how many of the first are test videos (Lan et al., 2011).
GROUPS = {
    "Diving-Side": ("Diving", 14, 4),
    "Golf-Swing-Back": ("Golf", 5, 5),
    "Golf-Swing-Front": ("Golf", 8, 1),
    "Golf-Swing-Side": ("Golf", 5, 0),
    "Kicking-Front": ("Kicking", 10, 6),
    "Kicking-Side": ("Kicking", 10, 0),
    "Lifting": ("Lifting", 6, 2),
    "Riding-Horse": ("Riding", 12, 4),
    "Run-Side": ("Run", 13, 4),
    "SkateBoarding-Front": ("SkateBoarding", 12, 4),
    "Swing-Bench": ("Swing1", 20, 6),
    "Swing-SideAngle": ("Swing2", 13, 4),
    "Walk-Front": ("Walk", 22, 7),
}
ACTOR_FOLDERS = ("gt", "gt2")
FPS = 10
MAX_BYTES = 8 * 2**30  # zipped or unpacked; several times the real archive
DEEPEST = 4
TIMEOUT_S = 60


def official_split() -> pd.DataFrame:
    """All 150 videos, in the order that numbers them: video, action, split, folder."""
    rows = [
        (action, "test" if number <= tests else "train", f"{group}/{number:03}")
        for group, (action, count, tests) in GROUPS.items()
        for number in range(1, count + 1)
    ]
    split = pd.DataFrame(rows, columns=["action", "split", "folder"])
    split.insert(0, "video", [f"videos/{number + 1:03}.avi" for number in split.index])
    return split


def fetch_ucf(url: str, folder: Path) -> None:
    """Download and import, doing only what is not yet done."""
    archive = folder / "ucf_sports_actions.zip"
    if (folder / "videos.csv").exists():
        log.info("%s already has its sheets.", folder)
        return
    if not archive.exists():
        _download(url, archive)
    import_ucf(archive, folder)


def import_ucf(source: Path, folder: Path) -> pd.DataFrame:
    """Write videos/, boxes.csv and, last, videos.csv into `folder`, and return the latter.

    No name from an archive is ever used for writing, so nothing can land outside the folder.
    """
    if (folder / "videos.csv").exists():
        raise UserError(f"{folder} already has a videos.csv. Import into a new folder.")
    videos, boxes = [], []
    try:
        with ExitStack() as stack:
            root = source if source.is_dir() else _open_zip(source, stack)
            found = dict(_video_folders(root, DEEPEST))
            for row in official_split().to_dict("records"):
                original = found.get(row["folder"])
                if original and (path := _copy_video(original, folder / row["video"])):
                    videos.append(row | {"video": f"videos/{path.name}"})
                    boxes += [(videos[-1]["video"], *box) for box in _boxes(original, path)]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(f"{source} is not a sound zip ({error}). Download it again.") from None
    if not videos:
        raise UserError(
            f"{source} holds no UCF-Sports videos. Give ucf_sports_actions.zip, or the folder "
            "that holds Diving-Side, Kicking-Front and the rest."
        )
    sheet = pd.DataFrame(videos)
    table = pd.DataFrame(boxes, columns=["video", "actor", "frame", *CORNERS])
    if not (folder / "boxes.csv").exists():
        write_csv(table, folder / "boxes.csv")
    write_csv(sheet, folder / "videos.csv")
    log.info("Imported %d of 150 videos, %d with boxes.", len(sheet), table.video.nunique())
    return sheet


def _download(url: str, archive: Path) -> None:
    log.info("Downloading %s", url)
    try:
        with (
            requests.get(url, stream=True, timeout=TIMEOUT_S) as reply,
            atomic(archive) as draft,
        ):
            reply.raise_for_status()
            with draft.open("wb") as file:
                for chunk in reply.iter_content(2**20):
                    file.write(chunk)
                    _check_size(url, file.tell())
            if not zipfile.is_zipfile(draft):
                raise UserError(f"{url} did not send a zip. Check the address.")
    except requests.RequestException as error:
        raise UserError(
            f"{url} could not be downloaded ({error}). Try again, or save it as {archive}."
        ) from None


def _open_zip(source: Path, stack: ExitStack) -> Traversable:
    if not source.exists():
        raise UserError(f"{source} does not exist. Give the zip of UCF-Sports, or its folder.")
    archive = stack.enter_context(zipfile.ZipFile(source))
    _check_size(source, sum(member.file_size for member in archive.infolist()))
    return zipfile.Path(archive)


def _check_size(source: str | Path, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{source} holds over {MAX_BYTES >> 30} GB. It is not UCF-Sports.")


def _video_folders(parent: Traversable, depth: int) -> Iterator[tuple[str, Traversable]]:
    for child in parent.iterdir():
        if not child.is_dir() or child.name == "__MACOSX":
            continue
        if parent.name in GROUPS:
            yield f"{parent.name}/{child.name}", child
        elif depth:
            yield from _video_folders(child, depth - 1)


def _files(folder: Traversable, suffix: str) -> list[Traversable]:
    """In the order of the numbers in their names."""
    found = folder.iterdir() if folder.is_dir() else []
    files = [f for f in found if f.name.lower().endswith(suffix) and not f.name.startswith(".")]
    return sorted(files, key=lambda file: [int(n) for n in re.findall(r"\d+", file.name)])


def _copy_video(original: Traversable, path: Path) -> Path | None:
    """Some folders have only JPEG frames, which become an MP4. A file already there is kept."""
    if movies := _files(original, ".avi"):
        if not path.exists():
            with atomic(path) as draft, movies[0].open("rb") as old, draft.open("wb") as new:
                shutil.copyfileobj(old, new)
        return path
    if frames := _files(original, ".jpg") or _files(original / "jpeg", ".jpg"):
        path = path.with_suffix(".mp4")
        if not path.exists():
            write_video(path, map(_picture, frames), FPS, preset="veryfast", crf=15)
        return path
    log.warning("%s has neither a video nor frames, and is left out.", original)
    return None


def _picture(file: Traversable) -> np.ndarray:
    data = np.frombuffer(file.read_bytes(), np.uint8)
    picture = cv2.imdecode(data, cv2.IMREAD_COLOR_RGB) if data.size else None
    if picture is None:
        raise UserError(f"{file} is not a readable JPEG. Download UCF-Sports again.")
    return picture


def _boxes(original: Traversable, path: Path) -> Iterator[tuple[float, ...]]:
    """Actor, frame and corners. Each actor has a file a frame: x, y, width, height and a label."""
    first, second = (_files(original / name, ".txt") for name in ACTOR_FOLDERS)
    with Video(path) as video:
        count = len(video.frame_times())
    if len(first) != count:
        if first:  # which frames the video lost is unknown, so no box can be trusted
            log.warning("%s has %d boxes for %d frames: none kept.", original, len(first), count)
        return
    frames = {file.name: frame for frame, file in enumerate(first)}
    for actor, files in enumerate((first, second)):
        for position, file in enumerate(files):
            try:
                x, y, width, height = (int(word) for word in file.read_bytes().split()[:4])
            except ValueError:
                raise UserError(f"{file} does not start with four numbers. Repair it.") from None
            if width > 0 and height > 0:
                yield actor, frames.get(file.name, position), x, y, x + width, y + height
