"""Files in the shapes that CVAT, Roboflow and Label Studio write."""

import json

import pytest

from whodunk.apps.exchange.pictures import parse_picture_name
from whodunk.errors import UserError
from whodunk.io.sheets import read_sheets

HASH = "0a1b2c3d4e5f60718293a4b5c6d7ef42"


def box(frame, x=50, outside=0, keyframe=1, rotation=0, **attributes):
    inner = "".join(f'<attribute name="{k}">{v}</attribute>' for k, v in attributes.items())
    return (
        f'<box frame="{frame}" outside="{outside}" keyframe="{keyframe}" rotation="{rotation}" '
        f'xtl="{x}" ytl="40" xbr="{x + 30}" ybr="120">{inner}</box>'
    )


def cvat(**tracks):
    listed = [
        f'<track id="{number}" label="{label}">{"".join(boxes)}</track>'
        for number, (label, boxes) in enumerate(tracks.items())
    ]
    return "in.xml", f"<annotations>{''.join(listed)}</annotations>"


def coco(images, boxes=None):
    """`images` are names or whole entries. `boxes` are by image, and by default each has one."""
    entries = [image if isinstance(image, dict) else {"file_name": image} for image in images]
    document = {
        "categories": [{"id": 1, "name": "shooter"}],
        "images": [{"id": number} | entry for number, entry in enumerate(entries)],
        "annotations": [
            {"image_id": number, "category_id": 1, "bbox": [50, 40, 30, 80]} | fields
            for number, fields in (boxes or {n: {} for n in range(len(images))}).items()
        ],
    }
    return "in.json", json.dumps(document)


def tracked(keyframe):
    return {"attributes": {"track_id": 3, "keyframe": keyframe}}


def imported(court, file, *options):
    """The frames of a.mp4 in which the actor is visible, and those in which he is hidden."""
    name, text = file
    (court.folder / name).write_text(text)
    court.whodunk("import", name, "--video", "a.mp4", *options)
    rows = read_sheets(court.folder).boxes
    frames = (rows.time_s * 20).round().astype(int)
    return sorted(frames[rows.visible]), sorted(frames[~rows.visible])


EXPORTED = [box(9, time_s=0.45), box(10, outside=1, time_s=0.45, hidden="false")]
FRAMES = [f"frame_{number:06d}.png" for number in range(8)]


@pytest.mark.parametrize(
    ("file", "visible", "hidden"),
    [
        (cvat(a=[box(9), box(10, outside=1), box(13), box(14, outside=1)]), [9, 13], [10, 11, 12]),
        (cvat(a=[*EXPORTED, box(12, time_s=0.45)]), [9, 12], [10, 11]),
        (cvat(a=[box(9), box(10, outside=1, hidden="true"), box(12)]), [9, 12], [10, 11]),
        (cvat(a=[box(9), box(10, 52), *(box(n, 52, 0, 0) for n in range(11, 150))]), [9, 10], []),
        (cvat(a=[box(9), box(10, keyframe=0), box(11), box(12, keyframe=0)]), [9, 10, 11], []),
        (cvat(a=[box(9), box(10, keyframe=0), box(11, outside=1)]), [9, 10], []),
        (cvat(a=[box(9), box(10, 52, keyframe=0)]), [9, 10], []),
        (cvat(a=[box(9), box(10, outside=1), box(11, outside=1, keyframe=0)]), [9], []),
        (cvat(layup=[box(9)], Dunk=[box(40)]), [9, 40], []),
        (coco(FRAMES, {n: tracked(n < 3) for n in range(1, 8)}), [1, 2], []),
        (coco(FRAMES, {1: tracked(True), 4: tracked(True)}), [1, 4], [2, 3]),
        (coco(FRAMES, {1: {}, 4: {"attributes": {"rotation": 0.0}}}), [1, 4], []),
        (coco([f"frame_{n:06d}_jpg.rf.{HASH}{n}.jpg" for n in (61, 7)]), [7, 61], []),
        (coco(["8f3a2b1c-frame_05.jpg", "12345678-frame_06.jpg"]), [5, 6], []),
    ],
)
def test_only_what_was_drawn_or_hidden_gets_rows(court, file, visible, hidden):
    assert imported(court, file) == (visible, hidden)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (cvat(layup=EXPORTED, ball=[box(9, 200)]), r"--label\. It has: ball, layup"),
        (cvat(layup=EXPORTED, ball=[box(9, 200, time_s=0.45)]), "--label"),
        (cvat(shooter=[box(9)], ball=[box(30)]), "--label"),
        (cvat(a=[box(9, rotation=30)]), "frame 9 of a.mp4: the box is rotated"),
        (cvat(a=[box(9, outside=1), box(10**9)]), "outside from frame 9"),
        (coco(FRAMES, {2: {"attributes": {"rotation": 90.0}}}), "frame 2 .* is rotated"),
        (coco(FRAMES, {2: {"rotation": -15}}), "is rotated"),
        (coco(["gameA-0010.jpg", "gameB-0050.jpg"]), r"several videos: gamea-\* and gameb-\*"),
        (coco(["gameA-0010.jpg", "gameB-0010.jpg"]), "several videos"),
        (coco(["one/img/10.jpg", "two/img/50.jpg"]), "several videos"),
        (coco(["20240101-frame_10.jpg", "20240102-frame_50.jpg"]), "several videos"),
        (coco([{"file_name": f"{n}.jpg", "video_id": n} for n in (1, 2)]), "several videos"),
        (coco([{"file_name": f"{n}/x.jpg", "frame": n} for n in (1, 2)]), "several videos"),
        (coco([f"{HASH}.jpg"]), r"in\.json: the picture 0a1b.* does not end in its frame number"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(court, file, message):
    with pytest.raises(UserError, match=message):
        imported(court, file)
    assert not (court.folder / "boxes.csv").exists()


def test_boxes_of_other_labels_may_be_rotated(court):
    file = cvat(layup=EXPORTED, ball=[box(9, 200, rotation=45)])
    assert imported(court, file, "--label", "layup") == ([9], [])


@pytest.mark.parametrize(
    "name",
    [
        "1561.png",
        "game2/img1561.jpg",
        "game.1561.jpg",
        "2024-03-17_q4_1561.jpg",
        "a.mp4_frame_1561.jpg",
        f"frame_001561_png_jpg.rf.{HASH}.jpg",
        f"frame_001561.rf.{HASH}.jpg",
    ],
)
def test_names_that_give_the_frame(name):
    assert parse_picture_name(name).frame == 1561


@pytest.mark.parametrize(
    "name",
    ["frame_10_v2.jpg", "frame_10_1280x720.jpg", "at_12.5.jpg", f"game_mp4-12_jpg.rf.{HASH}.jpg"],
)
def test_names_whose_last_number_is_something_else(name):
    with pytest.raises(UserError, match="does not end in its frame number"):
        parse_picture_name(name)
