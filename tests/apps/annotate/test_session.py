import os
import shutil
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from annotating import open_session, queue_of, view_of
from court import person

from whodunk.apps.annotate.order import most_useful_first
from whodunk.errors import UserError
from whodunk.grounding.labels import actor_boxes


def pick(session, name, number):
    clip = session.clip(name)
    session.mark(clip, dict(enumerate(map(tuple, person(number, clip.times_s)))))


def test_overlapping_clips_keep_their_own_actors(court):
    session = open_session(court)
    for name, number in [("b-001", 0), ("b-002", 2), ("b-001", 1)]:
        pick(session, name, number)
    expected = person(np.array([[1], [2]]), court.times("b"))
    np.testing.assert_allclose(court.truth("b")[0], expected, atol=0.1)
    assert len(pd.read_csv(court.folder / "boxes.csv")) == 18


def test_a_box_that_would_go_to_another_clip_is_refused(court):
    session = open_session(court)
    with pytest.raises(UserError, match="would not give that box to this clip"):
        session.mark(session.clip("b-002"), {0: (10, 10, 50, 90)})
    assert not (court.folder / "boxes.csv").exists()


def test_a_fix_replaces_only_the_rows_around_its_frame(court):
    rows = "".join(f"a.mp4,{frame},10,10,50,90,n{frame}\n" for frame in range(80))
    (court.folder / "boxes.csv").write_text("video,frame,x1,y1,x2,y2,note\n" + rows)
    session = open_session(court)
    session.mark(session.clip("a-001"), {4: (-5, 20, 60, 999), 5: "hidden"})
    boxes, annotated = court.truth("a")
    assert annotated.all()
    assert boxes[0, 3:5].tolist() == [[10, 10, 50, 90], [0, 20, 60, 180]]
    assert np.isnan(boxes[..., 0]).sum() == np.isnan(boxes[0, 5, 0]) == 1
    sheet = pd.read_csv(court.folder / "boxes.csv")
    assert sheet.note.tolist() == [f"n{frame}" for frame in range(80)]


def test_clearing_a_frame_does_not_send_the_next_box_to_another_row(court):
    session, sheet = open_session(court), court.folder / "boxes.csv"
    for name in ("a-001", "b-001", "a-002"):
        pick(session, name, 0)
    session.mark(session.clip("a-001"), {0: None})
    expected = pd.read_csv(sheet)
    expected.loc[16, ["x1", "y1", "x2", "y2"]] = [10, 10, 50, 90]
    session.mark(session.clip("b-001"), {8: (10, 10, 50, 90)})
    pd.testing.assert_frame_equal(pd.read_csv(sheet), expected)


