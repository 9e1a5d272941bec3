"""Reading the clock beside whole-frame OCR, and how well releases are placed.

python benchmarks/clock.py                    # speed on 720p, then the real plays if present
python benchmarks/clock.py speed --keyframe-s 8
python benchmarks/clock.py game               # a whole rendered game: some ten minutes
"""

import argparse
import json
import tempfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from timing import REAL_DATA, compare, timed

from whodunk.basketball.alignment.place import align_videos
from whodunk.basketball.plays.load import load_shots
from whodunk.basketball.scoreboard.notation import parse_clock
from whodunk.basketball.scoreboard.scan import read_clock
from whodunk.basketball.scoreboard.timemap import fit_map
from whodunk.basketball.settings import AlignSettings
from whodunk.demo.graphics import paint_scoreboard
from whodunk.demo.render import render_frame, render_game
from whodunk.demo.script import script_game
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import true_releases
from whodunk.demo.summary import summary_of
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video

PLAYS = REAL_DATA / "plays"
SAMPLE = 20  # frames on which the baseline is timed


def plain_clocks(path, times_s):
    """rapidocr on each whole frame; the clock is the tallest text that reads as one."""
    from rapidocr import RapidOCR  # after whodunk, which turns its telemetry off

    engine = RapidOCR(params={"Global.use_cls": False, "Global.log_level": "critical"})
    clocks = []
    with Video(path) as video:
        for time_s in times_s:
            found = engine(video.at(time_s).rgb()[..., ::-1])
            lines = zip(found.txts, found.boxes, strict=True) if found.txts else ()
            read = [(np.ptp(box[:, 1]), c.seconds) for t, box in lines if (c := parse_clock(t))]
            clocks.append(max(read)[1] // 1 if read else np.nan)
    return np.array(clocks)


def our_clocks(path):
    return fit_map(read_clock(path, AlignSettings())).each_second().set_index("time_s")


def broadcast(game, length_s, fps):
    """The rendered game's graphics over real play, which is far harder to decode than drawings."""
    play = []
    if PLAYS.is_dir():
        with Video(PLAYS / "videos/sas-okc-1.mp4") as video:
            play = [cv2.resize(f.rgb()[:576, :1024], (1280, 720)) for f in video.frames(0, 2)]
        play += play[-2:0:-1]
    for number in range(length_s * fps):
        scene = game.scene_at(number / fps)
        if play:
            image = play[number % len(play)].copy()
            if shows_clock(scene):
                paint_scoreboard(image, game, scene, number / fps)
        yield image if play else render_frame(game, number / fps, 720)


def shows_clock(scene):
    return scene.scoreboard and scene.view != "advert"


def speed(folder, options):
    game, length_s = script_game(0, DemoSettings(full_length=True)), 60 * options.minutes
    path = folder / "game.mp4"
    write_video(path, broadcast(game, length_s, 30), 30, "veryfast", 23, options.keyframe_s)
    scenes = map(game.scene_at, range(length_s))
    truth = np.array([s.clock_at(t) // 1 if shows_clock(s) else -1 for t, s in enumerate(scenes)])
    sample = np.linspace(0, length_s - 1, SAMPLE).astype(int)
    ours = timed(lambda: our_clocks(path))
    plain = timed(lambda: plain_clocks(path, sample)).times(length_s / SAMPLE)
    right = (ours.result.clock_s.reindex(range(length_s)) // 1).fillna(-1).to_numpy() == truth
    plain_right = np.nan_to_num(plain.result, nan=-1) == truth[sample]
    megabits = path.stat().st_size * 8e-6
    agreement = (
        f"Right on the sample of {SAMPLE}: {plain_right.sum()} and {right[sample].sum()}; ours on "
        f"{right.sum()} of {length_s} seconds. {length_s / ours.wall_s:.0f}x real time "
        f"({length_s / ours.cpu_s:.0f}x in CPU time) at {megabits / length_s:.1f} Mb/s."
    )
    compare("clock, 720p", plain, ours, agreement)


def real(_folder, _options):
    clocks = pd.read_csv(PLAYS / "answers/clocks.csv")
    truth = np.array([parse_clock(text).seconds for text in clocks.clock])
    paths = [PLAYS / name for name in clocks.video]
    lengths_s = 0.0
    for path in paths:
        with Video(path) as video:
            lengths_s += video.duration_s
    ours = timed(lambda: pd.DataFrame([our_clocks(path).loc[1] for path in paths]))
    plain = timed(lambda: np.concatenate([plain_clocks(path, [1]) for path in paths]))
    right = (ours.result.clock_s == truth) & (ours.result.period == clocks.period.to_numpy())
    agreement = f"Right of {len(truth)}: {(plain.result == truth).sum()} and {right.sum()}."
    compare("clock, real clips", plain.times(lengths_s / len(paths)), ours, agreement)

    games = pd.read_csv(PLAYS / "videos.csv").groupby("plays").video
    table = pd.concat(
        align_videos(
            [PLAYS / name for name in names], load_shots(str(PLAYS / plays)), AlignSettings()
        )
        for plays, names in games
    )
    releases = pd.read_csv(PLAYS / "answers/releases.csv", dtype={"play_id": str})
    score("real plays", table, releases.dropna(subset="play_id").set_index("play_id").release_s)


def game(folder, options):
    settings = DemoSettings(full_length=True, fps=10, seed=options.seed)
    script = script_game(0, settings)
    render_game(folder / "game.mp4", 0, settings)
    (folder / "game.json").write_text(json.dumps(summary_of(script)))
    shots = load_shots(str(folder / "game.json"))
    ours = timed(lambda: align_videos([folder / "game.mp4"], shots, AlignSettings()))
    print(f"{script.duration_s / 3600:.1f} hours aligned in {ours.cpu_s:.0f} s of CPU time")
    score("rendered game", ours.result, true_releases(script).set_index("play_id").time_s)


def score(name, table, true_s):
    table = table.set_index("play_id")
    table = table.assign(error_s=table.time_s - true_s)
    known = table.loc[true_s.index]
    missed = known[~known.error_s.between(-0.4, 0.6)]
    others = table.drop(true_s.index).dropna(subset="time_s")
    print(
        f"releases, {name}: {len(known) - len(missed)} of {len(known)} in their clip, median error "
        f"{known.error_s.abs().median():.2f} s, {len(others)} other shots placed"
    )
    if len(listed := pd.concat([missed, others])):
        print(listed[["action", "status", "confidence", "error_s"]].round(2).to_string())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, real, game)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--minutes", type=int, default=4)
    parser.add_argument("--keyframe-s", type=float, default=2.0)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [options.part] if options.part else ["speed", "real"][: 1 + PLAYS.is_dir()]:
            parts[name](Path(folder), options)
