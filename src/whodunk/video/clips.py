"""Cutting a clip around each event, and sampling its frames in the same pass of the decoder."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.errors import UserError
from whodunk.files import atomic
from whodunk.framefile import ClipFrames, encode, write_clips
from whodunk.progress import progress
from whodunk.video.read import Frame, Video
from whodunk.video.settings import ClipSettings
from whodunk.video.write import write_video

STRIP_HEIGHT = 144
MOST_GAP_S = 1.0  # from an event to its frames


def cut_clips(
    events: pd.DataFrame,
    paths: Mapping[str, str],
    settings: ClipSettings,
    folder: str | Path,
    frames_path: str | Path,
) -> None:
    """A video and a strip of frames in `folder` for each kept event, and the frame file."""
    kept = events[events["clip"] != ""].drop(columns=["status", "reason"])

    def cut_each(draft: Path) -> Iterator[ClipFrames]:
        for name, rows in kept.groupby("video", sort=False):
            with Video(paths[str(name)]) as video:
                for clip, time_s in zip(rows["clip"], rows.time_s, strict=True):
                    yield cut_clip(video, time_s, settings, draft / clip)

    with atomic(folder) as draft:
        draft.mkdir()
        clips = progress(cut_each(draft), len(kept), "clips cut")
        write_clips(frames_path, kept, clips, {"clips": settings.model_dump()})


def cut_clip(video: Video, time_s: float, settings: ClipSettings, stem: Path) -> ClipFrames:
    start_s, length_s = window(video, time_s, settings)
    count = max(1, round(length_s * video.fps))
    first_s = video.at(start_s).time_s
    frames = [video.at(first_s + float(n / video.fps)) for n in range(count)]
    pictures = (frame.rgb() for frame in frames)
    write_video(f"{stem}.mp4", pictures, video.fps, pixel_shape=video.pixel_shape)
    sampled = [
        min(frames, key=lambda frame: abs(frame.time_s - wanted_s))
        for wanted_s in sample_times(start_s, length_s, settings)
    ]
    strip = np.hstack([frame.rgb(STRIP_HEIGHT) for frame in sampled])
    encode(strip, quality=80).tofile(f"{stem}.jpg")
    return _pictures(video, time_s, settings, sampled)


def sample_clip(video: Video, time_s: float, settings: ClipSettings) -> ClipFrames:
    """The frames that `cut_clip` samples, without writing anything."""
    times = sample_times(*window(video, time_s, settings), settings)
    return _pictures(video, time_s, settings, [video.at(wanted_s) for wanted_s in times])


def window(video: Video, time_s: float, settings: ClipSettings) -> tuple[float, float]:
    """A clip's start and length. Near either end of the video it slides to stay whole."""
    length_s = min(settings.before_s + settings.after_s, video.duration_s)
    return min(max(time_s - settings.before_s, 0), video.duration_s - length_s), length_s


def sample_times(start_s: float, length_s: float, settings: ClipSettings) -> np.ndarray:
    """The middles of equal parts of the clip."""
    return start_s + (np.arange(settings.frames) + 0.5) * length_s / settings.frames


def _pictures(
    video: Video, time_s: float, settings: ClipSettings, frames: list[Frame]
) -> ClipFrames:
    spacing_s = (settings.before_s + settings.after_s) / settings.frames
    if min(abs(frame.time_s - time_s) for frame in frames) > MOST_GAP_S + spacing_s:
        raise UserError(
            f"{video.path} has no picture at {time_s:g} s, where it may be damaged. "
            "Replace the file, or drop that event in events.csv."
        )
    return ClipFrames(np.array([f.time_s for f in frames]), [f.rgb() for f in frames])
