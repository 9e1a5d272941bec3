"""Write a project that runs the grounding study on UCF-Sports, with an event amid each video.

Usage: python benchmarks/any_sport.py FOLDER, then `whodunk run` in that folder.
"""

import sys
from pathlib import Path

from timing import REAL_DATA

from whodunk.io.csvfile import write_csv
from whodunk.io.files import write_text
from whodunk.io.sheets import read_sheets
from whodunk.io.video.read import Video

CONFIG = "data: .\nname: UCF-Sports subset\nclips: {frames: 3}\ndetect: {height: 240}\n"


def middle_s(path: str) -> float:
    with Video(path) as video:
        return round(video.duration_s / 2, 1)


def main(folder: Path) -> None:
    sheets = read_sheets(REAL_DATA / "ucf-sports")
    paths = sheets.paths
    videos = sheets.videos.assign(video=sheets.videos.path, game=sheets.videos.split)
    events = videos.assign(time_s=videos.path.map(middle_s))
    boxes = sheets.boxes.assign(video=sheets.boxes.video.map(paths))
    write_csv(videos[["video", "split", "game"]], folder / "videos.csv")
    write_csv(events[["video", "time_s", "action"]], folder / "events.csv")
    write_csv(boxes.drop(columns=["row", "game"]), folder / "boxes.csv")
    write_text(folder / "config.yaml", CONFIG)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
