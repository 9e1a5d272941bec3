"""A highlight reel: plays one after another, captioned, with the actor marked and their sound."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from whodunk.apps.exchange.follow import Follower
from whodunk.apps.exchange.play import Play, details_of, period_name
from whodunk.core.progress import progress
from whodunk.io.video.marks import COLOUR, UNSURE_COLOUR, draw_box, draw_caption
from whodunk.io.video.read import Video
from whodunk.io.video.sound import read_sound, write_sound
from whodunk.io.video.write import write_video
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.observer import Stretch

SIZE, FPS = (1280, 720), 30  # whatever the sizes and rates of the videos


def write_reel(
    path: Path, plays: Sequence[Play], detect: DetectSettings, before_s: float, after_s: float
) -> list[float]:
    """Returns the second of the reel at which each play begins."""
    moments = [_moments(play, before_s, after_s) for play in plays]
    names_games = len({play.about.get("game") for play in plays}) > 1
    follower = Follower(detect)

    def frames() -> Iterator[np.ndarray]:
        for number in progress(range(len(plays)), len(plays), "plays drawn"):
            play = plays[number]
            place = [f"{number + 1} of {len(plays)}", play.about.get("game", "") * names_games]
            yield from _frames(play, moments[number], follower, caption(play, place))

    def sounds() -> Iterator[np.ndarray]:
        for play, times_s in zip(plays, moments, strict=True):
            with Video(play.path) as video:
                yield read_sound(video, times_s[0], len(times_s) / FPS)

    with tempfile.TemporaryDirectory() as folder:
        sound = Path(folder, "sound.wav")
        is_heard = write_sound(sound, sounds())
        write_video(path, frames(), FPS, preset="veryfast", sound=sound if is_heard else None)
    return [count / FPS for count in np.cumsum([0, *map(len, moments[:-1])]).tolist()]


def caption(play: Play, place: Sequence[str] = ()) -> tuple[str, str]:
    """A line on the shot, and a smaller one on where it is from and how sure it is."""
    known, about = details_of(play.about), play.about
    when = _joined(" ", period_name(about), known.get("clock", ""))
    who = _joined(" ", _name(play), f"({known['team']})" if "team" in known else "")
    what = _joined(", ", about["action"] or "shot", known.get("made", ""))
    minutes, seconds = divmod(int(about["time_s"]), 60)
    source = f"{Path(play.path).name} at {minutes}:{seconds:02}"
    doubt = f"low confidence ({about['confidence']:.0%})" if play.is_unsure else ""
    return _joined("  ·  ", when, who, what), _joined("  ·  ", *place, source, doubt)


def _name(play: Play) -> str:
    known = details_of(play.about)
    return _joined(" ", f"#{known['number']}" if "number" in known else "", known.get("player", ""))


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))


def _moments(play: Play, before_s: float, after_s: float) -> np.ndarray:
    with Video(play.path) as video:
        start_s, end_s = play.span(before_s, after_s, video.duration_s)
    return start_s + np.arange(max(round((end_s - start_s) * FPS), 1)) / FPS


def _frames(
    play: Play, times_s: np.ndarray, follower: Follower, lines: tuple[str, str]
) -> Iterator[np.ndarray]:
    colour = UNSURE_COLOUR if play.is_unsure else COLOUR
    label = _joined(" ", _name(play), "?" * play.is_unsure)
    with Video(play.path) as video:
        stretch = Stretch(video, times_s[0], times_s[-1] + 1 / FPS, play.about.get("speed", 1.0))
        boxes = follower(stretch, play.boxes, times_s)
        width = float(video.width * video.pixel_shape)
        scale = min(SIZE[0] / width, SIZE[1] / video.height)
        size = max(1, round(width * scale)), max(1, round(video.height * scale))
        left, top = (SIZE[0] - size[0]) // 2, (SIZE[1] - size[1]) // 2
        stretched = np.tile(np.divide(size, (video.width, video.height)), 2)
        for time_s in times_s:
            frame, image = video.at(time_s), np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
            picture = image[top : top + size[1], left : left + size[0]]
            picture[:] = cv2.resize(frame.rgb(size[1]), size)
            # In footage of another rate, a box moves only when the picture does.
            box = np.array([np.interp(frame.time_s, times_s, corner) for corner in boxes.T])
            draw_box(picture, box * stretched, label, colour)
            draw_caption(image, *lines, colour)
            yield image
