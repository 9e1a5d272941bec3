import os

import pandas as pd
import pytest

from whodunk.core.provenance import Digested, stamp
from whodunk.core.runs import RUN_VARIABLE, begin_run, read_snapshot
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo
from whodunk.errors import UserError
from whodunk.io.files import write_text
from whodunk.io.sheets import read_sheets
from whodunk.project.excerpts import Excerpts, as_sheets
from whodunk.project.jobs import unchanged


def test_a_job_of_a_replaced_run_neither_starts_nor_writes(tmp_path, monkeypatch):
    monkeypatch.setenv(RUN_VARIABLE, "")
    results = tmp_path / "it's $5"
    begin_run(results, "first")
    first = os.environ[RUN_VARIABLE]
    begin_run(results, "second")
    write_text(results / "model", read_snapshot())

    monkeypatch.setenv(RUN_VARIABLE, first)
    for attempt in (read_snapshot, lambda: write_text(results / "model", "first")):
        with pytest.raises(UserError, match="a later run has replaced it"):
            attempt()
    assert (results / "model").read_text() == "second"


@pytest.mark.parametrize("source", ["cnn", "cnn/config.json"])
def test_an_edit_that_is_undone_during_a_job_fails_it(tmp_path, source):
    file, path = tmp_path / "cnn/config.json", str(tmp_path / source)
    write_text(file, "{}")
    params, before = [0, Digested({}, stamps={path: stamp(path)})], file.stat()
    with pytest.raises(UserError, match=f"{source} changed during the run"), unchanged(params):
        while file.stat().st_ctime_ns == before.st_ctime_ns:  # the clock of files is coarse
            file.write_text("[]")
        file.write_text("{}")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert stamp(path) == params[1].stamps[path]


def test_an_excerpt_holds_only_the_rows_that_it_digests(tmp_path):
    write_demo(tmp_path, DemoSettings(train_games=1, train_shots=2, test_shots=1, timed=True))
    sheets = read_sheets(tmp_path)
    video = sheets.videos.video[1]
    excerpt = Excerpts(sheets).of([video], "videos", "boxes")
    given = as_sheets(excerpt)
    own = sheets.boxes[sheets.boxes.video == video].reset_index(drop=True)
    pd.testing.assert_frame_equal(given.boxes, own)
    assert (list(excerpt), len(given.videos), len(given.events)) == (["videos", "boxes"], 1, 0)
