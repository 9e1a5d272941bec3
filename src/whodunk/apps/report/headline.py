"""The answer of a run, in one or two sentences."""

from pathlib import Path

import pandas as pd

from whodunk.apps.report.accuracy import Accuracy
from whodunk.io.table import Table
from whodunk.tubes.study_settings import TUBE_VARIANTS

HEADLINE_FILE = "headline.txt"
PUBLISHED = "published"  # starts the name of a table's row that is not the user's result


def headline(results: Path) -> str:
    """The sentences that the report opens with, or "" before there is one.

    They are stored with the page, since only the workflow knows which scores are current.
    """
    path = results / HEADLINE_FILE
    return path.read_text(encoding="utf-8").strip() if path.exists() else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def accuracy_sentence(accuracy: Accuracy, actor: str) -> str:
    ranking = accuracy.ranking.assign(percent=(100 * accuracy.ranking.accuracy).round())
    model, baseline = (ranking[ranking.kind == kind].iloc[0] for kind in ("model", "baseline"))
    kind = "test clip" if accuracy.setting == "inductive" else "withheld training clip"
    return (
        f"The best model ({model.title.lower()}) finds the {actor} in {model.percent:.0f}% of the "
        f"frames of {counted(accuracy.clips, kind)}, {_margin(model.percent - baseline.percent)} "
        f"the strongest baseline ({baseline.title}, {baseline.percent:.0f}%)."
    )


def plays_sentence(plays: pd.DataFrame, event: str) -> str:
    kept = plays[plays.status == "kept"]
    if plays.empty:
        return f"No {event} was found."
    if kept.empty:
        return f"No play of {len(plays):,} has a clip; the report's list of plays says why."
    verb = "Found" if (kept.source == "found").all() else "The report shows"
    sentence = f"{verb} {counted(len(kept), event)} in {counted(kept.game.nunique(), 'game')}"
    if kept.made.notna().any():
        unknown = f", {kept.made.isna().sum():,} unknown" if kept.made.isna().any() else ""
        sentence += (
            f" ({(kept.made == 1).sum():,} made, {(kept.made == 0).sum():,} missed{unknown})"
        )
    if dropped := len(plays) - len(kept):
        sentence += f", and {counted(dropped, 'play')} without a clip"
    return f"{sentence}."


def tubes_sentence(table: Table) -> str:
    """From the table that sets the tube study's models beside their baselines."""
    own = table.frame[~table.frame.index.str.contains(f"^{PUBLISHED}|oracle")]
    is_model = own.index.isin([variant.title for variant in TUBE_VARIANTS.values()])
    # A measure's first column is its value. Any others are its interval.
    precision, named = (own[[name]].iloc[:, 0].astype(float) for name in ("mAP@0.2", "accuracy"))
    precision, named = precision.round(), named[is_model]
    if precision[is_model].notna().any():
        models, baselines = precision[is_model], precision[~is_model]
        videos = counted(table.about["test videos with boxes"], "test video")
        return (
            f"The best tube model ({models.idxmax()}) has a video-mAP@0.2 of {models.max():.0f}% "
            f"on {videos}, {_margin(models.max() - baselines.max())} the strongest baseline "
            f"of {baselines.max():.0f}% ({baselines.idxmax()})."
        )
    if named.isna().all():
        return "The tube models are trained, but there is no test video to score them on."
    return (
        f"The best tube model ({named.idxmax()}) names the action in {named.max():.0f}% of "
        f"{counted(table.about['test videos'], 'test video')}, which have no boxes to score its "
        "tubes by."
    )


def _margin(points: float) -> str:
    if not points:
        return "level with"
    return f"{counted(abs(round(points)), 'point')} {'above' if points > 0 else 'below'}"
