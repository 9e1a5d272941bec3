"""The grounding paper's two figures, and the training curves."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from whodunk.grounding.framefile import ClipFrames, read_clips
from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.variants import ATTENTION, MODEL_NAMES, SUPERVISED, WEAK
from whodunk.io.figure import save_figure

TRUTH, PREDICTION = "#1e6bff", "#ff2020"
MAX_CLIPS = 5
DPI = 90


class GroundingFigures:
    """The pictures show the first repeat at the highest level, on clips chosen blind to it."""

    def __init__(
        self, study: GroundingResults, frame_files: Sequence[str | Path], data: str
    ) -> None:
        self.study, self.frame_files, self.data = study, frame_files, data
        first = [run for run in study.plan.runs[SUPERVISED.name] if run.repeat == 0]
        self.models = MODEL_NAMES if first else {WEAK.name: WEAK.title}
        self.run = max(len(first) - 1, 0)
        self.shown = self._one_clip_a_class()

    def predictions(self, path: str | Path) -> None:
        figure, grid = self._grid(len(self.models))
        for row, clip in zip(grid, self.shown, strict=True):
            frames = self._frames(clip)
            event_s = self.study.clips.table.time_s[clip]
            frame = int(
                np.argmin(np.abs(frames.times_s - event_s) - self.study.truth.visible[clip])
            )
            for axes, variant in zip(row, self.models, strict=True):
                self._draw(axes, frames, clip, frame, variant)
        for axes, name in zip(grid[0], self.models.values(), strict=True):
            axes.set_title(name, fontsize=10)
        save_figure(figure, path, DPI)

    def attention(self, path: str | Path) -> None:
        variant = (ATTENTION if ATTENTION.name in self.models else WEAK).name
        count = self.study.clips.mask.shape[1]
        columns = np.unique(np.linspace(0, count - 1, 5).round().astype(int))
        figure, grid = self._grid(len(columns) + 1)
        for row, clip in zip(grid, self.shown, strict=True):
            frames = self._frames(clip)
            weights = self.study.predictions[variant]["attention"][self.run, clip]
            for axes, frame in zip(row, columns, strict=False):
                self._draw(axes, frames, clip, frame, variant)
                axes.set_title(f"frame {frame + 1}: attention {weights[frame]:.2f}", fontsize=9)
            row[-1].bar(np.arange(count) + 1, weights, color="grey")
            row[-1].set(xticks=columns + 1, ylim=(0, max(weights.max() * 1.1, 2 / count)))
        save_figure(figure, path, DPI)

    def curves(self, path: str | Path) -> None:
        panels = [(v, 2, f"{name}: loss of a clip") for v, name in MODEL_NAMES.items()]
        panels += [
            (WEAK.name, 2, f"{WEAK.title}: loss of a clip"),
            (ATTENTION.name, 3, "Attention's entropy"),
        ]
        panels = [panel for panel in panels if self.study.plan.runs[panel[0]]]
        figure = Figure((3.9 * len(panels), 3.3), layout="constrained")
        figure.suptitle(f"Training on {self.data}, a line a run", parse_math=False)
        for axes, panel in zip(
            figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
        ):
            variant, column, title = panel
            curves = self.study.predictions[variant]["curves"]
            for number, run in enumerate(self.study.plan.runs[variant]):
                label = f"{run.level} supervised a class" if run.repeat == 0 else None
                points = curves[curves[:, 0] == number]
                axes.plot(*points[:, [1, column]].T, f"C{run.level % 10}", lw=0.8, label=label)
            axes.set_title(title, fontsize=9)
            axes.set(xlabel="step")
            axes.legend(fontsize=7)
        save_figure(figure, path, DPI)

    def _one_clip_a_class(self) -> list[int]:
        """Test clips with boxes come first, then other scored clips, then any."""
        test, other = (self.study.scored(s, 0).any(1) for s in ("inductive", "transductive"))
        order = np.argsort(-(2 * test + other), kind="stable")
        firsts = np.unique(self.study.clips.actions[order], return_index=True)[1]
        return order[firsts][:MAX_CLIPS].tolist()

    def _grid(self, columns: int) -> tuple[Figure, np.ndarray]:
        figure = Figure((3.6 * columns, 2.25 * len(self.shown) + 0.5), layout="constrained")
        truth = "truth in blue, " if self.study.truth.visible[self.shown].any() else ""
        figure.suptitle(f"{self.data}: {truth}prediction in red", parse_math=False)
        grid = figure.subplots(len(self.shown), columns, squeeze=False)
        for row, clip in zip(grid, self.shown, strict=True):
            about = self.study.clips.table.iloc[clip]
            note = "supervised" if clip in self.study.plan.drawn[0] else about.split
            row[0].set_ylabel(f"{about.action} ({note})", parse_math=False)
        return figure, grid

    def _frames(self, clip: int) -> ClipFrames:
        file, row = self.study.clips.place(clip)
        return next(read_clips(self.frame_files[file], [row]))

    def _draw(self, axes: Axes, frames: ClipFrames, clip: int, frame: int, variant: str) -> None:
        axes.imshow(frames.images[frame])
        axes.set(xticks=[], yticks=[])
        predicted = self.study.predictions[variant]["given_boxes"][self.run, clip, frame]
        for box, colour, width in (
            (self.study.truth.boxes[clip, frame], TRUTH, 3.5),
            (predicted, PREDICTION, 1.5),
        ):
            if not np.isnan(box).any():
                size = box[2:] - box[:2]
                axes.add_patch(Rectangle(box[:2], *size, fill=False, color=colour, lw=width))
