"""The papers' published figures, beside ours in the tables and the learning curves."""

import io
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from whodunk.grounding.variants import MODEL_NAMES, PAPER_MODELS
from whodunk.io.table import Table

LEVELS = [1, 2, 3, 4, 5]
NOTE = "The paper's figures are on its own data, so they give only a scale."
CURVES = {"transductive": "table1", "inductive": "table2"}


def _by_model(rows: dict[str, str]) -> pd.DataFrame:
    columns = pd.MultiIndex.from_product([[model.title for model in PAPER_MODELS], LEVELS])
    return pd.DataFrame([np.array(row.split(), float) for row in rows.values()], [*rows], columns)


PUBLISHED = {
    "table1": _by_model(
        {"overall": ".268 .378 .426 .481 .504 .297 .508 .573 .630 .675 .353 .607 .646 .673 .687"}
    ),
    "table2": _by_model(
        {"overall": ".384 .517 .579 .636 .652 .415 .670 .727 .775 .822 .508 .793 .807 .818 .817"}
    ),
    "table3": _by_model(
        {
            "action": ".326 .384 .421 .482 .493 .603 .659 .664 .692 .703 .623 .707 .714 .711 .720",
            "box": ".393 .495 .562 .624 .633 .402 .649 .709 .763 .812 .496 .784 .798 .808 .810",
            "both": ".179 .270 .323 .388 .397 .305 .514 .541 .590 .620 .383 .608 .624 .632 .637",
        }
    ),
    "table4": pd.DataFrame(
        [[0.566, 0.023, 0.723, 0.026], [0.633, 0.020, 0.790, 0.013], [0.687, 0.015, 0.817, 0.002]],
        ["200 clips", "400 clips", "746 clips"],
        pd.MultiIndex.from_product([list(CURVES), ["mean", "std"]]),
    ),
    "table5": pd.DataFrame([[0.238, 0.278, 0.316, 0.337, 0.354]], ["overall"], LEVELS),
    "tubes_table1": pd.DataFrame(
        [[0.42, 0.51, 0.64], [312, 254, 1798]],
        ["mean IoU", "tubes a video"],
        ["HVC", "ATM", "ADT"],
        dtype=object,
    ),
    "tubes_table2": pd.DataFrame([[43, 60, 67]], ["mAP"], ["PMIL", "PMIL+F", "PMIL+F+S"], object),
}


def beside_paper(name: str, table: Table) -> Table:
    if name not in PUBLISHED:
        return table
    rows = PUBLISHED[name].reindex(columns=table.frame.columns).rename(index="paper: {}".format)
    frame = pd.concat([table.frame, rows]).rename_axis(table.frame.index.name)
    return replace(table, frame=frame, notes=[*table.notes, NOTE])


def learning_curves(tables: Mapping[str, Table]) -> Image.Image | None:
    """Accuracy against the number of supervised clips. None without the grounding study."""
    if not {*CURVES.values(), "baselines"} <= set(tables):
        return None
    figure = Figure((12, 4.2), layout="constrained")
    for axes, (setting, name) in zip(figure.subplots(1, 2), CURVES.items(), strict=True):
        ours = tables[name].frame.astype(float)
        for number, model in enumerate(MODEL_NAMES.values()):
            mean, spread = ours[model].iloc[-2], ours[model].iloc[-1]
            axes.errorbar(mean.index, mean, spread, fmt=f"C{number}o-", capsize=3, label=model)
            if model in PUBLISHED[name]:
                axes.plot(LEVELS, PUBLISHED[name][model].iloc[0], f"C{number}--", lw=1, alpha=0.6)
        axes.plot([], "--", color="grey", lw=1, label="the paper's models, on its data")
        _draw_baselines(axes, tables["baselines"].frame[setting, "mean"].astype(float))
        axes.set(
            title=setting, xlabel="supervised clips a class", ylabel="accuracy", ylim=(0, 1.02)
        )
        axes.set_xticks(sorted({*LEVELS, *mean.index}))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    drawn = io.BytesIO()
    figure.savefig(drawn, format="tiff", dpi=130)
    return Image.open(drawn)


def _draw_baselines(axes: Axes, accuracies: pd.Series) -> None:
    others = accuracies.drop([name.lower() for name in MODEL_NAMES.values()], errors="ignore")
    for number, (name, accuracy) in enumerate(others.items(), len(MODEL_NAMES)):
        axes.axhline(accuracy, color=f"C{number}", linestyle=":", label=name)
