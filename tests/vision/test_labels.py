import json

import numpy as np
import pytest
from PIL import Image

from whodunk.errors import UserError
from whodunk.vision.detection.kinds import BALL, PLAYER, kind_of
from whodunk.vision.detection.training.labels import read_labels

BOXES = {"Player": [20, 10, 60, 90], "ball": [100, 40, 110, 50], "advert": [0, 0, 10, 10]}


def put(path, text=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    if text is None:
        Image.new("RGB", (200, 100)).save(path)
    else:
        path.write_text(text, encoding="utf-8")


def yolo(folder, split, layout="{part}/{split}", player="0 0.2 0.5 0.2 0.8"):
    put(folder / "data.yaml", f"names: {list(BOXES)}")
    put(folder / layout.format(part="images", split=split) / "a.jpg")
    lines = f"\ufeff{player}\r\n\r\n1 0.525 0.45 0.05 0.1\n2 0.025 0.05 0.05 0.1\n"
    put(folder / layout.format(part="labels", split=split) / "a.txt", lines)


def yolo_outlines(folder, split):
    yolo(folder, split.replace("val", "valid"), "{split}/{part}", "0 0.1 0.1 0.3 0.5 0.2 0.9")


def coco(folder, split):
    put(folder / f"{split}2017" / "a.jpg")
    notes = [
        {"image_id": 7, "category_id": i, "bbox": [x1, y1, x2 - x1, y2 - y1]}
        for i, (x1, y1, x2, y2) in enumerate(BOXES.values())
    ]
    content = {
        "images": [{"id": 7, "file_name": "a.jpg"}],
        "categories": [{"id": i, "name": name} for i, name in enumerate(BOXES)],
        "annotations": [*notes, {**notes[0], "iscrowd": 1}],
    }
    put(folder / "annotations" / f"instances_{split}2017.json", json.dumps(content))
    put(folder / "annotations" / f"captions_{split}2017.json", "{}")


def voc(folder, split):
    put(folder / "JPEGImages" / f"{split} 1.png")
    put(folder / "ImageSets" / "Main" / f"{split}.txt", f"{split} 1\n")
    objects = "".join(
        f"<object><name>{name}</name><bndbox><xmin>{x1 + 1}</xmin><ymin>{y1 + 1}</ymin>"
        f"<xmax>{x2}</xmax><ymax>{y2}</ymax></bndbox></object>"
        for name, (x1, y1, x2, y2) in BOXES.items()
    )
    put(folder / "Annotations" / f"{split} 1.xml", f"<annotation>{objects}</annotation>")


@pytest.mark.parametrize("write", [yolo, yolo_outlines, coco, voc])
def test_every_layout_gives_the_same_boxes(tmp_path, write):
    for split in ("train", "val"):
        write(tmp_path, split)
    for (picture,) in read_labels(tmp_path).values():
        np.testing.assert_allclose(picture.boxes, list(BOXES.values())[:2], atol=1e-4)
        assert picture.kinds.tolist() == [PLAYER, BALL]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("0 0.2 0.5 0.2", r"a\.txt cannot be read"),
        ("9 0.2 0.5 0.2 0.8", r"a\.txt cannot be read"),
        ("0 40 50 40 80", r"outside .*a\.jpg"),
        ("0 nan 0.5 0.2 0.8", r"outside .*a\.jpg"),
        ("", "no val picture with a player"),
    ],
)
def test_bad_labels_are_named(tmp_path, line, message):
    yolo(tmp_path, "train")
    yolo(tmp_path, "val", player=line)
    with pytest.raises(UserError, match=message):
        read_labels(tmp_path)


def test_a_picture_in_both_splits_is_refused(tmp_path):
    voc(tmp_path, "train")
    put(tmp_path / "ImageSets" / "Main" / "val.txt", "train 1")
    with pytest.raises(UserError, match="both train and val"):
        read_labels(tmp_path)


def test_a_shooter_with_a_class_of_his_own_is_a_player():
    assert [kind_of(n) for n in ("player-jump-shot", "Persons", "ball-in-basket")] == [0, 0, None]


def test_a_broken_list_of_classes_is_named(tmp_path):
    yolo(tmp_path, "train")
    put(tmp_path / "data.yaml", "names: [player")
    with pytest.raises(UserError, match=r"data\.yaml cannot be read"):
        read_labels(tmp_path)
