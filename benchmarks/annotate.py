"""How much of a real clip one click settles, beside a plain tracker, and how long the page waits.

With an argument, the clips and candidates are kept in that folder for the next time.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import REAL_DATA, timed

from whodunk.apps.annotate.server import make_app
from whodunk.apps.annotate.session import Session
from whodunk.core.boxes import CORNERS, iou
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_clips
from whodunk.grounding.detect import detect_clips
from whodunk.grounding.events import list_events
from whodunk.grounding.targets import HIT_IOU
from whodunk.io.sheets import read_sheets
from whodunk.vision.detection.settings import DetectSettings

PLAYS = REAL_DATA / "plays/timed"
MANY_ROWS = 10_000


def prepare(folder):
    for name in ("videos.csv", "events.csv", "boxes.csv"):
        rows = pd.read_csv(PLAYS / name, dtype=str).drop(columns="plays", errors="ignore")
        rows.assign(video=f"{PLAYS}/" + rows.video).to_csv(folder / name, index=False)
    sheets = read_sheets(folder)
    paths = dict(zip(sheets.videos.video, sheets.videos.path, strict=True))
    for game in set(sheets.videos.game):
        frames, found = (folder / f"{stage}/{game}.h5" for stage in ("frames", "detections"))
        if not found.exists():
            events = list_events(sheets, game, None, None)
            cut_clips(events, paths, ClipSettings(), folder / "clips" / game, frames)
            detect_clips(frames, paths, DetectSettings(), found)


def by_overlap(boxes, frame, candidate):
    """The baseline: the candidate that most overlaps the last one, in both directions."""
    path = np.full(len(boxes), candidate)
    for t in [*range(frame + 1, len(boxes)), *reversed(range(frame))]:
        last = t - np.sign(t - frame)
        path[t] = iou(boxes[t], boxes[last, path[last]]).argmax()
    return path


def corrections(hits, frame, candidate):
    """Going outwards, a wrong frame takes one: the key O and a click, a drawn box, or H."""
    count = int(not hits[frame, candidate])
    for side in (range(frame + 1, len(hits)), reversed(range(frame))):
        followed = candidate
        for t in side:
            if not hits[t, followed]:
                count += 1
                followed = hits[t].argmax() if hits[t].any() else followed
    return count


def one_click(session, clip):
    """The click is on the true candidate, as near to the release as there is one."""
    opening = timed(lambda: session.describe(clip))
    boxes = clip.candidates()
    marks = session.state(clip)["marks"]
    truth = np.array([mark if isinstance(mark, tuple) else [np.nan] * 4 for mark in marks])
    hits = iou(boxes, truth[:, None]) > HIT_IOU
    frame = np.argmin(np.abs(clip.times_s - clip.event_s) + 100 * ~hits.any(1))
    candidate = iou(boxes[frame], truth[frame]).argmax()
    frames, right = np.arange(len(boxes)), hits[:, candidate].sum()
    saving = timed(lambda: session.mark(clip, dict.fromkeys(frames.tolist(), (1, 1, 50, 90))))
    session.undo()
    return {
        "frames with a visible shooter": (~np.isnan(truth[:, 0])).sum(),
        "in which he is a candidate": hits.any(1).sum(),
        "right after one click": right,
        "right with the overlap tracker": hits[frames, by_overlap(boxes, frame, candidate)].sum(),
        "corrections": corrections(hits, frame, candidate),
        "CPU seconds to open": opening.cpu_s,
        "CPU seconds to save": saving.cpu_s,
    }


def with_many_rows(folder, scratch):
    """Seconds for each kind of change, once other moments of one video fill boxes.csv."""
    for name in ("videos.csv", "events.csv"):
        shutil.copy(folder / name, scratch)
    rows, at = pd.read_csv(folder / "boxes.csv"), np.arange(MANY_ROWS)
    corners = np.random.default_rng(0).uniform(0, 500, (MANY_ROWS, 1)) + np.array([0, 0, 50, 120])
    more = pd.DataFrame(corners.round(1), columns=CORNERS).assign(
        video=rows.video[0], time_s=100 + at // 9 * 5 + at % 9 / 8, actor=at // 9 + 1, visible=1
    )
    pd.concat([rows, more]).to_csv(scratch / "boxes.csv", index=False)
    session = Session(scratch, folder, wanted=5)
    clip = session.labels[rows.video[0]].clips[0]
    page, address = make_app(session).test_client(), f"/clips/{clip.name}"

    def seconds(path, **change):
        def send():
            body = change | {"version": clip.version}
            reply = page.post(path, json=body, headers={"Origin": "http://localhost"})
            assert reply.status_code == 200, reply.json
            page.get("/clips")  # as the page does, before it says "Saved"

        return timed(send).cpu_s

    return pd.DataFrame(
        {
            "save boxes": seconds(
                address,
                marks=dict.fromkeys(range(len(clip.times_s)), (x, 1, 50, 90)),
                revision=session.state(clip)["revision"],
            ),
            "move a release": seconds(address, release_s=clip.event_s + 0.2),
            "undo": seconds("/undo"),
        }
        for x in range(9)
    )


def main(folder):
    prepare(folder)
    session = Session(folder, folder, wanted=5)
    clips = pd.DataFrame(one_click(session, clip) for clip in list(session.clips.values()))
    print(f"annotate: {len(clips)} clips, {(clips.corrections == 0).sum()} need only a click")
    print(clips.agg(["sum", "median", "max"]).T.round(2).to_string())
    with tempfile.TemporaryDirectory() as scratch:
        print(f"median CPU seconds with {MANY_ROWS} more rows")
        print(with_many_rows(folder, Path(scratch)).median().round(2).to_string())


if __name__ == "__main__":
    if not PLAYS.is_dir():
        print("annotate: skipped, as the real plays are not beside the checkout")
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
