"""From a CVAT or COCO file to rows of boxes.csv."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd

from whodunk.apps.exchange.boxes import UNNAMED, ImportedBox
from whodunk.apps.exchange.coco import read_coco
from whodunk.apps.exchange.cvat import read_cvat
from whodunk.apps.exchange.library import Library, ListedVideo
from whodunk.apps.exchange.pictures import REMEDY
from whodunk.core.actions import action_key
from whodunk.core.boxes import CORNERS, area, clip_to, sizes
from whodunk.errors import UserError, raise_together
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.box_tracks import MIN_INSIDE
from whodunk.io.sheets.edit import Edit, Snapshot, replace_content
from whodunk.project.sports import BUILT_IN_ACTIONS

MAX_BYTES = 200_000_000
SAME_PX = 0.011  # CVAT keeps two decimals
READERS = {".xml": ("CVAT 1.1", read_cvat), ".json": ("COCO", read_coco)}


def read_boxes(
    path: Path, sheets: Sheets, video: str | None, labels: list[str]
) -> list[ImportedBox]:
    """`video` overrides the file's own word. With `labels`, only their boxes are kept."""
    found = _of_actors(_read_file(path), path, sheets, labels)
    _require_known_videos(found, path, video)
    return found if video is None else [dataclasses.replace(box, video=video) for box in found]


