"""A figure as a PNG for the screen, with a PDF beside it for a paper."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from whodunk.io.files import atomic

PRINT_DPI = 150  # of the photographs in a PDF, whose lines and text stay sharp at any size


def save_figure(figure: Figure, png: str | Path, dpi: int) -> None:
    with atomic(png) as draft:
        figure.savefig(draft, dpi=dpi, pil_kwargs={"compress_level": 1})
    figure.set_layout_engine("none")  # the layout is done
    # Publishers refuse the default Type 3 fonts, and a date would make equal figures differ.
    with (
        matplotlib.rc_context({"pdf.fonttype": 42, "pdf.compression": 1}),
        atomic(Path(png).with_suffix(".pdf")) as draft,
    ):
        figure.savefig(draft, dpi=PRINT_DPI, metadata={"CreationDate": None})
