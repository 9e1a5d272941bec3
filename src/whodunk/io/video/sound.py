"""The sound of a stretch of video, in step with its frames."""

import itertools
import wave
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from whodunk.io.video.container import open_video
from whodunk.io.video.read import Video

RATE_HZ = 48_000
LEAD_S = 2.0  # a seek can land late, and a file may store the sound ahead of its picture
MAX_DRIFT_S = 0.04  # a larger step in the timestamps is a gap, and not their rounding
FADE_S = 0.01  # a bare cut clicks


def read_sound(video: Video, start_s: float, length_s: float) -> np.ndarray:
    """[samples, 2] of 16 bits. Where there is none, or it is damaged, it is silent."""
    sound, place = np.zeros((round(length_s * RATE_HZ), 2)), None
    for time_s, samples in _decode(video, start_s):
        stated = round((time_s - start_s) * RATE_HZ)
        if place is None or abs(stated - place) > MAX_DRIFT_S * RATE_HZ:
            place = stated
        if place >= len(sound):
            break
        part = samples[max(-place, 0) : len(sound) - place]
        sound[max(place, 0) :][: len(part)] = part
        place += len(samples)
    inside = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
    return np.asarray(sound * np.minimum(inside / (FADE_S * RATE_HZ), 1)[:, None], np.int16)


def write_sound(path: Path, parts: Iterable[np.ndarray]) -> bool:
    """A WAV file of parts from `read_sound`. Returns whether anything can be heard."""
    is_heard = False
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, RATE_HZ, 0, "NONE", ""))
        for part in parts:
            file.writeframes(part.tobytes())
            is_heard |= bool(part.any())
    return is_heard


def _decode(video: Video, start_s: float) -> Iterator[tuple[float, np.ndarray]]:
    """Stereo samples with their time on the video's clock, from some moment before `start_s`."""
    container, picture = open_video(video.path)
    with container, suppress(av.FFmpegError):
        if (stream := container.streams.best("audio")) is None:
            return
        if start_s > LEAD_S:
            video.timing.seek(container, picture, start_s - LEAD_S)
        frames = _frames(video.timing.packets(container, stream))
        # A broadcast changes between stereo and surround sound at its breaks.
        for _, run in itertools.groupby(frames, lambda f: (f.format.name, f.layout.name, f.rate)):
            resampler = av.AudioResampler("s16", "stereo", RATE_HZ)
            for frame in itertools.chain.from_iterable(map(resampler.resample, run)):
                if frame.time is not None:
                    yield frame.time - video.timing.origin_s, frame.to_ndarray().reshape(-1, 2)


def _frames(packets: Iterable[av.Packet]) -> Iterator[av.AudioFrame]:
    for packet in packets:
        with suppress(av.InvalidDataError):
            yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))
