"""Encoding, and the only place that runs ffmpeg."""

import itertools
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import cv2
import ffmpeg
import numpy as np

from whodunk.errors import UserError
from whodunk.files import atomic

STALL_S = 120


def find_ffmpeg() -> str:
    # `make` puts conda-forge's build beside Python, whose folder need not be on the PATH.
    program = shutil.which("ffmpeg") or shutil.which("ffmpeg", path=Path(sys.executable).parent)
    if program is None:
        raise UserError(
            "ffmpeg is not installed. Run `sudo apt-get install ffmpeg`, `brew install ffmpeg` "
            "or `conda install -c conda-forge ffmpeg`."
        )
    return program


def write_video(
    path: str | Path,
    frames: Iterable[np.ndarray],
    fps: Fraction | float,
    preset: str = "ultrafast",
    crf: int = 23,
    keyframe_s: float = 2.0,
    pixel_shape: Fraction = Fraction(1),
) -> None:
    """Encode RGB frames of one size as H.264, which every player and browser opens."""
    planar = map(_yuv420, frames)
    first = next(planar, None)
    if first is None:
        raise UserError(f"There are no frames to write to {path}. Check the times asked for.")
    size = f"{first.shape[1]}x{first.shape[0] * 2 // 3}"
    with atomic(path) as draft, tempfile.TemporaryFile() as messages:
        command = (
            ffmpeg.input("pipe:", format="rawvideo", pix_fmt="yuv420p", s=size, r=str(fps))
            .output(
                f"file:{draft}",
                vcodec="libx264",
                preset=preset,
                crf=crf,
                g=max(1, round(keyframe_s * fps)),
                vf=f"setsar={pixel_shape}:max=1000",
                colorspace="smpte170m",
            )
            .global_args("-loglevel", "error")
            .compile(find_ffmpeg(), overwrite_output=True)
        )
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=messages, bufsize=0)
        assert process.stdin
        try:
            with suppress(BrokenPipeError):  # ffmpeg's own message says more
                for frame in itertools.chain([first], planar):
                    with _deadline(process):
                        process.stdin.write(frame.data)
            process.stdin.close()
            with _deadline(process):
                process.wait()
        finally:
            process.kill()
        if process.returncode:
            messages.seek(0)
            cause = messages.read().decode(errors="replace").strip()[-500:] or "it stalled"
            raise UserError(f"ffmpeg could not write {path}: {cause}")


def _yuv420(image: np.ndarray) -> np.ndarray:
    """Half the bytes of RGB through the pipe. H.264 needs even sides, so an odd one is padded."""
    height, width = image.shape[:2]
    if height % 2 or width % 2:
        image = np.pad(image, [(0, height % 2), (0, width % 2), (0, 0)], mode="edge")
    return cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420)


@contextmanager
def _deadline(process: subprocess.Popen[bytes]) -> Iterator[None]:
    timer = threading.Timer(STALL_S, process.kill)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
