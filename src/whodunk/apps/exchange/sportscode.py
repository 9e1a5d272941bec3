"""The XML timeline of Hudl Sportscode."""

from pathlib import Path
from xml.etree.ElementTree import Element

import pandas as pd
from matplotlib.colors import to_rgb

from whodunk.apps.exchange.library import ListedVideo
from whodunk.apps.exchange.xmlfile import add, write_xml
from whodunk.core.actions import in_order
from whodunk.core.boxes import CORNERS
from whodunk.project.sports import BUILT_IN_ACTIONS


def write_sportscode(
    path: Path, predictions: pd.DataFrame, footage: ListedVideo, before_s: float, after_s: float
) -> None:
    """One video's timeline: a row a class, an instance a clip, labelled from its release frame."""
    root = Element("file")
    instances = add(root, "ALL_INSTANCES")
    offsets = (predictions.time_s - predictions.event_s).abs()
    releases = predictions.loc[offsets.groupby(predictions["clip"]).idxmin()].sort_values("event_s")
    for number, row in enumerate(releases.to_dict("records"), 1):
        start_s = max(row["event_s"] - before_s, 0)
        end_s = min(row["event_s"] + after_s, footage.duration_s)
        times = {"start": f"{start_s:.3f}", "end": f"{end_s:.3f}"}
        instance = add(instances, "instance", ID=number, **times, code=row["action"])
        labels = {"Player": row["player"], "Team": row["team"], "Play": row["play_id"]}
        if pd.notna(row["x1"]):
            labels |= {"Box": " ".join(f"{row[name]:g}" for name in CORNERS)}
        for group, text in labels.items():
            if text:
                add(instance, "label", group=group, text=text)
    rows = add(root, "ROWS")
    for number, action in enumerate(in_order(releases.action, BUILT_IN_ACTIONS)):
        colour = [round(65535 * share) for share in to_rgb(f"C{number % 10}")]
        add(rows, "row", code=action, **dict(zip("RGB", colour, strict=True)))
    write_xml(path, root)
