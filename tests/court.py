"""A tiny project of two videos in which three blocks slide, with results made without a network."""

from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sightings import observed
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.core.boxes import CORNERS, iou
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_clips
from whodunk.grounding.events import list_events
from whodunk.grounding.labels import label_frames
from whodunk.io import store
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.io.sheets import read_sheets
from whodunk.io.video.write import write_video

WIDTH, HEIGHT, FPS = 320, 180, 20
PLAYER, ACTION = "<b>O'Neal & Co</b>", "</script><i>lob</i>"
SHOTS = pd.DataFrame(
    {
        "play_id": ["007", "008", "009"],
        "action": ["three-point", "dunk", "dunk"],
        "player": [PLAYER, "Luka Dončić", "Luka Dončić"],
        "team": "LAL",
        "period": 1,
        "clock_s": [600.0, 590.0, 45.3],
        "made": [True, False, True],
        "regulation_periods": 4,
        "wanted": True,
        "uncertain": False,
    }
)
ALIGNED = pd.DataFrame({"play_id": ["007", "008"], "video": "a.mp4", "time_s": [1.0, 3.0]})


def person(number, time_s):
    left = 20 + 100 * number + 8 * np.asarray(time_s, float)
    return np.stack([left, 0 * left + 60, left + 30, 0 * left + 140], -1)


def picture(time_s):
    image = np.full((HEIGHT, WIDTH, 3), 40, np.uint8)
    image[::20], image[:, ::23] = 200, 200  # lines, which show that the camera stands still
    for number in range(3):
        x1, y1, x2, y2 = person(number, time_s).astype(int)
        image[y1:y2, x1:x2, number] = 120
    return image


@dataclass
class Court:
    """Game `a` trains and has a play-by-play. Game `b` tests, and has two overlapping events."""

    folder: Path

    @property
    def results(self):
        return self.folder / "results"

    def create(self):
        for name in "ab":
            write_video(self.folder / f"{name}.mp4", map(picture, np.arange(80) / FPS), FPS)
        (self.folder / "config.yaml").write_text("data: .\n")
        (self.folder / "videos.csv").write_text(
            "video,split,game,plays\na.mp4,train,a,a.json\nb.mp4,test,b,\n"
        )
        (self.folder / "events.csv").write_text(
            f"video,time_s,action,note\nb.mp4,1,{ACTION},mine\nb.mp4,1.3,dunk,\n"
        )
        self.cut()
        return self

    def cut(self):
        """What the workflow does up to detection."""
        sheets, listed = read_sheets(self.folder), []
        for game, logged in {"a": (SHOTS, ALIGNED), "b": (None, None)}.items():
            listed.append(list_events(sheets, game, *logged))
            frames, clips = self.results / f"frames/{game}.h5", self.results / "clips" / game
            for file in clips.glob("*"):
                file.unlink()
            paths = sheets.paths
            cut_clips(listed[-1], paths, ClipSettings(), clips, frames)
            self.detect(game)
        write_csv(pd.concat(listed), self.results / "events.csv")
        write_csv(SHOTS, self.results / "plays/a.csv")
        write_csv(ALIGNED, self.results / "align/a.csv")

    def detect(self, game):
        path = self.results / f"detections/{game}.h5"
        with store.create(path, "detections", {"detect": {"candidates": 4}}) as file:
            for row, sampled_s in enumerate(self.times(game)):
                times_s = np.arange(sampled_s[0] - 0.3, sampled_s[-1] + 0.35, 1 / FPS)
                seen = observed(
                    times_s, person(np.arange(3), times_s[:, None]), size=(WIDTH, HEIGHT)
                )
                store.write_record(file.create_group(str(row)), seen)

    def times(self, game):
        with store.read(self.results / f"frames/{game}.h5", "frames") as file:
            return file["times_s"][()]

    def truth(self, game):
        """The boxes that the next run would use, and which frames are annotated."""
        path = self.results / f"truth/{game}.h5"
        events = read_csv(self.results / "events.csv")
        label_frames(read_sheets(self.folder), self.results / f"frames/{game}.h5", events, path)
        with store.read(path, "truth") as file:
            return file["boxes"][()], file["annotated"][()]

    def predict(self):
        """The model always takes person 1, and is less sure of each later clip."""
        parts = []
        for game in "ab":
            with store.read(self.results / f"frames/{game}.h5", "frames") as file:
                clips = store.read_table(file, "clips").rename(columns={"time_s": "event_s"})
            times_s, truth = self.times(game).ravel(), self.truth(game)[0].reshape(-1, 4)
            rows = clips.loc[clips.index.repeat(9)].assign(time_s=times_s.round(4))
            rows[CORNERS] = person(1, times_s).round(1)
            overlap = np.where(np.isnan(truth[:, 0]), np.nan, iou(person(1, times_s), truth))
            parts.append(rows.assign(score=0.9 - rows.index / 4, attention=0.111, iou=overlap))
        write_csv(pd.concat(parts), self.results / "predictions.csv")

    def box(self, *clips):
        """Write boxes.csv from (game, row of the clip, person)."""
        lines = ["video,time_s,x1,y1,x2,y2,actor"]
        for game, row, number in clips:
            for time_s in self.times(game)[row]:
                corners = ",".join(f"{x:.1f}" for x in person(number, time_s))
                lines.append(f"{game}.mp4,{time_s:.2f},{corners},{row}")
        (self.folder / "boxes.csv").write_text("\n".join(lines) + "\n")

    def whodunk(self, *arguments):
        """Run a command in the project's folder. Its errors are raised."""
        with chdir(self.folder):
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result
