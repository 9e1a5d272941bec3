"""Cutting a clip around each event, and sampling its frames in the same pass of the decoder."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.errors import UserError
from whodunk.files import atomic
from whodunk.framefile import ClipFrames, encode, write_clips
from whodunk.progress import progress
from whodunk.video.read import Frame, Video
from whodunk.video.settings import ClipSettings
from whodunk.video.write import clip_writer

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

    def cut_each(draft: Path) -> Generator[ClipFrames]:
        for name, rows in kept.groupby("video", sort=False):
            with Video(paths[str(name)]) as video:
                stems = [draft / clip for clip in rows["clip"]]
                yield from cut_video(video, rows.time_s.tolist(), settings, stems)

    with atomic(folder) as draft, closing(cut_each(draft)) as each:
        draft.mkdir()
        clips = progress(each, len(kept), "clips cut")
        write_clips(frames_path, kept, clips, {"clips": settings.model_dump()})


def cut_video(
    video: Video, times_s: Sequence[float], settings: ClipSettings, stems: Sequence[Path]
) -> Iterator[ClipFrames]:
    """Each clip's sampled frames. Its files are whole once the last has been taken."""
    count = max(1, round(window(video, 0, settings)[1] * video.fps))
    paths, shape = [Path(f"{stem}.mp4") for stem in stems], (video.height, video.width)
    with clip_writer(paths, count, shape, video.fps, video.pixel_shape) as write:
        for time_s, stem in zip(times_s, stems, strict=True):
            start_s, length_s = window(video, time_s, settings)
            first, wanted_s = video.at(start_s), sample_times(start_s, length_s, settings)
            sampled = [first] * len(wanted_s)
            for number in range(count):
                frame = video.at(first.time_s + float(number / video.fps))
                write(frame.rgb())
                sampled = [
                    frame if abs(frame.time_s - t) < abs(best.time_s - t) else best
                    for best, t in zip(sampled, wanted_s, strict=True)
                ]
            strip = np.hstack([frame.rgb(STRIP_HEIGHT) for frame in sampled])
            encode(strip, quality=80).tofile(f"{stem}.jpg")
            yield _pictures(video, time_s, settings, sampled)


def sample_clip(video: Video, time_s: float, settings: ClipSettings) -> ClipFrames:
    """The frames that `cut_video` samples, without writing anything."""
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
