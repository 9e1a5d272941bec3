"""From a change to one shot to an edit of events.csv."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from whodunk.apps.annotate.shots import Shot, nearest
from whodunk.errors import UserError
from whodunk.grounding.merging import CELLS, SAME_SHOT_S
from whodunk.io.sheets.edit import Edit, Snapshot

MAX_MOVE_S = 10.0


def adding(shot: Shot, shots: Sequence[Shot]) -> Edit:
    if twin := nearest(shots, shot):
        remedy = "Keep that one again" if twin.dropped else "Go to that one"
        raise UserError(
            f"There is one at {twin.time_s:.2f} s already. {remedy}, and move its release."
        )
    return Edit([{"video": shot.video, "time_s": shot.time_s, **shot.details}])


def describing(shot: Shot, cells: Mapping[str, Any], teammates: Sequence[Shot]) -> Edit:
    """An empty value clears the cell. A player brings the team and number of his other shots."""
    is_cleared = "" in cells.values()
    if is_cleared and shot.row is None:
        raise UserError("That comes from the log or the video. It can be replaced, not emptied.")
    if player := cells.get("player"):
        known = next((s.details for s in teammates if s.details.get("player") == player), {})
        cells = {name: known[name] for name in ("team", "number") if name in known} | dict(cells)
    # A row that names a play and nothing else drops it, and any more would bring it back.
    if shot.dropped and shot.row == shot.drop_row:
        cells = {**cells, "drop": True}
    return _writing(shot, cells, with_time=is_cleared)


def moving(shot: Shot, time_s: float) -> Edit:
    require_kept(shot)
    if abs(time_s - shot.time_s) > MAX_MOVE_S:
        raise UserError(f"A release moves at most {MAX_MOVE_S:g} s. Drop this one, and add one.")
    cells = {"time_s": time_s, "within_s": None}
    if shot.play_id or (shot.known_s is not None and abs(time_s - shot.known_s) < SAME_SHOT_S):
        return _writing(shot, cells, with_time=True)
    # The row no longer corrects what was found, so it takes over the details and drops that.
    seen = {name: v for name, v in shot.details.items() if name in CELLS and name not in shot.typed}
    edit = _writing(shot, seen | cells)
    if shot.known_s is not None:
        edit.added.append({"video": shot.video, "time_s": shot.known_s, "drop": True})
    return edit


def dropping(shot: Shot, others: Sequence[Shot]) -> Edit:
    """The row stays, so that the shot can be kept again and the user's own cells are safe."""
    if shot.row is not None and not shot.play_id and nearest(others, shot):
        # Without its own event to take away, the row would take the neighbour.
        return Edit([{"video": shot.video, "time_s": shot.time_s, "drop": True}])
    return _writing(shot, {"drop": True}, with_time=True)


def keeping(shot: Shot, events: Snapshot) -> Edit:
    if shot.drop_row is not None and shot.drop_row != shot.row:
        if events.has_own_cells(shot.drop_row):
            raise UserError(
                f"Row {shot.drop_row} of {events.path} drops it, and has cells in your own "
                "columns. Remove the row there."
            )
        return Edit(removed={shot.drop_row})
    if not (shot.play_id or shot.known_s is not None or "action" in shot.details):
        raise UserError("It has no class. Give it one, and then keep it.")
    return _writing(shot, {"drop": None}, with_time=True)


def require_kept(shot: Shot) -> None:
    if shot.dropped:
        raise UserError("This one is dropped. Keep it again first.")


def check_shots(wanted: Sequence[Shot], found: Sequence[Shot]) -> None:
    """Rows without an id are known by their time, so one can be taken for a neighbour's."""
    kept = [Counter(s.time_s for s in shots if not s.dropped) for shots in (wanted, found)]
    if kept[0] != kept[1]:
        raise UserError(
            f"The next run would mix this up with a neighbour within {SAME_SHOT_S:g} s, kept or "
            "dropped. Change that one instead, or edit events.csv."
        )


def _writing(shot: Shot, cells: Mapping[str, Any], with_time: bool = False) -> Edit:
    """A logged play is left to alignment unless `with_time`. Its row may name another video."""
    moment = {"video": shot.video, "time_s": shot.time_s}
    if shot.row is None:
        named = {"video": shot.video, "play_id": shot.play_id}
        return Edit([named | (moment if with_time or not shot.play_id else {}) | dict(cells)])
    needs_time = with_time and shot.play_id and not shot.is_timed
    return Edit(changed={shot.row: (moment if needs_time else {}) | dict(cells)})
