"""Writing the XML timeline of Hudl Sportscode."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import pandas as pd
from matplotlib.colors import to_rgb

from whodunk.apps.exchange.play import Play, details_of
from whodunk.apps.exchange.xmlfile import add, write_xml
from whodunk.core.actions import in_order
from whodunk.core.boxes import CORNERS
from whodunk.project.sports import BUILT_IN_ACTIONS

GROUPS = {
    **{"player": "Player", "number": "Number", "team": "Team"},
    **{"made": "Outcome", "period": "Period", "clock": "Clock"},
}
UNCLASSED = "shot"
MAX_GAP_S = 0.2  # from the release to the frame of its box


def write_sportscode(
    path: Path, plays: Sequence[Play], duration_s: float, before_s: float, after_s: float
) -> None:
    """One video's timeline: a row a class, and an instance a play."""
    root = Element("file")
    instances = add(root, "ALL_INSTANCES")
    for number, play in enumerate(sorted(plays, key=lambda play: play.about["time_s"]), 1):
        start_s, end_s = play.span(before_s, after_s, duration_s)
        times = {"start": f"{start_s:.3f}", "end": f"{end_s:.3f}"}
        instance = add(instances, "instance", ID=number, **times, code=_code(play))
        for group, text in _labels(play).items():
            if text:
                add(instance, "label", group=group, text=text)
    rows = add(root, "ROWS")
    for number, code in enumerate(in_order(map(_code, plays), BUILT_IN_ACTIONS)):
        colour = [round(65535 * share) for share in to_rgb(f"C{number % 10}")]
        add(rows, "row", code=code, **dict(zip("RGB", colour, strict=True)))
    write_xml(path, root)


def _code(play: Play) -> str:
    return str(play.about["action"] or UNCLASSED)


def _labels(play: Play) -> dict[str, str]:
    """Sportscode counts clips by their labels, so the confidence is a word and not a number."""
    details = details_of(play.about)
    labels = {group: details.get(name, "") for name, group in GROUPS.items()}
    labels |= {"Play": play.about["play_id"], "Confidence": "low" * play.is_unsure}
    shown = play.boxes[play.boxes.visible]
    gaps_s: pd.Series = (shown.time_s - play.about["time_s"]).abs()
    if gaps_s.min() < MAX_GAP_S:
        labels["Box"] = " ".join(f"{x:g}" for x in shown[CORNERS].iloc[gaps_s.argmin()])
    return labels