def _read_file(path: Path) -> list[ImportedBox]:
    if path.suffix.lower() not in READERS:
        raise UserError(f"{path} is neither CVAT's .xml nor COCO's .json. Unpack a zip file first.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Export it in parts.")
    kind, read = READERS[path.suffix.lower()]
    try:
        return read(path.read_bytes())
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    except (
        ParseError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UserError(f"{path} cannot be read as {kind}: {cause}. Export it again.") from None


def _of_actors(
    found: list[ImportedBox], path: Path, sheets: Sheets, labels: list[str]
) -> list[ImportedBox]:
    known = sorted({box.label for box in found})
    if not known:
        raise UserError(f"{path} has no boxes. Draw rectangles, and export it again.")
    if unknown := set(labels) - set(known):
        raise UserError(f"{path} has no label {min(unknown)!r}. It has: {', '.join(known)}.")
    if labels:
        return [box for box in found if box.label in labels]
    remedy = f"Name the actor's label with --label. It has: {', '.join(known)}."
    # An export labels each actor by the action. Any other label beside those may be the ball.
    actions = {*BUILT_IN_ACTIONS, UNNAMED, *sheets.events.action, *sheets.videos.action}
    if len(known) > 1 and set(map(action_key, known)) - set(map(action_key, actions)):
        raise UserError(f"{path} has several labels, and all would count as actors. {remedy}")
    # Boxes that were not exported from here may well show every player.
    moments = Counter(
        (box.video, box.series, box.frame) for box in found if box.corners and np.isnan(box.time_s)
    )
    if max(moments.values(), default=0) > 1:
        raise UserError(
            f"{path} has several boxes in one frame, and all would count as actors. {remedy}"
        )
    return found


def _require_known_videos(found: list[ImportedBox], path: Path, video: str | None) -> None:
    series = {box.video: box.series for box in found}
    if other := next((box for box in found if box.series != series[box.video]), None):
        raise UserError(
            f"{path} seems to mix the pictures of several videos: {other.series} and "
            f"{series[other.video]}. {REMEDY}"
        )
    if video is None and "" in series:
        raise UserError(f"{path} does not say which video it is of. Name it with --video.")
    if video is not None and len(series) > 1:
        raise UserError(f"{path} holds {len(series)} videos. Leave out --video.")


def import_boxes(
    found: Sequence[ImportedBox], sheets: Sheets, before: Snapshot, source: Path, replace: bool
) -> Edit:
    """Add to boxes.csv what it lacks. With `replace`, remove the other rows of the same videos.

    `before` is that sheet as it was before `sheets` were read.
    """
    library, edit = Library(sheets), Edit()
    problems: list[str] = []
    videos = {name: library.find(name).video for name in {box.video for box in found}}
    boxes: dict[str, list[ImportedBox]] = {}
    for box in found:
        boxes.setdefault(videos[box.video], []).append(box)
    for video, its_boxes in boxes.items():
        footage = library[video]
        new = _rows(its_boxes, footage, source)
        old = sheets.boxes[sheets.boxes.video == video]
        at = np.where(old.time_s.isna(), old.frame, footage.nearest_frames(old.time_s.to_numpy()))
        old = old.assign(frame=at.astype(int))
        pairs = new.reset_index().merge(
            old, on=["frame", "actor", "visible"], suffixes=("", "_old")
        )
        gaps = pairs[CORNERS].to_numpy() - pairs[[f"{name}_old" for name in CORNERS]].to_numpy()
        same = pairs[~pairs.visible | (np.abs(gaps) < SAME_PX).all(axis=1)]
        new = new.drop(same["index"])
        if replace:
            # A row is changed in place where it can be, to keep the user's own columns.
            outdated = old[~old.row.isin(same.row)].drop_duplicates(["frame", "actor"])
            moved = new.reset_index().merge(outdated[["frame", "actor", "row"]])
            edit.changed |= moved.set_index("row")[[*CORNERS, "visible"]].to_dict("index")
            edit.removed |= set(old.row) - set(same.row) - set(moved.row)
            new = new.drop(moved["index"])
        elif len(clashes := old[old.frame.isin(new.frame)]):
            problems.append(
                f"{source} differs from boxes.csv in {clashes.frame.nunique()} frames of {video}, "
                f"first at row {clashes.row.iloc[0]}. With --replace, its boxes "
                "take the place of all that the video has now."
            )
        edit.added += new.drop(columns="frame").to_dict("records")
    raise_together(problems)
    if edit != Edit():
        replace_content(before.path, before.content, before.edited(edit).content)
    return edit


def _rows(boxes: Sequence[ImportedBox], footage: ListedVideo, source: Path) -> pd.DataFrame:
    def refuse(wrong: np.ndarray, fault: str) -> None:
        if wrong.any():
            frame = boxes[int(wrong.argmax())].frame
            raise UserError(f"{source}, frame {frame} of {footage.video}: {fault}")

    count = len(footage.frame_times)
    outside = np.array([not 0 <= box.frame < count for box in boxes])
    refuse(outside, f"the video has only {count} frames. Check that it is the right one.")
    frames, visible = np.array([b.frame for b in boxes]), np.array([bool(b.corners) for b in boxes])
    rotated = np.array([box.rotation % 180 != 0 for box in boxes])
    refuse(visible & rotated, "the box is rotated. Redraw it upright.")
    drawn_on = np.array([box.size if min(box.size) > 0 else footage.size for box in boxes], float)
    corners = np.array([box.corners or [np.nan] * 4 for box in boxes], float)
    corners = (corners * np.tile(footage.size / drawn_on, 2)).round(6)
    sound = np.isfinite(corners).all(1) & (sizes(corners) > 0).all(1) & (corners > 1).any(1)
    sound &= area(clip_to(corners, *footage.size)) >= MIN_INSIDE * area(corners)
    refuse(visible & ~sound, "the box is empty, outside the picture or not in pixels. Redraw it.")

    given_s = np.array([box.time_s for box in boxes])
    agrees = (
        (footage.nearest_frames(given_s) == frames)
        & (given_s >= 0)
        & (given_s <= footage.duration_s)
    )
    rows = pd.DataFrame(corners, columns=CORNERS).assign(
        video=footage.video,
        frame=frames,
        time_s=np.where(agrees, given_s, footage.frame_times[frames].round(4)),
        visible=visible,
        actor=[" ".join(box.actor.split()) or "0" for box in boxes],
    )
    refuse(
        rows.duplicated(["frame", "actor"]).to_numpy(),
        "there are several boxes. Keep the actor's with --label, or give each a track of its own.",
    )
    return rows
