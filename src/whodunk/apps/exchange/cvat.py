"""CVAT's XML 1.1. We write its form for video, and read that and the form for images."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import pandas as pd

from whodunk.apps.exchange.boxes import ImportedBox, by_frame, without_copies
from whodunk.apps.exchange.library import ListedVideo
from whodunk.apps.exchange.pictures import parse_picture_name
from whodunk.apps.exchange.play import details_of
from whodunk.apps.exchange.xmlfile import add, write_xml
from whodunk.core.actions import in_order
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.io.sheets.box_tracks import NEARBY_S
from whodunk.io.sheets.columns import DETAILS
from whodunk.project.sports import BUILT_IN_ACTIONS

MAX_HIDDEN_FRAMES = 100_000  # each becomes a row
SIDES = ("xtl", "ytl", "xbr", "ybr")
ATTRIBUTES = {  # name: mutable, input type, default
    "actor": (False, "text", ""),
    "time_s": (True, "text", ""),
    "hidden": (True, "checkbox", "false"),
    **dict.fromkeys(DETAILS, (True, "text", "")),
}


def write_cvat(path: Path, boxes: pd.DataFrame, footage: ListedVideo) -> None:
    """One video, as one task. CVAT would carry a box to the video's end, so each track is ended."""
    rows, count = by_frame(boxes, footage), len(footage.frame_times)
    root = Element("annotations")
    SubElement(root, "version").text = "1.1"
    task = add(add(root, "meta"), "task", name=footage.name, size=count, mode="interpolation")
    labels = add(task, "labels")
    for label in in_order(rows.action, BUILT_IN_ACTIONS):
        attributes = add(add(labels, "label", name=label, type="rectangle"), "attributes")
        for name, (mutable, kind, default) in ATTRIBUTES.items():
            about = {"mutable": mutable, "input_type": kind, "default_value": default}
            add(attributes, "attribute", name=name, **about, values=default)
    add(task, "original_size", width=footage.size[0], height=footage.size[1])
    SubElement(task, "source").text = footage.video

    stretch = rows.groupby("actor").time_s.diff().gt(NEARBY_S + 1e-3).groupby(rows.actor).cumsum()
    for number, (_, track) in enumerate(rows.groupby([rows.actor, stretch], sort=False)):
        label = track.action.iloc[len(track) // 2]
        element = SubElement(root, "track", id=str(number), label=label, source="manual")
        track.loc[~track.visible, CORNERS] = float("nan")
        track[CORNERS] = track[CORNERS].ffill().bfill().fillna(0)
        for row in track.to_dict("records"):
            _add_box(element, row, outside=not row["visible"], hidden=not row["visible"])
        if row["visible"] and row["frame"] + 1 < count:
            _add_box(element, row | {"frame": row["frame"] + 1}, outside=True, hidden=False)
    write_xml(path, root)


def _add_box(track: Element, row: Mapping[Any, Any], outside: bool, hidden: bool) -> None:
    box = SubElement(track, "box", frame=str(row["frame"]), outside=str(int(outside)))
    box.attrib |= {"occluded": "0", "keyframe": "1", "z_order": "0"}
    box.attrib |= {side: str(row[corner]) for side, corner in zip(SIDES, CORNERS, strict=True)}
    values = {"actor": row["actor"], "time_s": row["time_s"], "hidden": str(hidden).lower()}
    for name, value in (values | details_of(row)).items():
        SubElement(box, "attribute", name=name).text = str(value)


def read_cvat(data: bytes) -> list[ImportedBox]:
    root = ElementTree.fromstring(data)
    if root.tag != "annotations":
        raise ValueError(f"it holds <{root.tag}>, not <annotations>")
    if len(root.findall("meta//task")) > 1:
        raise ValueError("it holds a project of several tasks, and each must be exported alone")
    return list(_read_boxes(root))


def _read_boxes(root: Element) -> Iterator[ImportedBox]:
    source = (root.findtext("meta//source") or "").strip()
    size = [
        float(root.findtext(f"meta//original_size/{side}") or 0) for side in ("width", "height")
    ]
    for track in root.findall("track"):
        yield from _read_track(track, source, size)
    for image in root.findall("image"):
        for box in image.findall("box"):
            video, frame, series = parse_picture_name(image.attrib["name"])
            size = [float(image.get(side, 0)) for side in ("width", "height")]
            found = _found(box, source or video, frame, size, box.attrib["label"])
            yield replace(found, series=series)


def _read_track(track: Element, video: str, size: list[float]) -> list[ImportedBox]:
    label = track.attrib["label"]
    listed = [(int(box.attrib["frame"]), box) for box in track.findall("box")]
    marked = {frame for frame, box in listed if _attributes(box).get("hidden") == "true"}
    boxes = without_copies([_found(box, video, frame, size, label) for frame, box in listed])
    filled: list[ImportedBox] = []
    for box, following in itertools.pairwise(boxes):
        # CVAT writes only the first frame of a hidden stretch. Our own export means one moment.
        if box.corners or (box.frame in marked and not math.isnan(box.time_s)):
            continue
        if following.frame - box.frame > MAX_HIDDEN_FRAMES:
            raise UserError(
                f"a track of {label} is outside from frame {box.frame} to {following.frame}. "
                "Split it there."
            )
        filled += map(box.hidden_in, range(box.frame + 1, following.frame))
    # `outside` on a track's last box only ends it, unless that box is marked hidden.
    if boxes and not boxes[-1].corners and boxes[-1].frame not in marked:
        boxes.pop()
    # CVAT exports a lone shape as a track of one frame. Together they show one actor.
    actor = track.attrib["id"] if len(boxes) > 1 else "0"
    boxes = sorted(boxes + filled, key=lambda box: box.frame)
    return [replace(box, actor=box.actor or actor) for box in boxes]


def _attributes(box: Element) -> dict[str, str]:
    return {each.attrib["name"]: each.text or "" for each in box.findall("attribute")}


def _found(box: Element, video: str, frame: int, size: list[float], label: str) -> ImportedBox:
    about = _attributes(box)
    corners = None if box.get("outside") == "1" else [float(box.attrib[side]) for side in SIDES]
    return ImportedBox(
        video,
        frame,
        corners,
        size,
        label,
        actor=about.get("actor", ""),
        time_s=float(about.get("time_s") or "nan"),
        keyframe=box.get("keyframe") != "0",
        rotation=float(box.get("rotation", 0)),
    )
