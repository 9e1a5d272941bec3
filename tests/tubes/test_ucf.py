import functools
import http.server
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest

from whodunk.errors import UserError
from whodunk.io.sheets import read_sheets
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video
from whodunk.tubes import ucf

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """The quirks of the real zip: frames with no video, no boxes, two actors, and lost frames."""
    folder = tmp_path_factory.mktemp("served")
    frames = [np.full((32, 48, 3), 80 * number, np.uint8) for number in range(3)]
    write_video(folder / "clip.avi", frames, 10)
    top = "ucf_sports_actions/ucf action"
    with zipfile.ZipFile(folder / "ucf.zip", "w") as file:
        for name in ("Lifting/001", "Run-Side/002", "Riding-Horse/006"):
            file.write(folder / "clip.avi", f"{top}/{name}/a.avi")
        for number, frame in enumerate(frames, 9):
            file.writestr(f"{top}/Diving-Side/008/a_{number}.jpg", cv2.imencode(".jpg", frame)[1])
        truths = {"Diving-Side/008/gt": 3, "Run-Side/002/gt": 3, "Run-Side/002/gt2": 3}
        for name, count in (truths | {"Riding-Horse/006/gt": 4}).items():
            for number in range(9, 9 + count):
                file.writestr(f"{top}/{name}/a_{number}.tif.txt", f"{number}\t2\t10\t20\tlabel")
        file.writestr(f"{top}/Lifting/001/._a.avi", "a Mac's resource fork")
        file.writestr("../outside.txt", "")
    return folder / "ucf.zip"


@pytest.fixture
def served(archive):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=archive.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_zip_becomes_sheets_and_nothing_lands_outside(archive, tmp_path):
    ucf.import_ucf(archive, tmp_path / "data")
    sheets = read_sheets(tmp_path / "data")
    assert sheets.videos[["video", "action", "split"]].to_numpy().tolist() == [
        ["videos/008.mp4", "Diving", "train"],
        ["videos/053.avi", "Lifting", "test"],
        ["videos/064.avi", "Riding", "train"],
        ["videos/072.avi", "Run", "test"],
    ]
    assert sheets.boxes.groupby("video").actor.nunique().to_dict() == {
        "videos/008.mp4": 1,
        "videos/072.avi": 2,
    }
    assert sheets.boxes[["frame", "x1", "x2", "y2"]][:2].to_numpy().tolist() == [
        [0, 9, 19, 22],
        [1, 10, 20, 22],
    ]
    with Video(sheets.videos.path[0]) as video:
        assert [round(frame.rgb().mean() / 80) for frame in video.frames()] == [0, 1, 2]
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
    with pytest.raises(UserError, match="already has"):
        ucf.import_ucf(archive, tmp_path / "data")


def test_wrong_sources_are_refused(archive, tmp_path, monkeypatch):
    (tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:500])
    for source, message in {
        "cut.zip": "not a sound zip",
        "no": "not exist",
        "": "holds no",
    }.items():
        with pytest.raises(UserError, match=message):
            ucf.import_ucf(tmp_path / source, tmp_path / "data")
    monkeypatch.setattr(ucf, "MAX_BYTES", 100)
    with pytest.raises(UserError, match="holds over"):
        ucf.import_ucf(archive, tmp_path / "data")


@pytest.mark.parametrize(("name", "message"), [("gone.zip", "404"), ("clip.avi", "not send a zip")])
def test_a_failed_download_leaves_nothing(served, tmp_path, name, message):
    with pytest.raises(UserError, match=message):
        ucf.fetch_ucf(f"{served}/{name}", tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_rule_downloads_and_imports(served, tmp_path):
    (tmp_path / "my.yaml").write_text(f"pmil:\n  ucf_url: {served}/ucf.zip\n")
    command = ["snakemake", "fetch_ucf", "-c1", "-s", SNAKEFILE, "--configfile", "my.yaml"]
    subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, check=True, timeout=300)
    assert len(read_sheets(tmp_path / "data" / "ucf-sports").videos) == 4


def test_the_split_and_the_real_folders_match_the_published_ones(real_data, tmp_path):
    real = real_data / "ucf-sports"
    columns = ["folder", "action", "split"]
    assert ucf.official_split()[columns].equals(pd.read_csv(real / "official-split.csv")[columns])
    videos = ucf.import_ucf(real / "original-layout", tmp_path).video
    boxes = pd.read_csv(real / "boxes.csv")
    expected = boxes[boxes.video.isin(videos)].reset_index(drop=True)
    assert len(videos) == 2
    assert pd.read_csv(tmp_path / "boxes.csv").equals(expected)
