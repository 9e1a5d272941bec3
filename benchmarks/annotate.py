"""How many real clips one click settles, beside two plain trackers, and how long the page waits.

python benchmarks/annotate.py                        # plays/timed, which it cuts and detects
python benchmarks/annotate.py DATA RESULTS [SPLIT]   # a project that has been run

The click is in the middle of the true box, in the boxed frame nearest to the release. It settles a
clip if every sampled frame that has a true box then has a box with an IoU above 0.5.
Nothing is written to DATA or RESULTS.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import REAL_DATA, show_share, timed

from whodunk.apps.annotate.server import make_app
from whodunk.apps.annotate.session import Session
from whodunk.apps.annotate.views import state
from whodunk.core.boxes import CORNERS, centres, intersection, iou
from whodunk.grounding.candidates import read_candidates
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_clips
from whodunk.grounding.detect import detect_clips
from whodunk.grounding.events import list_events
from whodunk.grounding.targets import HIT_IOU
from whodunk.io.sheets import read_sheets
from whodunk.project.config import load_config
from whodunk.vision.detection.settings import DetectSettings

PLAYS = REAL_DATA / "plays"
MANY_ROWS = 10_000


def open_session(data, results):
    return Session(load_config({"data": data, "results": results}))


def prepare(folder, results):
    """The sheets of plays/timed without their logs, and their clips at the true playback speed."""
    for name in ("videos.csv", "events.csv", "boxes.csv"):
        rows = pd.read_csv(PLAYS / "timed" / name, dtype=str).drop(columns="plays", errors="ignore")
        rows.assign(video=f"{PLAYS}/timed/" + rows.video).to_csv(folder / name, index=False)
    answers = pd.read_csv(PLAYS / "answers/releases.csv").dropna(subset="playback_speed")
    speeds = dict(zip(f"{PLAYS}/timed/../" + answers.video, answers.playback_speed, strict=True))
    sheets = read_sheets(folder)
    paths = sheets.paths
    for game in set(sheets.videos.game):
        frames, found = (results / f"{stage}/{game}.h5" for stage in ("frames", "detections"))
        events = list_events(sheets, game)
        events = events.assign(speed=events.video.map(speeds).fillna(1.0))
        cut_clips(events, paths, ClipSettings(), results / "clips" / game, frames)
        detect_clips(frames, paths, DetectSettings(), found)


def under(boxes, point):
    """The page's rule: of the boxes under the pointer, the one whose middle is nearest."""
    is_under = intersection(boxes, np.r_[point - 0.01, point + 0.01]) > 0
    offsets = np.hypot(*((centres(boxes) - point) / [1, 2]).T)
    return np.where(is_under, offsets, np.inf).argmin() if is_under.any() else None


def by_overlap(boxes, frame, candidate):
    """The candidate that most overlaps the last one, in both directions."""
    path = np.full(len(boxes), candidate)
    for t in [*range(frame + 1, len(boxes)), *reversed(range(frame))]:
        last = t - np.sign(t - frame)
        path[t] = iou(boxes[t], boxes[last, path[last]]).argmax()
    return path


def one_click(review, clip):
    marks = state(review, clip)["marks"]
    truth = np.array([mark if isinstance(mark, tuple) else [np.nan] * 4 for mark in marks])
    boxed, frames = ~np.isnan(truth[:, 0]), np.arange(len(truth))
    if not boxed.any():
        return
    frame = np.argmin(np.abs(clip.times_s - clip.event_s) + 100 * ~boxed)
    tracks = read_candidates(clip.detections_path, clip.row, clip.times_s).boxes
    for way, boxes in {"overlap": tracks, "track": tracks, "whodunk": clip.candidates()}.items():
        path, right = under(boxes[frame], centres(truth[frame])), 0
        if path is not None:
            path = by_overlap(boxes, frame, path) if way == "overlap" else path
            right = (iou(boxes[frames, path], truth) > HIT_IOU).sum()
        game = review.videos[clip.video].game
        yield {"way": way, "game": game, "frames": boxed.sum(), "right": right}


def show_clicks(review, split):
    clips = [c for c in review.shots if split in (None, review.videos[c.video].split)]
    rows = pd.DataFrame(row for c in clips if c.detections_path for row in one_click(review, c))
    for way, own in rows.groupby("way"):
        show_share(f"{way}: clips settled", own.right == own.frames, own.game)
        print(f"{way}: {own.right.sum()} of {own.frames.sum()} frames right")


def crowd(review, video, scratch):
    """Copy the sheets, with other moments of a video filling boxes.csv."""
    for name in ("videos.csv", "events.csv"):
        shutil.copy(review.sheets.folder / name, scratch)
    for name, about in review.videos.items():
        if not (link := scratch / name).exists() and link.resolve().is_relative_to(scratch):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(about.path)
    at = np.arange(MANY_ROWS)
    corners = np.random.default_rng(0).uniform(0, 500, (MANY_ROWS, 1)) + np.array([0, 0, 50, 120])
    more = pd.DataFrame(corners.round(1), columns=CORNERS).assign(
        video=video, time_s=100 + at // 9 * 5 + at % 9 / 8, actor=at // 9 + 1, visible=1
    )
    pd.concat([pd.read_csv(review.boxes.path), more]).to_csv(scratch / "boxes.csv", index=False)


def show_waits(session):
    """Each kind of change, and then the list of clips, as the page does before it says "Saved"."""
    page, clip = make_app(session).test_client(), next(iter(session.review.shots))
    address = f"/clips/{clip.name}"

    def seconds(path, **change):
        revision = state(session.review, clip)["revision"]
        body = change | {"version": clip.version, "revision": revision}

        def send():
            reply = page.post(path, json=body, headers={"Origin": "http://localhost"})
            assert reply.status_code == 200, reply.json
            page.get("/clips")

        return timed(send).cpu_s

    waits = pd.DataFrame(
        {
            "open a clip": timed(lambda: page.get(address)).cpu_s,
            "save boxes": seconds(
                address, marks=dict.fromkeys(range(len(clip.times_s)), (x, 1, 50, 90))
            ),
            "name the player": seconds(address, player=f"Player {x}"),
            "move a release": seconds(address, release_s=clip.event_s + 0.2),
            "undo": seconds("/undo"),
        }
        for x in range(9)
    )
    print(f"CPU seconds with {MANY_ROWS} more rows in boxes.csv")
    print(waits.agg(["median", "max"]).T.round(3).to_string())


def main(data, results, split=None):
    review = open_session(data, results).review
    show_clicks(review, split)
    with tempfile.TemporaryDirectory() as scratch:
        crowd(review, next(iter(review.shots)).video, Path(scratch).resolve())
        show_waits(open_session(scratch, results))


if __name__ == "__main__":
    if sys.argv[1:]:
        main(*sys.argv[1:])
    elif not PLAYS.is_dir():
        print("annotate: skipped, as the real plays are not beside the checkout")
    else:
        with tempfile.TemporaryDirectory() as folder:
            prepare(Path(folder), Path(folder, "results"))
            main(folder, Path(folder, "results"))