def test_an_outside_edit_of_the_same_size_and_date_is_noticed(court):
    session, sheet = open_session(court), court.folder / "events.csv"
    (header, *rows), stat = sheet.read_text().splitlines(keepends=True), sheet.stat()
    sheet.write_text("".join([header, *reversed(rows)]))
    os.utime(sheet, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    with pytest.raises(UserError, match="edited elsewhere"):
        session.move_release(session.clip("b-001"), 0.8)
    session.refresh()
    session.move_release(session.clip("b-001"), 0.8)
    assert sheet.read_text() == header + rows[1] + rows[0].replace(",1,", ",0.8,")


def test_a_row_that_names_only_a_plays_class_takes_its_release(court):
    sheet = court.folder / "events.csv"
    sheet.write_text("video,time_s,action,play_id,note\na.mp4,,layup,007,mine\n")
    session = open_session(court)
    session.move_release(session.clip("a-001"), 1.1)
    assert sheet.read_text().splitlines()[1:] == ["a.mp4,1.1,layup,007,mine"]


def test_a_shot_keeps_its_row_when_its_release_leaves_its_clip(court):
    sheet = court.folder / "events.csv"
    sheet.write_text("video,time_s,action,note\nb.mp4,1,dunk,first\nb.mp4,1.3,dunk,second\n")
    court.cut()
    session = open_session(court)
    first = session.move_release(session.clip("b-001"), 1.25)
    second = session.move_release(session.clip("b-002"), 2)
    assert (first.name, second.frames_path) == ("b-001", None)
    session.move_release(second, 2.1)
    session.move_release(session.clip("b-002"), 0.9)  # the nearer clip now shows the first
    assert pd.read_csv(sheet).time_s.tolist() == [0.9, 2.1]


@pytest.mark.parametrize("mark", [(20, 20, 60, 99), "hidden"])
@pytest.mark.parametrize("moment", ["1,", "1.03,", ",20", "0.97,19"])
def test_a_replaced_box_keeps_the_users_own_cells(court, moment, mark):
    sheet = court.folder / "boxes.csv"
    sheet.write_text(f"video,time_s,frame,x1,y1,x2,y2,by,\na.mp4,{moment},10,10,50,90,Ann,sure\n")
    session = open_session(court)
    session.mark(session.clip("a-001"), {5: mark})
    [(_, row)] = pd.read_csv(sheet).iterrows()
    assert (row.by, row.iloc[8]) == ("Ann", "sure")
    session = open_session(court)
    state = view_of(session, "a-001")
    assert (state["marks"][5], state["noted"][5]) == (mark, True)


def test_a_box_in_an_empty_frame_replaces_no_row(court):
    sheet, rows = court.folder / "boxes.csv", "video,time_s,x1,y1,x2,y2\n"
    rows += "a.mp4,1,10,10,50,90\na.mp4,1.3,12,10,52,90\n"
    sheet.write_text(rows)
    session = open_session(court)
    assert view_of(session, "a-001")["marks"][8] is None
    session.mark(session.clip("a-001"), {8: (14, 10, 54, 90)})
    assert sheet.read_text() == rows + "a.mp4,1.35,14,10,54,90\n"


def test_a_change_that_would_hand_the_other_boxes_to_a_neighbour_is_refused(court):
    session, sheet = open_session(court), court.folder / "boxes.csv"
    pick(session, "b-001", 0)
    before = sheet.read_bytes()
    for marks in (dict.fromkeys(range(4)), {5: (250, 60, 280, 140)}):
        with pytest.raises(UserError, match="The next run would"):
            session.mark(session.clip("b-001"), marks)
    assert sheet.read_bytes() == before


def test_a_neighbours_rows_under_the_same_actor_are_not_overwritten(court):
    times_s = court.times("b")
    rows = [f"b.mp4,{t},10,10,50,90" for t in times_s[0, :6]]
    rows += [f"b.mp4,{t},200,10,240,90" for t in times_s[0, 6:]]
    text = "\n".join(["video,time_s,x1,y1,x2,y2", *rows, ""])
    (court.folder / "boxes.csv").write_text(text)
    session = open_session(court)
    with pytest.raises(UserError, match="belongs to another clip"):
        pick(session, "b-001", 0)
    assert (court.folder / "boxes.csv").read_text() == text


def test_a_save_neither_parses_the_sheets_nor_reads_other_clips_boxes(court, monkeypatch):
    far = "".join(f"a.mp4,{100 + 5 * n},10,10,50,90,{n + 1}\n" for n in range(50))
    (court.folder / "boxes.csv").write_text("video,time_s,x1,y1,x2,y2,actor\n" + far)
    session, read = open_session(court), Mock(wraps=actor_boxes)
    monkeypatch.delattr("whodunk.apps.annotate.review.read_sheets")
    monkeypatch.setattr("whodunk.apps.annotate.labels.actor_boxes", read)
    pick(session, "a-001", 0)
    session.move_release(session.clip("a-001"), 1.1)
    session.undo()
    session.undo()
    session.refresh()
    assert max(len(call.args[0]) for call in read.call_args_list) == 9


def test_undo_names_the_clip_after_a_new_cut_has_renumbered_it(court):
    session = open_session(court)
    pick(session, "b-001", 0)
    with (court.folder / "events.csv").open("a") as sheet:
        sheet.write("b.mp4,0.2,dunk,\n")
    court.cut()
    session.refresh()
    assert session.undo().name == "b-002"


def test_frames_between_two_drawn_ones_are_interpolated(court):
    session = open_session(court)
    clip = session.clip("a-001")
    for frame in (0, 8):
        session.mark(clip, {frame: tuple(person(0, clip.times_s[frame]))})
    state = view_of(session, "a-001")
    np.testing.assert_allclose(state["marks"], person(0, clip.times_s), atol=0.1)
    assert state["given"] == [True, *[False] * 7, True]


def test_a_cleared_frame_gets_no_box_from_its_neighbours(court):
    session = open_session(court)
    pick(session, "a-001", 0)
    for frame in (4, 8):
        session.mark(session.clip("a-001"), {frame: None})
    boxes, annotated = court.truth("a")
    assert np.flatnonzero(np.isnan(boxes[0, :, 0])).tolist() == [4, 8]
    assert annotated[0].tolist() == [True] * 8 + [False]


def test_moving_a_release_keeps_the_boxes(court):
    session = open_session(court)
    pick(session, "a-001", 2)
    boxes = (court.folder / "boxes.csv").read_bytes()
    for name, time_s in [("a-001", 1.1), ("a-001", 1.31), ("b-001", 0.8), ("b-001", 0.7)]:
        session = open_session(court)  # it finds a moved event again after a restart
        session.move_release(session.clip(name), time_s)
    assert (court.folder / "boxes.csv").read_bytes() == boxes
    events = pd.read_csv(court.folder / "events.csv", dtype=str).fillna("")
    assert events[["time_s", "note", "play_id"]].to_numpy().tolist() == [
        ["0.7", "mine", ""],
        ["1.3", "", ""],
        ["1.3", "", "007"],
    ]

    old = session.clip("a-001")
    court.cut()
    truth, annotated = court.truth("a")
    assert annotated[0].tolist() == [True] * 6 + [False] * 3
    np.testing.assert_allclose(truth[0, :6], person(2, court.times("a")[0, :6]), atol=0.1)
    session.refresh()
    with pytest.raises(UserError, match="cut again"):
        session.clip("a-001", old.version)


def test_a_change_that_would_break_a_sheet_is_taken_back(court):
    session, before = open_session(court), (court.folder / "events.csv").read_bytes()
    with pytest.raises(UserError, match="already has an event"):
        session.move_release(session.clip("b-001"), 1.3)
    assert (court.folder / "events.csv").read_bytes() == before


def test_undo_restores_the_sheet_but_never_over_another_edit(court):
    session, sheet = open_session(court), court.folder / "boxes.csv"
    pick(session, "a-001", 0)
    first = sheet.read_bytes()
    pick(session, "a-002", 0)
    assert (session.undo().name, sheet.read_bytes()) == ("a-002", first)
    sheet.write_bytes(first + b"b.mp4,3,1,2,30,40\n")
    with pytest.raises(UserError, match="edited elsewhere"):
        session.undo()


def test_guesses_come_only_from_a_model_that_saw_these_frames(court):
    session = open_session(court)
    assert view_of(session, "a-001")["guess"] is None
    court.predict()
    session.refresh()
    assert [clip["name"] for clip in queue_of(session)][:2] == ["a-002", "a-001"]
    session.move_release(session.clip("a-002"), 2.5)
    court.cut()
    session.refresh()
    guesses = [view_of(session, name)["guess"] for name in ("a-001", "a-002")]
    np.testing.assert_allclose(guesses[0], person(1, court.times("a")[0]), atol=0.1)
    assert guesses[1] is None


def test_a_candidate_is_one_person_in_all_frames(court):
    session = open_session(court)
    slots = list(zip(*view_of(session, "a-001")["candidates"], strict=True))
    people = person(np.arange(3)[:, None], court.times("a")[0])
    np.testing.assert_allclose(sorted(slots), people, atol=0.1)


def test_missing_results_name_the_command_that_makes_them(court):
    shutil.rmtree(court.results / "detections")
    session = open_session(court)
    assert "--until detect_players" in view_of(session, "a-001")["note"]
    shutil.rmtree(court.results)
    with pytest.raises(UserError, match="--until detect_players"):
        open_session(court)


def test_the_scarcest_class_comes_first_and_test_clips_ignore_the_model():
    rows = [
        ("done", "dunk", "train", True, True, 0.1),
        ("sure dunk", "dunk", "train", False, False, 0.9),
        ("unsure dunk", "dunk", "train", False, False, 0.2),
        ("layup", "layup", "train", False, False, 0.8),
        *((f"test {n}", "dunk", "test", False, False, n / 9) for n in range(9)),
    ]
    clips = pd.DataFrame(rows, columns=["name", "action", "split", "boxed", "done", "score"])
    names = most_useful_first(clips, 2).name.tolist()
    assert names[:2] + names[-2:] == ["layup", "unsure dunk", "sure dunk", "done"]
    assert (
        most_useful_first(clips.assign(score=1 - clips.score), 2).name.tolist()[2:-2] == names[2:-2]
    )
