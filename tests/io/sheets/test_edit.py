import pytest

from whodunk.errors import UserError
from whodunk.io.sheets.columns import read_sheet
from whodunk.io.sheets.edit import Edit, Snapshot, replace_content

BOX = {"video": "-a;b.mp4", "time_s": 1.125, "x1": 1.5, "y1": 2.0, "x2": 30.0, "y2": 40.0}


def edit_sheet(path, edit):
    before = Snapshot.read(path)
    replace_content(path, before.content, before.edited(edit).content)


def test_the_rest_of_a_sheet_stays_as_it_was_saved(tmp_path):
    top = "\ufeffMy boxes;;\r\n\r\nVideo;Time (s);X1;Y1;X2;Y2;Note\r\n"
    rows = ["a.mp4;0:01,5;1;2;3;4;Dončić\r\n", "a.mp4;2;1;2;3;4;x\r\n", 'a.mp4;3;1;2;3;4;"a;b"\r\n']
    path = tmp_path / "boxes.csv"
    path.write_bytes((top + "".join(rows)).encode())
    path.chmod(0o664)
    edit_sheet(path, Edit([BOX | {"visible": True, "actor": "0"}], {6: {"x1": 0.5}}, {5}))
    ending = 'a.mp4;3;0,5;2;3;4;"a;b"\r\n"\'-a;b.mp4";1,1250;1,5;2;30;40;\r\n'
    assert path.read_bytes().decode() == top + rows[0] + ending
    assert path.stat().st_mode & 0o777 == 0o664


@pytest.mark.parametrize(
    "before",
    [
        None,
        "video,frame,x1,y1,x2,y2\na.mp4,3,1,2,3,4",
        "video;time_s;x1;y1;x2;y2\n",
        "video;time_s;x1;y1;x2;y2\na.mp4;1.5;1;2;3;4\n;;;;;\n\n",
        "video\ttime_s\tx1\ty1\tx2\ty2\t\na.mp4\t1,5\t1\t2\t3\t4\n",
        'video,time_s,x1,y1,x2,y2\na.mp4,"1,5",1,2,3,4\n',
    ],
)
def test_added_rows_read_back_beside_the_old_ones(tmp_path, before):
    path, problems = tmp_path / "boxes.csv", []
    if before:
        path.write_text(before)
    old = read_sheet(path, problems)
    added = [BOX | {"actor": "007"}, {"video": "a.mp4", "time_s": 0.0, "visible": False}]
    edit_sheet(path, Edit(added))
    new = read_sheet(path, problems)
    assert not problems
    assert new.iloc[:-2].equals(old)
    for (_, row), cells in zip(new.iloc[-2:].iterrows(), added, strict=True):
        assert row[list(cells)].to_dict() == cells


def test_a_linked_sheet_stays_a_link(tmp_path):
    (tmp_path / "shared.csv").write_text("video,time_s\n")
    (tmp_path / "events.csv").symlink_to("shared.csv")
    edit_sheet(tmp_path / "events.csv", Edit([{"video": "a.mp4", "time_s": 2.0}]))
    assert (tmp_path / "shared.csv").read_text() == "video,time_s\na.mp4,2\n"


def test_a_row_keeps_its_id_while_others_come_and_go(tmp_path):
    path = tmp_path / "events.csv"
    path.write_text("video,time_s,note\na.mp4,1,x\n\nb.mp4,2,y\nc.mp4,3,z\n")
    sheet = Snapshot.read(path).edited(Edit(removed={2}))
    added = sheet.next_id
    sheet = sheet.edited(Edit([{"video": "d.mp4", "time_s": 4}], {4: {"time_s": 7}}, {5}))
    sheet = sheet.edited(Edit(changed={added: {"time_s": 8}}))
    assert sheet.content == b"video,time_s,note\n\nb.mp4,7,y\nd.mp4,8,\n"
    assert (sheet.has_own_cells(4), sheet.has_own_cells(added)) == (True, False)


@pytest.mark.parametrize("old", [None, b"video,time_s\na.mp4,1\n"])
def test_a_sheet_that_changed_since_it_was_read_is_not_overwritten(tmp_path, old):
    path = tmp_path / "events.csv"
    path.write_text("video,time_s\nb.mp4,1\n")
    with pytest.raises(UserError, match="edited elsewhere"):
        replace_content(path, old, b"video,time_s\n")
    assert path.read_text() == "video,time_s\nb.mp4,1\n"


def test_an_edit_that_would_make_other_numbers_ambiguous_is_refused(tmp_path):
    path, text = tmp_path / "events.csv", "video;time_s\na.mp4;1.125\na.mp4;2.5\n"
    path.write_text(text)
    with pytest.raises(UserError, match=r"Write it as 1\.1250"):
        edit_sheet(path, Edit(removed={3}))
    assert path.read_text() == text
