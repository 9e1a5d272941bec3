"""Encoding, and the only place that runs ffmpeg."""

import itertools
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import IO, Any, cast

import cv2
import ffmpeg
import numpy as np

from whodunk.errors import UserError
from whodunk.io.files import atomic

STALL_S = 120
MAX_WAITING_BYTES = 50_000_000  # of RGB frames, so the caller can work on while ffmpeg lags

Write = Callable[[np.ndarray], None]  # takes an RGB frame


def find_ffmpeg() -> str:
    # `make` puts conda-forge's build beside Python, whose folder need not be on the PATH.
    program = shutil.which("ffmpeg") or shutil.which("ffmpeg", path=Path(sys.executable).parent)
    if program is None:
        raise UserError(
            "ffmpeg is not installed. Run `sudo apt-get install ffmpeg`, `brew install ffmpeg` "
            "or `conda install -c conda-forge ffmpeg`."
        )
    return str(Path(program).absolute())


def write_video(
    path: str | Path,
    frames: Iterable[np.ndarray],
    fps: Fraction | float,
    preset: str = "ultrafast",
    crf: int = 23,
    keyframe_s: float = 2.0,
    pixel_shape: Fraction = Fraction(1),
    sound: Path | None = None,
) -> None:
    """Encode RGB frames of one size as H.264, which every player and browser opens.

    `sound` is the absolute path of a WAV file.
    """
    frames = iter(frames)
    first = next(frames, None)
    if first is None:
        raise UserError(f"There are no frames to write to {path}. Check the times asked for.")
    options = {"preset": preset, "crf": crf, "g": max(1, round(keyframe_s * fps))}
    with (
        atomic(path) as draft,
        _encoder(draft, path, first.shape[:2], fps, pixel_shape, options, sound) as write,
    ):
        for frame in itertools.chain([first], frames):
            write(frame)


@contextmanager
def clip_writer(
    paths: Sequence[Path], length: int, shape: Sequence[int], fps: Fraction, pixel_shape: Fraction
) -> Iterator[Write]:
    """Takes `length` frames for each of `paths` in turn, which share a folder.

    One ffmpeg writes all, since it takes longer to start than to encode a small clip.
    """
    # Each thread holds frames of its own, and ffmpeg would start more than there are cores.
    options = {"preset": "ultrafast", "g": length, "sc_threshold": 0, "threads": 2}
    at_each_keyframe = {"f": "segment", "segment_time": "1us", "reset_timestamps": 1}
    folder = paths[0].parent
    with _encoder(
        folder / ".%d.mp4", folder, shape, fps, pixel_shape, options | at_each_keyframe
    ) as write:
        yield write
    for number, path in enumerate(paths):
        (folder / f".{number}.mp4").replace(path)


@contextmanager
def _encoder(
    output: Path,
    name: str | Path,
    shape: Sequence[int],
    fps: Fraction | float,
    pixel_shape: Fraction,
    options: Mapping[str, object],
    sound: Path | None = None,
) -> Iterator[Write]:
    size = "x".join(str(side + side % 2) for side in reversed(shape))
    inputs = [ffmpeg.input("pipe:", format="rawvideo", pix_fmt="yuv420p", s=size, r=str(fps))]
    inputs += [ffmpeg.input(f"file:{sound}")] if sound else []
    command = (
        ffmpeg.output(
            *inputs,
            f"file:{output.name}",  # ffmpeg would take a % in the folder's name for a pattern
            vcodec="libx264",
            vf=f"setsar={pixel_shape}:max=1000",
            colorspace="smpte170m",
            **options,
        )
        .global_args("-loglevel", "error")
        .compile(find_ffmpeg(), overwrite_output=True)
    )
    with tempfile.TemporaryFile() as messages, ThreadPoolExecutor(1) as feeder:
        # The pipe is buffered: a raw write ends early when the job is suspended and resumed.
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stderr=messages, cwd=output.parent
        )
        pipe, waiting = cast(IO[bytes], process.stdin), deque[Future[Any]]()

        def write(image: np.ndarray) -> None:
            waiting.append(feeder.submit(pipe.write, _yuv420(image).data))
            if len(waiting) * image.nbytes > MAX_WAITING_BYTES:
                waiting.popleft().result(STALL_S)

        try:
            with suppress(BrokenPipeError, TimeoutError):  # ffmpeg's own message says more
                yield write
                for sent in [*waiting, feeder.submit(pipe.close)]:
                    sent.result(STALL_S)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(STALL_S)
        finally:
            process.kill()
            feeder.submit(pipe.close)
        if process.wait():
            messages.seek(0)
            cause = messages.read().decode(errors="replace").strip()[-500:] or "it stalled"
            raise UserError(f"ffmpeg could not write {name}: {cause}")


def _yuv420(image: np.ndarray) -> np.ndarray:
    """Half the bytes of RGB through the pipe. H.264 needs even sides, so an odd one is padded."""
    height, width = image.shape[:2]
    if height % 2 or width % 2:
        image = np.pad(image, [(0, height % 2), (0, width % 2), (0, 0)], mode="edge")
    return cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420)
