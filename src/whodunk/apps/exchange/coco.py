"""COCO's JSON for object detection, with a picture for each boxed frame."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from whodunk.apps.exchange.boxes import ImportedBox, by_frame, without_copies
from whodunk.apps.exchange.library import Library
from whodunk.apps.exchange.pictures import Picture, parse_picture_name, picture_name
from whodunk.apps.exchange.play import details_of
from whodunk.core.actions import in_order
from whodunk.io.files import atomic, write_text
from whodunk.io.images import encode
from whodunk.io.video.read import Video
from whodunk.project.sports import BUILT_IN_ACTIONS


def write_coco(path: Path, boxes: pd.DataFrame, library: Library, pictures: Path | None) -> None:
    """COCO has no hidden objects, so a picture lists those actors under `hidden`."""
    categories = {
        name: number for number, name in enumerate(in_order(boxes.action, BUILT_IN_ACTIONS), 1)
    }
    images: dict[str, dict[str, Any]] = {}
    annotations: list[dict[str, Any]] = []
    for video, rows in boxes.groupby("video"):
        footage = library[str(video)]
        rows = by_frame(rows, footage)
        for row in rows.to_dict("records"):
            name = picture_name(footage, row["frame"])
            new = {"id": len(images) + 1, "file_name": name, "video": video, "frame": row["frame"]}
            image = images.setdefault(
                name, new | dict(zip(("width", "height"), footage.size, strict=True))
            )
            about = {"actor": row["actor"], "time_s": row["time_s"]}
            if not row["visible"]:
                image.setdefault("hidden", []).append(about | {"label": row["action"]})
                continue
            width, height = round(row["x2"] - row["x1"], 6), round(row["y2"] - row["y1"], 6)
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": image["id"],
                    "category_id": categories[row["action"]],
                    "bbox": [row["x1"], row["y1"], width, height],
                    "area": round(width * height, 2),
                    "iscrowd": 0,
                    "attributes": about | details_of(row),
                    **({"score": row["score"]} if "score" in row else {}),
                }
            )
        if pictures:
            with Video(footage.path) as opened:
                for frame in rows.frame.unique():
                    with atomic(pictures / picture_name(footage, frame)) as draft:
                        encode(opened.at(footage.frame_times[frame]).rgb()).tofile(draft)
    document = {
        "info": {"description": "Actors, exported by whodunk"},
        "licenses": [],
        "categories": [{"id": number, "name": name} for name, number in categories.items()],
        "images": list(images.values()),
        "annotations": annotations,
    }
    write_text(path, json.dumps(document, allow_nan=False))


def picture_names(boxes: pd.DataFrame, library: Library) -> Iterator[str]:
    """The pictures that `write_coco` saves."""
    for video, rows in boxes.groupby("video"):
        footage = library[str(video)]
        for frame in footage.nearest_frames(rows.time_s.to_numpy()):
            yield picture_name(footage, frame)


def read_coco(data: bytes) -> list[ImportedBox]:
    document = json.loads(data)
    labels = {category["id"]: str(category["name"]) for category in document["categories"]}
    images = {image["id"]: image for image in document["images"]}
    found = [
        _found(image, None, about["label"], about)
        for image in images.values()
        for about in image.get("hidden", [])
    ]
    tracks = defaultdict(list)
    for box in document["annotations"]:
        x, y, width, height = map(float, box["bbox"])
        corners, about = (x, y, x + width, y + height), box | box.get("attributes", {})
        one = _found(images[box["image_id"]], corners, labels[box["category_id"]], about)
        if {"track_id", "keyframe"} <= about.keys():  # as CVAT exports a track
            tracks[one.video, one.series, one.label, about["track_id"]].append(one)
        else:
            found.append(one)
    pictures = [_picture(image) for image in images.values()] if tracks else []
    for track in map(without_copies, tracks.values()):
        found += track + _hidden(track, pictures)
    return found


def _hidden(track: list[ImportedBox], pictures: list[Picture]) -> list[ImportedBox]:
    """CVAT gives a track a box in each picture from its first to its last, unless it is outside."""
    first, boxed = track[0], {box.frame for box in track}
    return [
        first.hidden_in(frame)
        for video, frame, series in pictures
        if (video, series) == (first.video, first.series)
        if first.frame < frame < track[-1].frame and frame not in boxed
    ]


def _picture(image: dict[str, Any]) -> Picture:
    if "frame" in image:
        folder = str(PurePosixPath(image.get("file_name", "")).parent)
        picture = Picture(str(image.get("video", "")), int(image["frame"]), folder)
    else:
        picture = parse_picture_name(image["file_name"])
    if "video_id" in image:
        return picture._replace(series=f"{picture.series} of video {image['video_id']}")
    return picture


def _found(
    image: dict[str, Any], corners: tuple[float, ...] | None, label: str, about: dict[str, Any]
) -> ImportedBox:
    video, frame, series = _picture(image)
    return ImportedBox(
        video,
        frame,
        corners,
        (float(image.get("width", 0)), float(image.get("height", 0))),
        label,
        actor=str(about.get("actor", about.get("track_id", 0))),
        time_s=float(about.get("time_s") or "nan"),
        series=series,
        keyframe=bool(about.get("keyframe", True)),
        rotation=float(about.get("rotation") or about.get("angle") or 0),
    )
