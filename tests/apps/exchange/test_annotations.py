"""CVAT and COCO, out and in, through the command."""

import json
from xml.etree import ElementTree

import cv2
import numpy as np
import pandas as pd
import pytest
from court import ACTION, picture

from whodunk.errors import UserError
from whodunk.io.sheets import read_sheets

BOXES = """video,time_s,frame,x1,y1,x2,y2,visible,actor
a.mp4,0.9,,10.25,20,50.1,90.333,1,0
a.mp4,1.013,,,,,,0,0
a.mp4,1.1,,-4,20,50,90,1,0
a.mp4,3,,,,,,0,0
a.mp4,,79,5,6,70,80,1,0
b.mp4,0,,1,2,30,40,1,<O'Neal & Co>
b.mp4,1,,1,2,30,40,1,<O'Neal & Co>
b.mp4,1,,100,2,130,40,1,007
"""
TASK = """<annotations><version>1.1</version><meta><job><id>1</id></job>
<original_size><width>640</width><height>360</height></original_size></meta>{}</annotations>"""


def box(frame, outside=0, label=""):
    corners = 'xtl="20" ytl="40" xbr="100" ybr="180"'
    return f'<box frame="{frame}" outside="{outside}" label="{label}" {corners}/>'


def rows_of(court):
    rows = read_sheets(court.folder).boxes.drop(columns="row")
    rows = rows.assign(time_s=rows.time_s.fillna(rows.frame / 20)).drop(columns="frame")
    return rows.sort_values(["video", "time_s", "actor"], ignore_index=True)


@pytest.mark.parametrize(
    ("kind", "target", "files"),
    [("cvat", "out", ["out/a.xml", "out/b.xml"]), ("coco", "out.json", ["out.json"])],
)
def test_an_export_reads_back_unchanged(court, kind, target, files):
    sheet = court.folder / "boxes.csv"
    sheet.write_text(BOXES)
    before = rows_of(court)
    court.whodunk("export", kind, target)
    for file in files:
        assert "added: 0" in court.whodunk("import", file, "--replace").stderr
    assert sheet.read_text() == BOXES
    sheet.unlink()
    for file in files:
        court.whodunk("import", file)
    pd.testing.assert_frame_equal(rows_of(court), before, atol=1e-9, rtol=0)


def test_pycocotools_loads_the_file_and_the_pictures_are_its_frames(court):
    from pycocotools.coco import COCO

    (court.folder / "boxes.csv").write_text(BOXES)
    court.whodunk("export", "coco", "out.json", "--pictures", "frames")
    coco = COCO(court.folder / "out.json")
    (first,) = coco.loadAnns(coco.getAnnIds(imgIds=1))
    assert (first["bbox"], len(coco.anns)) == ([10.25, 20, 39.85, 70.333], 6)
    assert coco.cats[first["category_id"]]["name"] == "three-point"
    assert ACTION in [category["name"] for category in coco.cats.values()]
    saved = cv2.imread(court.folder / "frames" / coco.imgs[1]["file_name"], cv2.IMREAD_COLOR_RGB)
    errors = [np.abs(saved - picture(time_s).astype(int)).mean() for time_s in (0.75, 0.9, 1.05)]
    assert np.argmin(errors) == 1


def test_cvat_tracks_end_where_the_boxes_do(court):
    (court.folder / "boxes.csv").write_text(BOXES)
    court.whodunk("export", "cvat", "a.xml", "--game", "a")
    tracks = ElementTree.parse(court.folder / "a.xml").findall("track")
    assert [[(b.get("frame"), b.get("outside")) for b in track] for track in tracks] == [
        [("18", "0"), ("20", "1"), ("22", "0"), ("23", "1")],
        [("60", "1"), ("79", "0")],
    ]


def test_predictions_can_be_imported_as_boxes(court):
    court.predict()
    court.whodunk("export", "coco", "out.json", "--predicted")
    court.whodunk("import", "out.json")
    predicted = pd.read_csv(court.results / "predictions.csv")[["x1", "y1", "x2", "y2"]]
    truth = np.concatenate([court.truth(game)[0] for game in "ab"])
    np.testing.assert_allclose(truth.reshape(-1, 4), predicted, atol=0.01)


