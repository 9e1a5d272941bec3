"""How well `whodunk shots` does on a split's clips, trimmed at random and joined into one video.

Usage: python benchmarks/shots.py FOLDER [SPLIT [VIDEO]]
FOLDER holds no-shots.csv, and sheets whose events have `made`, `number` and `kit`, and whose videos
have `complete`. VIDEO keeps the joined file, which is 720p at 30 fps.
"""

import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from timing import WHODUNK, show_share, timed

from whodunk.core.boxes import CORNERS, iou
from whodunk.io.csvfile import read_csv
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video

MATCH_S = 0.5
BEFORE_S, AFTER_S = 1.0, 2.5  # that the trimming leaves round the shots
WIDTH, HEIGHT, FPS = 1280, 720, 30


def plan_cuts(folder: Path, split: str, events: pd.DataFrame) -> pd.DataFrame:
    videos = pd.concat(read_csv(folder / name) for name in ("videos.csv", "no-shots.csv"))
    random, cuts = np.random.default_rng(0), []
    for row in videos[videos.split == split].sample(frac=1, random_state=0).itertuples():
        with Video(folder / row.video) as video:
            length_s, scale = video.duration_s, min(WIDTH / video.width, HEIGHT / video.height)
        times_s = events.time_s[events.video == row.video]
        start_s = random.uniform(0, max(times_s.min() - BEFORE_S, 0)) if len(times_s) else 0
        end_s = random.uniform(np.fmin(times_s.max() + AFTER_S, length_s), length_s)
        cuts.append([row.video, start_s, int((end_s - start_s) * FPS), scale, row.complete != 0])
    table = pd.DataFrame(cuts, columns=["video", "start_s", "frames", "scale", "complete"])
    return table.assign(joined_s=(table.frames.cumsum() - table.frames) / FPS)


def joined_frames(folder: Path, cuts: pd.DataFrame) -> Iterator[np.ndarray]:
    for cut in cuts.itertuples():
        with Video(folder / cut.video) as video:
            for number in range(cut.frames):
                image = video.at(cut.start_s + number / FPS).rgb(int(video.height * cut.scale), 2)
                spare = HEIGHT - len(image), max(WIDTH - image.shape[1], 0), 0
                yield np.pad(image[:, :WIDTH], [(0, pixels) for pixels in spare])


def score(
    found: pd.DataFrame, cuts: pd.DataFrame, events: pd.DataFrame, boxes: pd.DataFrame
) -> None:
    found = pd.merge_asof(found.drop(columns="video"), cuts, left_on="time_s", right_on="joined_s")
    found["time_s"] += found.start_s - found.joined_s
    found[CORNERS] = found[CORNERS].div(found.scale, axis=0)

    def match(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
        rows, others = rows.sort_values("time_s"), others.sort_values("time_s").assign(hit=1)
        options = {"direction": "nearest", "tolerance": MATCH_S, "suffixes": ("", "_other")}
        return pd.merge_asof(rows, others, on="time_s", by="video", **options)

    claimed = match(found[found.complete], events)
    true = match(events[events.video.isin(cuts.video)], found.rename(columns={"team": "kit"}))
    show_share("precision", claimed.hit.notna(), claimed.video)
    show_share("recall", true.hit.notna(), true.video)
    print(f"F1: {2 / (1 / claimed.hit.notna().mean() + 1 / true.hit.notna().mean()):.2f}")
    true = true.dropna(subset="hit").drop(columns="hit").replace("", np.nan)
    for name in ("action", "made", "kit", "number"):
        known = true.dropna(subset=name)
        given = known.dropna(subset=f"{name}_other")
        show_share(f"{name} given", known[f"{name}_other"].notna(), known.video)
        show_share(f"{name} right where given", given[name] == given[f"{name}_other"], given.video)
        print(f"the commonest: {known[name].value_counts(normalize=True).max():.2f}")
    boxed = match(true, boxes).dropna(subset="hit")
    overlaps = iou(boxed[CORNERS].to_numpy(), boxed[[f"{c}_other" for c in CORNERS]].to_numpy())
    show_share("box at the release", overlaps > 0.5, boxed.video)


def main(name: str, split: str = "test", kept: str = "") -> None:
    folder = Path(name)
    events, boxes = read_csv(folder / "events.csv"), read_csv(folder / "boxes.csv")
    cuts = plan_cuts(folder, split, events)
    with tempfile.TemporaryDirectory() as scratch:
        if not (path := Path(kept or f"{scratch}/joined.mp4")).exists():
            write_video(path, joined_frames(folder, cuts), FPS, "veryfast")
        run = timed(lambda: subprocess.check_output([WHODUNK, "shots", path], text=True))
    print(
        f"{cuts.frames.sum() / FPS:.0f} s of video in {run.wall_s:.0f} s ({run.cpu_s:.0f} s of CPU)"
    )
    score(read_csv(io.StringIO(run.result)), cuts, events, boxes[boxes.visible == 1])


if __name__ == "__main__":
    main(*sys.argv[1:])
