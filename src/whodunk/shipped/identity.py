"""The recipe of the kit rater and the number reader."""

from pathlib import Path

import numpy as np

from whodunk.basketball.identity.reader import KITS_KIND, NUMBERS_KIND
from whodunk.basketball.identity.training.footage import TrackedTorsos
from whodunk.basketball.identity.training.kits import train_kits
from whodunk.basketball.identity.training.numbers import train_numbers
from whodunk.errors import UserError
from whodunk.io.images import read_picture
from whodunk.shipped.footage import training_split, videos_without_shots
from whodunk.shipped.settings import ShippedSettings
from whodunk.shipped.shots import listed_videos, watch_videos
from whodunk.vision.detection.settings import SHIPPED
from whodunk.vision.tracks import link_tracks
from whodunk.vision.weightfile import save_network

UPRIGHT = "valid", "test"  # many crops in `train` are mirrored or turned


def train_shipped_identity(
    data: Path,
    settings: ShippedSettings,
    kits_path: str | Path,
    numbers_path: str | Path,
    cache: Path,
    checkpoints: Path,
    seed: int,
    workers: int,
) -> None:
    photos = number_photos(settings.stills)
    videos = tracked_torsos(data, cache)
    numbers = train_numbers(videos, photos, checkpoints, seed, workers)
    save_network(numbers_path, NUMBERS_KIND, numbers)
    save_network(kits_path, KITS_KIND, train_kits(videos, seed))


def number_photos(stills: Path | None) -> list[tuple[np.ndarray, str]]:
    folders = [stills / "numbers" / split for split in UPRIGHT] if stills else []
    if not (files := sorted(file for folder in folders for file in folder.glob("*/*.jpg"))):
        raise UserError("Set `shipped.stills` to a folder with numbers/valid/NUMBER/*.jpg.")
    return [(read_picture(file), file.parent.name) for file in files]


def tracked_torsos(data: Path, cache: Path) -> list[TrackedTorsos]:
    sheets = training_split(data).videos, videos_without_shots(data)
    games = {row.video: row.game for rows in sheets for row in rows.itertuples()}
    listed = list(listed_videos(data))
    return [
        TrackedTorsos.read(video.path, games[video.video], link_tracks(seen))
        for video, seen in zip(listed, watch_videos(listed, SHIPPED, cache), strict=True)
    ]
