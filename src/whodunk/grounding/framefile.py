"""The sampled frames of a shard's clips, as JPEG inside HDF5: readable without ffmpeg."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import h5py
import numpy as np
import pandas as pd

from whodunk.io import store
from whodunk.io.images import decode, encode


@dataclass(frozen=True)
class ClipFrames:
    times_s: np.ndarray  # [T], in the source video
    images: list[np.ndarray]  # T RGB pictures, as displayed
    speed: float = 1.0  # seconds of play in a second of video


def write_clips(
    path: str | Path, table: pd.DataFrame, clips: Iterable[ClipFrames], settings: Mapping[str, Any]
) -> None:
    """`table` has a row a clip. A clip may come in parts, and one part is held at a time."""
    shape = len(table), settings["clips"]["frames"]
    with store.create(path, "frames", settings) as file:
        store.write_table(file, "clips", table)
        times = file.create_dataset("times_s", shape, np.float64)
        sizes = file.create_dataset("sizes", (len(table), 2), np.int32)
        pictures = file.create_dataset("jpeg", shape, h5py.vlen_dtype(np.uint8))
        frames = (frame for part in clips for frame in zip(part.times_s, part.images, strict=True))
        for number, (time_s, image) in enumerate(frames):
            row, column = divmod(number, shape[1])
            times[row, column], sizes[row] = time_s, image.shape[1::-1]
            pictures[row, column] = encode(image)


def read_clips(path: str | Path, rows: Iterable[int] | None = None) -> Iterator[ClipFrames]:
    with store.read(path, "frames") as file, ThreadPoolExecutor(cv2.getNumThreads()) as threads:
        count = len(file["times_s"])
        speeds = file.get("clips/speed", np.ones(count))  # older files have no speeds
        for row in range(count) if rows is None else rows:
            images = list(threads.map(decode, file["jpeg"][row]))
            yield ClipFrames(file["times_s"][row], images, float(speeds[row]))
