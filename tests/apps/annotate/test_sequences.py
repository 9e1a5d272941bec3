"""Any sequence of edits and undos leaves the sheets equal to a simple model of them."""

import copy
import csv
import random
import shutil

import pytest
from annotating import open_session

from whodunk.apps.annotate.views import state
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError

HEADERS = {
    "boxes.csv": ["video", "time_s", *CORNERS, "visible", "actor", "note"],
    "events.csv": ["video", "time_s", "action", "play_id", "note"],
}
OVERLAPPING = ("b-001", "b-002")  # only a change to these may be refused


class Sitting:
    """A session beside its model: for each sheet, a list of (what a row belongs to, its cells)."""

    def __init__(self, court, seed):
        self.court, self.random, self.history = court, random.Random(seed), []
        events = [("b-001", "b.mp4", 1.0), ("b-002", "b.mp4", 1.3), ("b-003", "c.mp4", 2.0)]
        self.model = {
            "boxes.csv": [],
            "events.csv": [
                (name, {"video": video, "time_s": time_s, "action": "dunk", "note": name})
                for name, video, time_s in events
            ],
        }
        shutil.copy(court.folder / "b.mp4", court.folder / "c.mp4")
        with (court.folder / "videos.csv").open("a") as sheet:
            sheet.write("c.mp4,test,b,\n")
        self.write("boxes.csv", [])
        self.write("events.csv", [cells for _, cells in self.model["events.csv"]])
        court.cut()
        self.session = self.new_session()

    def new_session(self):
        return open_session(self.court)

    def read(self, name):
        with (self.court.folder / name).open(newline="") as sheet:
            return list(csv.DictReader(sheet))

    def write(self, name, rows):
        with (self.court.folder / name).open("w", newline="") as sheet:
            writer = csv.DictWriter(sheet, HEADERS[name])
            writer.writeheader()
            writer.writerows(rows)

    def change(self, clip, name, action, updates):
        """`updates` has a row's new cells by its key, or None to remove it."""
        try:
            action()
        except UserError:
            assert clip.name in OVERLAPPING
            return
        rows = dict(copy.deepcopy(self.model[name]))
        for key, cells in updates.items():
            rows[key] = cells and rows.get(key, {}) | cells
        rows = [(key, cells) for key, cells in rows.items() if cells]
        if rows != self.model[name]:
            self.history.append((name, self.model[name], clip.name))
            self.model[name] = rows

    def mark(self):
        clip = self.random.choice(list(self.session.review.shots))
        x = self.random.randrange(10, 200)
        mark, cells = self.random.choice(
            [
                *[((x, 20, x + 50, 90), {"x1": x, "y1": 20, "x2": x + 50, "y2": 90, "visible": 1})]
                * 2,
                ("hidden", dict.fromkeys(CORNERS, "") | {"visible": 0}),
                (None, None),
            ]
        )
        frames = self.random.sample(range(9), self.random.choice([1, 1, 3, 9]))
        if mark is None:  # from one end, since a gap between boxes is marked hidden
            frames = range(len(frames))
        updates = {
            (clip.name, at): cells and {"video": clip.video, "time_s": clip.times_s[at]} | cells
            for at in frames
        }
        self.change(
            clip, "boxes.csv", lambda: self.session.mark(clip, dict.fromkeys(frames, mark)), updates
        )

    def move_release(self):
        clip = self.random.choice(list(self.session.review.shots))
        time_s = round(clip.event_s + self.random.choice([-0.1, -0.05, 0.05, 0.1]), 2)
        updates = {clip.name: {"video": clip.video, "time_s": time_s}}
        if play_id := clip.event["play_id"]:
            updates[clip.name]["play_id"] = play_id
        self.change(clip, "events.csv", lambda: self.session.move_release(clip, time_s), updates)

    def undo(self):
        if self.history and self.history[-1]:
            name, self.model[name], clip = self.history.pop()
            assert self.session.undo().name == clip
        else:
            with pytest.raises(UserError, match=r"nothing to undo|edited elsewhere"):
                self.session.undo()

    def edit_elsewhere(self):
        """A spreadsheet sorts the rows anew, and adds a note."""
        name = self.random.choice(list(HEADERS))
        pairs = list(zip(copy.deepcopy(self.model[name]), self.read(name), strict=True))
        if not pairs:
            return
        self.random.shuffle(pairs)
        (_, modelled), saved = self.random.choice(pairs)
        modelled["note"] = saved["note"] = f"note {self.random.random()}"
        self.write(name, [row for _, row in pairs])
        self.model[name] = [row for row, _ in pairs]
        self.history = [None if not step or step[0] == name else step for step in self.history]
        self.session.refresh()

    def check(self):
        for name, header in HEADERS.items():
            columns = [column for column in header if column != "actor"]
            assert [comparable(row, columns) for row in self.read(name)] == [
                comparable(cells, columns) for _, cells in self.model[name]
            ]


def comparable(cells, columns):
    return {name: str(cells.get(name, "")) for name in columns} | {
        "time_s": round(float(cells["time_s"]), 3)
    }


def states(session):
    return {clip.name: state(session.review, clip) for clip in session.review.shots}


@pytest.mark.parametrize("seed", range(4))
def test_the_sheets_follow_their_model(court, seed):
    sitting = Sitting(court, seed)
    steps = [sitting.mark, sitting.undo, sitting.move_release, sitting.edit_elsewhere]
    for number, step in enumerate(sitting.random.choices(steps, [12, 4, 2, 1], k=60), 1):
        step()
        sitting.check()
        if number % 10 == 0:
            assert states(sitting.session) == states(sitting.new_session())
    assert len({row["video"] for row in sitting.read("boxes.csv")}) > 1
