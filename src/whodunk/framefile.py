"""The sampled frames of a game's clips, as JPEG inside HDF5: readable without ffmpeg."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import h5py
import numpy as np
import pandas as pd

from whodunk import store

JPEG_QUALITY = 95


@dataclass(frozen=True)
class ClipFrames:
    times_s: np.ndarray  # [T], in the source video
    images: list[np.ndarray]  # T RGB pictures, as displayed


def write_clips(
    path: str | Path, table: pd.DataFrame, clips: Iterable[ClipFrames], settings: Mapping[str, Any]
) -> None:
    """`table` has a row a clip. One clip at a time is held in memory."""
    shape = len(table), settings["clips"]["frames"]
    with store.create(path, "frames", settings) as file:
        store.write_table(file, "clips", table)
        times = file.create_dataset("times_s", shape, np.float64)
        sizes = file.create_dataset("sizes", (len(table), 2), np.int32)
        pictures = file.create_dataset("jpeg", shape, h5py.vlen_dtype(np.uint8))
        for row, clip in enumerate(clips):
            times[row] = clip.times_s
            sizes[row] = clip.images[0].shape[1::-1]
            for column, image in enumerate(clip.images):
                pictures[row, column] = encode(image)


def read_clips(path: str | Path, rows: Iterable[int] | None = None) -> Iterator[ClipFrames]:
    with store.read(path, "frames") as file, ThreadPoolExecutor(cv2.getNumThreads()) as threads:
        for row in range(len(file["times_s"])) if rows is None else rows:
            yield ClipFrames(file["times_s"][row], list(threads.map(decode, file["jpeg"][row])))


def encode(image: np.ndarray, quality: int = JPEG_QUALITY) -> np.ndarray:
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].ravel()


def decode(data: np.ndarray) -> np.ndarray:
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB))
