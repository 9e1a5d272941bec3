"""From a Sportscode timeline to rough events in events.csv."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from whodunk.apps.exchange.coding import Label, describe, is_shot
from whodunk.apps.exchange.library import Library, ListedVideo
from whodunk.errors import UserError
from whodunk.io.sheets import Sheets, cells
from whodunk.io.sheets.edit import Edit, Snapshot, replace_content

MAX_BYTES = 50_000_000
MIN_WITHIN_S = 1.0
MAX_CODES_SHOWN = 20
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Instance:
    start_s: float
    end_s: float
    code: str
    labels: list[Label]


def read_timeline(path: Path) -> list[Instance] | None:
    """None for a file of another format. Its reader then reports what may be wrong with it."""
    if path.suffix.lower() != ".xml" or path.stat().st_size > MAX_BYTES:
        return None
    try:
        with path.open("rb") as file:
            _, root = next(ElementTree.iterparse(file, ["start"]))
        if root.tag != "file":
            return None
    except (ElementTree.ParseError, ValueError, LookupError):
        return None
    try:
        return list(map(_instance, ElementTree.parse(path).iterfind("ALL_INSTANCES/instance")))
    except (ElementTree.ParseError, ValueError) as error:
        raise UserError(
            f"{path} cannot be read as a Sportscode timeline: {error}. Export it again."
        ) from None


def _instance(element: Element) -> Instance:
    def text(parent: Element, tag: str) -> str:
        return " ".join(parent.findtext(tag, "").split())

    try:
        start_s, end_s = (
            cells.number(text(element, tag).replace(",", ".")) for tag in ("start", "end")
        )
    except ValueError:
        raise ValueError(f"instance {text(element, 'ID')} has no times in seconds") from None
    labels = [(text(label, "group"), text(label, "text")) for label in element.iterfind("label")]
    said = [(group, words) for group, words in labels if words]
    return Instance(max(start_s, 0), max(start_s, end_s, 0), text(element, "code"), said)


def import_timeline(
    instances: Sequence[Instance],
    source: Path,
    sheets: Sheets,
    before: Snapshot,
    video: str | None,
    codes: Sequence[str],
    replace: bool,
) -> tuple[Edit, int]:
    """Add the shots that events.csv lacks. Also returns how many the timeline has.

    With `replace`, they take the place of the video's rough events. Exact ones always stay.
    """
    library = Library(sheets)
    footage = (
        next(iter(library.values()))
        if len(library) == 1 and not video
        else library.find(video or source.stem)
    )
    rows = _rows(_chosen(instances, codes, source), footage, source)
    old = sheets.events[(sheets.events.video == footage.video) & ~sheets.events["drop"]]
    rough = old[(old.within_s > 0) & (old.play_id == "")]
    edit, places = Edit(), dict(zip(old.time_s.round(2), old.row, strict=True))
    edit.added = [row for row in rows if row["time_s"] not in places]
    if replace:
        now = {places[row["time_s"]]: row for row in rows if row["time_s"] in places}
        edit.changed = {place: row for place, row in now.items() if place in set(rough.row)}
        edit.removed = set(rough.row) - set(now)
    if edit != Edit():
        replace_content(before.path, before.content, before.edited(edit).content)
    return edit, len(rows)


def _chosen(instances: Sequence[Instance], codes: Sequence[str], source: Path) -> list[Instance]:
    known = {cells.name_key(one.code): one.code for one in instances}
    wanted = set(map(cells.name_key, codes))
    listed = ", ".join(sorted(known.values())[:MAX_CODES_SHOWN]) or "none"
    if unknown := [code for code in codes if cells.name_key(code) not in known]:
        raise UserError(f"{source} has no code {unknown[0]!r}. Its codes are: {listed}.")
    chosen = [
        one
        for one in instances
        if (cells.name_key(one.code) in wanted if codes else is_shot(one.code, one.labels))
    ]
    if not chosen:
        raise UserError(
            f"No code or label of {source} names a shot. Name the codes of shots with --label. "
            f"Its codes are: {listed}."
        )
    if others := sorted({one.code for one in instances} - {one.code for one in chosen}):
        log.info("Codes not taken for shots: %s.", ", ".join(others[:MAX_CODES_SHOWN]))
    return chosen


def _rows(
    instances: Sequence[Instance], footage: ListedVideo, source: Path
) -> list[dict[str, Any]]:
    """Instances with the same times are one shot, coded in several rows of the timeline."""
    shots: dict[tuple[float, float], list[dict[str, Any]]] = {}
    for one in instances:
        if one.start_s > footage.duration_s:
            raise UserError(
                f"{source} has an instance at {one.start_s:g} s, but {footage.video} lasts "
                f"{footage.duration_s:.2f} s. Name the timeline's own video with --video."
            )
        end_s = min(one.end_s, footage.duration_s)
        middle_s, within_s = round((one.start_s + end_s) / 2, 2), (end_s - one.start_s) / 2
        if within_s > cells.MAX_WITHIN_S:
            log.warning("%s at %g s is too long for one shot, and left out.", one.code, one.start_s)
            continue
        same = next((key for key in shots if key[0] == middle_s), None)
        key = same or (middle_s, round(max(within_s, MIN_WITHIN_S), 2))
        shots.setdefault(key, []).append(describe(one.code, one.labels))
    return [
        {"video": footage.video, "time_s": time_s, "within_s": within_s} | _agreed(said)
        for (time_s, within_s), said in sorted(shots.items())
    ]


def _agreed(said: Sequence[dict[str, Any]]) -> dict[str, Any]:
    values = {name: {one[name] for one in said if name in one} for one in said for name in one}
    return {name: given.pop() for name, given in values.items() if len(given) == 1}
