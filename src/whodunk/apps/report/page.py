"""results/report.html: one file that opens offline, for whichever studies were run."""

import importlib.metadata
import platform
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import yaml

from whodunk.apps.report import gallery, headline, paper, pictures
from whodunk.apps.report.accuracy import Accuracy
from whodunk.apps.report.plays import by_player, read_plays, timestamp, without_misread
from whodunk.apps.report.studies import clock_plots, read_study
from whodunk.io.csvfile import read_csv
from whodunk.io.files import write_text
from whodunk.io.table import Table

PACKAGES = (
    *("whodunk", "snakemake", "torch", "torchvision", "timm", "transformers", "onnxruntime"),
    *("rapidocr", "av", "opencv-python-headless", "numpy", "pandas", "h5py"),
)
# Named here, so that an edit of one makes the page again.
TEMPLATES = (
    *("page.html", "parts.html", "players.html", "clips.html", "plays.html", "grounding.html"),
    *("tubes.html", "page.css", "filters.js", "viewer.js"),
)
TUBE_COMPARISON = "tubes_table4"


@dataclass(frozen=True)
class Results:
    """The files of a run. Those from `events` to `truth` come together, as do `runs` and `plan`."""

    scores: Sequence[str] = ()
    figures: Sequence[str] = ()
    events: str | None = None
    predictions: str | None = None
    frames: Sequence[str] = ()
    candidates: Sequence[str] = ()
    truth: Sequence[str] = ()
    runs: str | None = None
    plan: str | None = None


def write_page(path: str | Path, results: Results, data: str, settings: Mapping[str, Any]) -> None:
    """Also leaves the page's first sentences beside it, for `headline`."""
    event, actor = ("shot", "shooter") if settings["sport"] == "basketball" else ("event", "actor")
    parts: dict[str, Any] = {"plays": None, "accuracy": None, "is_study": False}
    sentences = {}
    if results.events and results.predictions:
        parts = _footage(results, read_plays(results.events), read_csv(results.predictions))
        sentences["plays"] = headline.plays_sentence(parts["plays"], event)
    if parts["accuracy"]:
        sentences["grounding"] = headline.accuracy_sentence(parts["accuracy"], actor)
    if comparison := {Path(file).stem: file for file in results.scores}.get(TUBE_COMPARISON):
        sentences["tubes"] = headline.tubes_sentence(Table.load(comparison))
    order = (
        ["grounding", "tubes", "plays"] if parts["is_study"] else ["plays", "tubes", "grounding"]
    )
    opening = [sentences[name] for name in order if name in sentences][:2]
    page = _template().render(
        **parts,
        data=data,
        event=event,
        actor=actor,
        opening=opening,
        sentences=sentences,
        grounding=read_study(results.scores, results.figures, tubes=False),
        tubes=read_study(results.scores, results.figures, tubes=True),
        is_trained=bool(results.runs),
        versions=_versions(),
        seed=settings["seed"],
        settings=yaml.safe_dump(dict(settings), sort_keys=False, allow_unicode=True),
    )
    write_text(path, page)
    write_text(Path(path).with_name(headline.HEADLINE_FILE), " ".join(opening) + "\n")


def _footage(results: Results, plays: pd.DataFrame, predictions: pd.DataFrame) -> dict[str, Any]:
    sure = dict(zip(plays["clip"], plays.confidence, strict=True))
    predictions = predictions.assign(event_confidence=predictions["clip"].map(sure))
    cards = gallery.gallery(predictions, results.frames, results.candidates, results.truth)
    plays = without_misread(plays, [name for name, card in cards.items() if card.clip.is_mistaken])
    accuracy = None
    if results.runs and results.plan:
        accuracy = Accuracy.read(results.runs, results.plan, predictions)
    is_described = bool((plays.who != "").any() or plays.made.notna().any())
    # A few boxes among named plays are an analyst's corrections, and no fair test of the model.
    is_boxed = 2 * sum(card.clip.annotated.any() for card in cards.values()) >= len(cards)
    unseen = set(plays["clip"][plays.split == "test"] if results.runs else cards)
    verdicts = [card.clip.verdict for name, card in cards.items() if name in unseen]
    return {
        "faults": Counter(filter(None, verdicts)),
        "plays": plays,
        "players": by_player(plays) if is_described else pd.DataFrame(),
        "cards": cards,
        "clock_plots": clock_plots(results.figures),
        "accuracy": accuracy,
        "is_boxed": is_boxed,
        "is_study": bool(accuracy) and (is_boxed or not is_described),
    }


def _template() -> jinja2.Template:
    folder = Path(__file__).with_name("templates")
    pages = jinja2.Environment(
        loader=jinja2.DictLoader({name: (folder / name).read_text("utf-8") for name in TEMPLATES}),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pages.filters.update(counted=headline.counted, timestamp=timestamp, embedded=pictures.embedded)
    pages.globals.update(paper=paper, limits=gallery, PUBLISHED=headline.PUBLISHED)
    return pages.get_template("page.html")


def _versions() -> dict[str, str]:
    found = {"Python": platform.python_version(), "system": platform.platform()}
    for name in PACKAGES:
        installed = next(iter(importlib.metadata.distributions(name=name)), None)
        found[name] = installed.version if installed else "not installed"
    return found
