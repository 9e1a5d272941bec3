"""results/report.html: one file that opens offline, for whichever studies were run."""

import importlib.metadata
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import yaml
from PIL import Image

from whodunk.apps.report.gallery import embedded, gallery
from whodunk.apps.report.paper import beside_paper, learning_curves
from whodunk.io.csvfile import read_csv
from whodunk.io.files import write_text
from whodunk.io.table import Table

PACKAGES = (
    *("whodunk", "snakemake", "torch", "torchvision", "timm", "transformers", "onnxruntime"),
    *("rapidocr", "av", "opencv-python-headless", "numpy", "pandas", "h5py"),
)
MAX_FIGURES = 40
MAX_FIGURE_PX = 1600
PLAY_COLUMNS = ["game", "play_id", "video", "time_s", "action", "player", "status", "reason"]


@dataclass(frozen=True)
class Results:
    """The files of a run. Any may be missing, but predictions need their frames and truth."""

    scores: Sequence[str] = ()
    figures: Sequence[str] = ()
    events: str | None = None
    predictions: str | None = None
    frames: Sequence[str] = ()
    truth: Sequence[str] = ()


def write_page(path: str | Path, results: Results, data: str, settings: Mapping[str, Any]) -> None:
    tables = {Path(file).stem: Table.load(file) for file in results.scores}
    curves = learning_curves(tables)
    # Figures of single games lie in folders of their own, and are the first to be left out.
    files = sorted(map(Path, results.figures), key=lambda file: len(file.parts))
    figures = {_title(file): _figure(file) for file in files[:MAX_FIGURES]}
    predictions = read_csv(results.predictions) if results.predictions else None
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    page = pages.get_template("page.html").render(
        style="page.css",
        script="page.js",
        data=data,
        tables={name: beside_paper(name, table) for name, table in tables.items()},
        curves=curves and embedded(curves, quality=90),
        figures=figures,
        figures_left_out=len(files) - len(figures),
        plays=_plays(read_csv(results.events)) if results.events else None,
        clips=None if predictions is None else gallery(predictions, results.frames, results.truth),
        versions=_versions(),
        seed=settings["seed"],
        settings=yaml.safe_dump(dict(settings), sort_keys=False, allow_unicode=True),
    )
    write_text(path, page)


def _title(figure: Path) -> str:
    return figure.name if figure.parent.name == "figures" else f"{figure.parent.name}/{figure.name}"


def _figure(path: Path) -> str:
    with Image.open(path) as image:
        image.thumbnail((MAX_FIGURE_PX, 2 * MAX_FIGURE_PX))
        return embedded(image, quality=80)


def _plays(events: pd.DataFrame) -> dict[str, Any]:
    kept = events.status == "kept"
    by_class = pd.crosstab(events.action, events.split.where(kept, "dropped"))
    return {
        "kept": int(kept.sum()),
        "dropped": int((~kept).sum()),
        "by_class": by_class.reindex(columns=["train", "test", "dropped"], fill_value=0),
        "reasons": events.reason[~kept].value_counts().to_dict(),
        "columns": PLAY_COLUMNS,
        "rows": events[PLAY_COLUMNS].round(2).astype(object).fillna("").to_numpy().tolist(),
    }


def _versions() -> dict[str, str]:
    found = {"Python": platform.python_version(), "system": platform.platform()}
    for name in PACKAGES:
        installed = next(iter(importlib.metadata.distributions(name=name)), None)
        found[name] = installed.version if installed else "not installed"
    return found
