"""The five figures of the tube study."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from scipy.special import expit

from whodunk.io.figure import save_figure
from whodunk.io.video.read import Video
from whodunk.tubes.scores import TubeResults
from whodunk.tubes.study_settings import MAIN_VARIANTS, TUBE_VARIANTS
from whodunk.tubes.tables import method_title
from whodunk.tubes.tubefile import read_tubes

TubeFiles = Mapping[str, Sequence[str | Path]]  # each method's shards

THRESHOLDS = np.linspace(0.05, 0.95, 19).round(2).tolist()
PLOTTED = "masked-f-s"  # the model whose every tube is shown
TRUTH, CHOSEN, PROPOSED = "#00d455", "#ff2a2a", "#2aa9ff"
NO_TEST_BOXES = "No test video has boxes in boxes.csv."


def save_figures(
    study: TubeResults, tube_files: TubeFiles, paths: Mapping[str, str | Path]
) -> None:
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 9}):  # $ in a name is text
        figures = {
            "proposals": proposals_figure(study, tube_files),
            "recall": recall_figure(study),
            "map": map_figure(study),
            "probability": probability_figure(study),
            "cases": cases_figure(study, tube_files),
        }
        for name, figure in figures.items():
            save_figure(figure, paths[name], dpi=130)


def proposals_figure(study: TubeResults, tube_files: TubeFiles) -> Figure:
    """Each method's proposals over one frame of the video that they fit about as well as most."""

    def fit(video: str) -> float:
        return sum(study.overlaps[video][method].max(initial=0) for method in study.methods)

    videos = sorted(study.boxed.index, key=fit) or list(study.videos.index)
    video = videos[len(videos) // 2]
    figure = Figure((3.6 * len(study.methods), 3.2), layout="constrained")
    figure.suptitle(f"Proposals (blue) and the truth (green) in {video}")
    panels = figure.subplots(1, len(study.methods), squeeze=False)[0]
    for axes, method in zip(panels, study.methods, strict=True):
        boxes = _proposals(tube_files[method], video)
        frame = _show_frame(axes, study, video)
        _draw(axes, boxes[:, frame], PROPOSED, np.clip(12 / max(len(boxes), 1) ** 0.6, 0.15, 1.5))
        axes.set_title(f"{method_title(method)}: {len(boxes)} tubes")
    return figure


def recall_figure(study: TubeResults) -> Figure:
    if study.boxed.empty:
        return _message("No video has boxes in boxes.csv.")
    curves = {
        method_title(m): (study.best_overlaps(m).to_numpy()[:, None] >= THRESHOLDS).mean(0)
        for m in study.methods
    }
    return _curves(curves, "recall of true tubes", f"{study.data}: {len(study.boxed)} videos")


def map_figure(study: TubeResults) -> Figure:
    if study.scored.empty:
        return _message(NO_TEST_BOXES)
    curves = {
        TUBE_VARIANTS[variant].title: np.array(
            [study.precisions(variant, threshold).iloc[0].mean() for threshold in THRESHOLDS]
        )
        for variant in ("no-prior", *MAIN_VARIANTS)
    }
    return _curves(curves, "video-mAP", f"{study.data}: {len(study.scored)} test videos")


def probability_figure(study: TubeResults) -> Figure:
    """Every tube of the videos that PMIL+F+S on masked features localises best and worst."""
    candidates = study.candidates(PLOTTED)
    if not candidates:
        return _message(NO_TEST_BOXES)
    ranked = _best_first(study, PLOTTED)
    figure = Figure((9, 3.8), layout="constrained")
    figure.suptitle(f"{TUBE_VARIANTS[PLOTTED].title}: the best and the worst test video")
    for axes, video in zip(figure.subplots(1, 2), (ranked[0], ranked[-1]), strict=True):
        kept = np.isfinite(candidates[video][0])
        scores, fits = (values[kept] for values in candidates[video])
        points = np.column_stack([fits, expit(scores.astype(float))])
        axes.axvspan(0, 0.2, color=CHOSEN, alpha=0.08, label="a miss at IoU 0.2")
        axes.scatter(*points.T, s=8, color=PROPOSED, label="tube")
        for name, index, colour, size in (
            ("chosen", scores.argmax(), "darkorange", 90),
            ("best-fitting", fits.argmax(), TRUTH, 180),
        ):
            axes.scatter(*points[index], s=size, fc="none", ec=colour, lw=2, label=name)
        title = f"{study.videos.action[video]}: {video}"
        axes.set(
            xlim=(-0.02, 1), xlabel="tube IoU", ylabel="probability", yscale="log", title=title
        )
        axes.yaxis.set_major_formatter("{x:g}")  # the default labels are math, which is off
        axes.minorticks_off()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def cases_figure(study: TubeResults, tube_files: TubeFiles) -> Figure:
    if not study.candidates(PLOTTED):
        return _message(NO_TEST_BOXES)
    figure = Figure((13, 3.1 * len(MAIN_VARIANTS)), layout="constrained")
    figure.suptitle("The two best and the two worst test videos: chosen (red) and truth (green)")
    for row, variant in zip(figure.subplots(len(MAIN_VARIANTS), 4), MAIN_VARIANTS, strict=True):
        candidates, ranked = study.candidates(variant), _best_first(study, variant)
        for axes, rank in zip(row, (0, 1, -2, -1), strict=True):
            video = ranked[rank % len(ranked)]
            scores, fits = candidates[video]
            best = scores.argmax()
            chosen = _proposals(tube_files[study.predictions[variant].method], video)[
                best : best + 1
            ]
            _draw(axes, chosen[:, _show_frame(axes, study, video, chosen)], CHOSEN, 2)
            title = f"{study.videos.action[video]}, IoU {fits[best]:.2f}"
            axes.set_title(f"{title}\n{video}")
        label = TUBE_VARIANTS[variant].title.replace(": ", ":\n")
        row[0].text(
            -0.1, 0.5, label, transform=row[0].transAxes, rotation=90, ha="center", va="center"
        )
    return figure


def _best_first(study: TubeResults, variant: str) -> list[str]:
    fit = {video: fits[s.argmax()] for video, (s, fits) in study.candidates(variant).items()}
    return sorted(fit, key=lambda video: -fit[video])


def _proposals(shards: Sequence[str | Path], video: str) -> np.ndarray:
    return next(tubes[video] for tubes in map(read_tubes, shards) if video in tubes).boxes


def _show_frame(axes: Axes, study: TubeResults, video: str, other: np.ndarray | None = None) -> int:
    """Show the truth on a middle frame that holds most tubes, and return the frame's number."""
    truth = study.overlaps[video]["truth"]
    counts = np.isfinite((truth if other is None else np.vstack([truth, other]))[..., 0]).sum(0)
    fullest = np.flatnonzero(counts == counts.max())
    frame = int(fullest[len(fullest) // 2])
    with Video(study.videos.path[video]) as footage:
        picture = footage.at(footage.frame_times()[frame]).rgb()
    axes.imshow(picture, extent=(0, picture.shape[1], picture.shape[0], 0))
    axes.set_axis_off()
    _draw(axes, truth[:, frame], TRUTH, 2, layer=3)
    return frame


def _draw(axes: Axes, boxes: np.ndarray, colour: str, width: float, layer: int = 2) -> None:
    outlines = boxes[np.isfinite(boxes[:, 0])][:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    drawn = PolyCollection(outlines, fc="none", ec=colour, lw=width, zorder=layer)
    axes.add_collection(drawn, autolim=False)


def _curves(curves: Mapping[str, np.ndarray], measure: str, title: str) -> Figure:
    figure = Figure((5.8, 4.2), layout="constrained")
    axes = figure.subplots()
    for (label, values), marker in zip(curves.items(), "osD^v", strict=False):
        axes.plot(THRESHOLDS, values, marker=marker, markersize=3, label=label)
    axes.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="tube IoU threshold", ylabel=measure, title=title)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2, fontsize=8, columnspacing=1)
    return figure


def _message(text: str) -> Figure:
    figure = Figure((5.2, 1))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure
