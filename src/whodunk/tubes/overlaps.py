"""True tubes from the boxes sheet, and their IoU with every proposal. Only scoring reads these."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.errors import raise_together
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.box_tracks import interpolate, timed_boxes, tracks
from whodunk.io.video.read import Video
from whodunk.tubes.arrayfile import Arrays, write_arrays
from whodunk.tubes.tube import Tubes
from whodunk.tubes.tubefile import read_tubes
from whodunk.tubes.whole_frame import whole_frame

KIND = "tube overlaps"


def true_tubes(boxes: pd.DataFrame, times_s: np.ndarray) -> tuple[Tubes, np.ndarray]:
    """A tube for each actor in one video's timed boxes, and which frames are annotated."""
    tubes, annotated = [], np.zeros(len(times_s), dtype=bool)
    for _, rows in boxes.groupby("actor"):
        tube = np.full((len(times_s), 4), np.nan)
        for track in tracks(rows):
            found, known = interpolate(track, times_s)
            tube[known] = found[known]
            annotated |= known
        if np.isfinite(tube).any():
            tubes.append(tube)
    return Tubes(np.reshape(tubes, (-1, len(times_s), 4))), annotated


def measure_video(path: str, boxes: pd.DataFrame, proposals: Mapping[str, Tubes]) -> Arrays:
    """The `truth`, and IoU [tubes, actors] for each method and for the whole `frame`."""
    with Video(path) as video:
        truth, annotated = true_tubes(boxes, video.frame_times())
        frame = whole_frame(truth.frame_count, video.width, video.height)
    candidates = {**proposals, "frame": frame}
    known = Tubes(truth.boxes[:, annotated])
    overlaps = {name: Tubes(t.boxes[:, annotated]).iou(known) for name, t in candidates.items()}
    return {"truth": truth.boxes, **overlaps}


def measure_tubes(
    sheets: Sheets, tube_files: Mapping[str, Sequence[str | Path]], output: str | Path
) -> None:
    """`tube_files` lists each method's shards, in the same order."""
    videos, problems = sheets.videos.set_index("video").query("action != ''"), list[str]()
    boxes = dict(
        pair for game in videos.game.unique() for pair in timed_boxes(sheets, game, problems)
    )
    raise_together(problems)

    def measured() -> Iterator[tuple[str, Arrays]]:
        for shards in zip(*tube_files.values(), strict=True):
            methods = dict(zip(tube_files, map(read_tubes, shards), strict=True))
            for name in next(iter(methods.values())):
                proposals = {method: tubes[name] for method, tubes in methods.items()}
                own = boxes.get(name, sheets.boxes[:0])
                yield name, measure_video(videos.path[name], own, proposals)

    write_arrays(output, KIND, {"methods": list(tube_files)}, measured())
