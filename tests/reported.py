"""The court's results as the report takes them, with the scores of a made-up study."""

from dataclasses import replace

import numpy as np
import pandas as pd
from court import ACTION, PLAYER
from PIL import Image
from toy import toy_study

from whodunk.apps.report.page import Results, write_page
from whodunk.grounding.candidates import track_clips
from whodunk.grounding.predict import chosen_boxes
from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.stages import plan_study
from whodunk.grounding.tables import GroundingTables
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.io.table import Table
from whodunk.tubes.study_settings import TUBE_VARIANTS

PMIL, BEST = TUBE_VARIANTS["pmil"].title, TUBE_VARIANTS["best"].title
PROTOCOL = ProtocolSettings(levels=[1, 2, 3, 4, 5, 9], repeats=2)


def applied(court):
    """A project that trains nothing. The model takes person 1, and is unsure in the clip b-002."""
    court.predict()
    folder = court.results
    rows = read_csv(folder / "predictions.csv")
    sure = np.where(rows["clip"] == "b-002", 0.3, 0.9)
    write_csv(rows.assign(confidence=sure), folder / "predictions.csv")
    stages = ("frames", "detections", "candidates", "truth")
    files = {stage: [folder / f"{stage}/{game}.h5" for game in "ab"] for stage in stages}
    for paths in zip(files["frames"], files.pop("detections"), files["candidates"], strict=True):
        track_clips(*paths)
    return Results(events=folder / "events.csv", predictions=folder / "predictions.csv", **files)


def studied(court, unboxed=()):
    """With tables. Trained models find every dunk and no layup, and the untrained one nobody."""
    folder = court.results
    clips, truth = toy_study(folder / "toy")
    truth.boxes[clips.table.split.isin(unboxed)] = np.nan
    plan = plan_study(clips, truth, PROTOCOL, 0)
    plan.save(folder / "plan.json")
    predictions = {}
    for variant, runs in plan.runs.items():
        finds = (clips.actions[:, None] == 0) & (variant != "untrained")
        chosen = np.where(finds, truth.overlaps.argmax(-1), -1)
        boxes = chosen_boxes(clips.boxes, chosen)
        made = {"given_boxes": boxes, "free_boxes": boxes, "free_action": 0 * chosen}
        predictions[variant] = {name: [values] * len(runs) for name, values in made.items()}
    tables = GroundingTables(GroundingResults(clips, truth, plan, predictions), PROTOCOL, "toy", [])
    scores = [folder / f"{name}.json" for name in ("table1", "table2", "table4", "baselines")]
    tables.save(scores)
    write_csv(tables.accuracies, folder / "runs.csv")
    Image.new("RGBA", (1400, 30)).save(folder / "figure.png")
    added = {"runs": folder / "runs.csv", "plan": folder / "plan.json", "scores": scores}
    return replace(applied(court), figures=[folder / "figure.png"], **added)


def tube_table(precisions=(40.0, 71.3, 60.3, 99.0, 80.0)):
    names = [PMIL, BEST, "PMIL with the first proposal", "the best tube (oracle)"]
    frame = pd.DataFrame(
        {"mAP@0.2": precisions, "accuracy": [75.0, 50.0, np.nan, np.nan, np.nan]},
        [*names, "published: PMIL"],
    )
    return Table(frame, ACTION, {"test videos": 30, "test videos with boxes": 28}, decimals=1)


def report(folder, results, sport="basketball"):
    path = folder / "report.html"
    write_page(path, results, PLAYER, {"seed": 4321, "sport": sport, "name": ACTION})
    return path
