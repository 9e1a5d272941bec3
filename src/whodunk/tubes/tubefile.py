"""The HDF5 file with the tubes of some videos: a dataset a video, named by its position."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from whodunk.io import store
from whodunk.tubes.tube import Tubes

KIND = "tubes"


def write_tubes(
    path: str | Path, videos: Iterable[tuple[str, Tubes]], settings: Mapping[str, Any]
) -> None:
    with store.create(path, KIND, settings) as file:
        for position, (video, tubes) in enumerate(videos):
            dataset = file.create_dataset(
                str(position), data=tubes.boxes, compression="gzip", shuffle=True
            )
            dataset.attrs["video"] = video


def read_tubes(path: str | Path) -> dict[str, Tubes]:
    """Each video's tubes, by its name in videos.csv."""
    with store.read(path, KIND) as file:
        datasets = [file[str(position)] for position in range(len(file))]
        return {dataset.attrs["video"]: Tubes(dataset[()]) for dataset in datasets}
