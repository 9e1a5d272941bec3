"""Cutting a clip around each event, and sampling its frames in the same pass of the decoder."""

import itertools
import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.core.progress import progress
from whodunk.errors import UserError
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.framefile import ClipFrames, write_clips
from whodunk.io.files import atomic
from whodunk.io.images import encode
from whodunk.io.video.read import Video
from whodunk.io.video.write import clip_writer

STRIP_HEIGHT = 144
MAX_GAP_S = 1.0  # from an event to its frames
MAX_CLIP_PIXELS = 1920 * 1080  # of a clip's video, which bounds ffmpeg's memory


def cut_clips(
    events: pd.DataFrame,
    paths: Mapping[str, str],
    settings: ClipSettings,
    folder: str | Path,
    frames_path: str | Path,
) -> None:
    """A video and a strip of frames in `folder` for each kept event, and the frame file."""
    kept = events[events["clip"] != ""].drop(columns=["status", "reason"])
    kept = kept.assign(speed=kept.get("speed", 1.0))

    def cut_each(draft: Path) -> Generator[ClipFrames]:
        runs = itertools.groupby(kept.to_dict("records"), lambda row: (row["video"], row["speed"]))
        for (name, speed), run in runs:
            rows = list(run)
            times_s, stems = [row["time_s"] for row in rows], [draft / row["clip"] for row in rows]
            with Video(paths[name]) as video:
                yield from cut_video(video, times_s, settings, stems, speed)

    with atomic(folder) as draft, closing(cut_each(draft)) as each:
        draft.mkdir()
        frames = progress(each, len(kept) * settings.frames, "frames sampled")
        write_clips(frames_path, kept, frames, {"clips": settings.model_dump()})


def cut_video(
    video: Video,
    times_s: Sequence[float],
    settings: ClipSettings,
    stems: Sequence[Path],
    speed: float = 1.0,
) -> Iterator[ClipFrames]:
    """The clips' sampled frames, one at a time. The files are whole after the last."""
    count = max(1, round(window(video, 0, settings, speed)[1] * video.fps))
    shrink = min(1, math.sqrt(MAX_CLIP_PIXELS / (video.width * video.height)))
    height = round(video.height * shrink)
    paths, shape = [Path(f"{stem}.mp4") for stem in stems], video.at(0).rgb(height).shape[:2]
    with clip_writer(paths, count, shape, video.fps, video.pixel_shape) as write:
        for time_s, stem in zip(times_s, stems, strict=True):
            start_s, length_s = window(video, time_s, settings, speed)
            first_s = video.at(start_s).time_s
            moments = [(first_s + float(number / video.fps), False) for number in range(count)]
            moments += [(moment_s, True) for moment_s in sample_times(start_s, length_s, settings)]
            sampled_s, strip = [], []
            for moment_s, is_sample in sorted(moments):
                frame = video.at(moment_s)
                if is_sample:
                    sampled_s.append(frame.time_s)
                    strip.append(frame.rgb(STRIP_HEIGHT))
                    yield ClipFrames(np.array([frame.time_s]), [frame.rgb()], speed)
                else:
                    write(frame.rgb(height))
            spacing_s = length_s / settings.frames
            _require_picture(video, time_s, sampled_s, spacing_s, "drop that event in events.csv")
            encode(np.hstack(strip), quality=80).tofile(f"{stem}.jpg")


def sample_clip(
    video: Video, time_s: float, settings: ClipSettings, speed: float = 1.0
) -> ClipFrames:
    """The frames that `cut_video` samples, without writing anything."""
    start_s, length_s = window(video, time_s, settings, speed)
    frames = [video.at(moment_s) for moment_s in sample_times(start_s, length_s, settings)]
    sampled_s = [frame.time_s for frame in frames]
    _require_picture(video, time_s, sampled_s, length_s / settings.frames, "do without that event")
    return ClipFrames(np.array(sampled_s), [frame.rgb() for frame in frames], speed)


def window(
    video: Video, time_s: float, settings: ClipSettings, speed: float
) -> tuple[float, float]:
    """A clip's start and length in the video, which shows `speed` seconds of play a second.

    Near either end of the video it slides to stay whole.
    """
    length_s = min((settings.before_s + settings.after_s) / speed, video.duration_s)
    return min(max(time_s - settings.before_s / speed, 0), video.duration_s - length_s), length_s


def sample_times(start_s: float, length_s: float, settings: ClipSettings) -> np.ndarray:
    """The middles of equal parts of the clip."""
    return start_s + (np.arange(settings.frames) + 0.5) * length_s / settings.frames


def _require_picture(
    video: Video, time_s: float, sampled_s: list[float], spacing_s: float, remedy: str
) -> None:
    if min(abs(moment_s - time_s) for moment_s in sampled_s) > MAX_GAP_S + spacing_s:
        raise UserError(
            f"{video.path} has no picture at {time_s:g} s, where it may be damaged. "
            f"Replace the file, or {remedy}."
        )