def test_a_task_drawn_in_cvat_is_scaled_and_keeps_one_label(court):
    shooter = f'<track id="4" label="shooter">{box(2)}{box(3, 1)}{box(5)}{box(6, 1)}</track>'
    (court.folder / "in.xml").write_text(
        TASK.format(f'{shooter}<track id="5" label="ball">{box(2)}</track>')
    )
    with pytest.raises(UserError, match=r"--label\. It has: ball, shooter"):
        court.whodunk("import", "in.xml")
    with pytest.raises(UserError, match="--video"):
        court.whodunk("import", "in.xml", "--label", "shooter")
    court.whodunk("import", "in.xml", "--label", "shooter", "--video", "b")
    rows = rows_of(court)
    assert rows[["time_s", "visible"]].to_numpy().tolist() == [
        [0.1, 1],
        [0.15, 0],
        [0.2, 0],
        [0.25, 1],
    ]
    assert rows.loc[0, ["video", "x1", "y2", "actor"]].tolist() == ["b.mp4", 10, 90, "4"]


def test_pictures_are_placed_by_their_names(court):
    image = f'<image name="a/frame_000012.PNG" width="320" height="180">{box(0)}</image>'
    (court.folder / "in.xml").write_text(f"<annotations>{image}</annotations>")
    court.whodunk("import", "in.xml")
    coco = {
        "images": [{"id": 5, "file_name": "frame_000020.jpg", "width": 160, "height": 90}],
        "categories": [{"id": 1, "name": "x"}],
        "annotations": [{"image_id": 5, "category_id": 1, "bbox": [5, 5, 10, 20]}],
    }
    (court.folder / "in.json").write_text(json.dumps(coco), encoding="utf-8-sig")
    court.whodunk("import", "in.json", "--video", "b.mp4")
    found = rows_of(court)[["video", "time_s", "x2"]].to_numpy().tolist()
    assert found == [["a.mp4", 0.6, 100], ["b.mp4", 1, 30]]


def test_other_boxes_are_replaced_only_on_request(court):
    (court.folder / "boxes.csv").write_text(BOXES)
    (court.folder / "in.xml").write_text(TASK.format(f'<track id="0" label="x">{box(18)}</track>'))
    with pytest.raises(UserError, match=r"first at row 2\. With --replace"):
        court.whodunk("import", "in.xml", "--video", "a.mp4")
    assert (court.folder / "boxes.csv").read_text() == BOXES
    court.whodunk("import", "in.xml", "--video", "a.mp4", "--replace")
    assert rows_of(court).video.tolist() == ["a.mp4", *["b.mp4"] * 3]


def test_a_replaced_box_keeps_the_cells_of_the_users_own_columns(court):
    sheet = court.folder / "boxes.csv"
    sheet.write_text("video,frame,x1,y1,x2,y2,note\na.mp4,18,1,2,30,40,checked\n")
    (court.folder / "in.xml").write_text(TASK.format(f'<track id="0" label="x">{box(18)}</track>'))
    court.whodunk("import", "in.xml", "--video", "a.mp4", "--replace")
    assert pd.read_csv(sheet)[["x2", "note"]].to_numpy().tolist() == [[50, "checked"]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("in.zip", "", "Unpack"),
        ("in.xml", "<annotations><track", "cannot be read as CVAT"),
        ("in.xml", "<annotations/>", "has no boxes"),
        ("in.xml", TASK.format(f'<track id="0" label="x">{box(80)}</track>'), "only 80 frames"),
        (
            "in.xml",
            TASK.format(f'<track id="0" label="x">{box(1).replace("100", "nan")}</track>'),
            "Redraw",
        ),
        ("in.json", '{"images": []}', "'categories' is missing"),
        ("in.json", "[1]", "cannot be read as COCO"),
    ],
)
def test_a_bad_file_is_explained(court, name, text, message):
    (court.folder / name).write_text(text)
    with pytest.raises(UserError, match=message):
        court.whodunk("import", name, "--video", "a.mp4")
    assert not (court.folder / "boxes.csv").exists()
