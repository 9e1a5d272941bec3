"""The papers' published figures, as tables of their own that are never mixed with the user's."""

import numpy as np
import pandas as pd

from whodunk.grounding.variants import PAPER_MODELS
from whodunk.io.table import Table

MODELS = [variant.title for variant in PAPER_MODELS]


def _by_level(rows: dict[str, str], caption: str) -> Table:
    cells = [np.array(row.split(), float) for row in rows.values()]
    return Table(
        pd.DataFrame(cells, pd.Index(rows, name="boxed clips a class"), range(1, 6)), caption
    )


def _by_model(*rows: str, caption: str) -> Table:
    return _by_level(dict(zip(MODELS, rows, strict=True)), caption)


GROUNDING = [
    _by_model(
        *(".268 .378 .426 .481 .504", ".297 .508 .573 .630 .675", ".353 .607 .646 .673 .687"),
        caption="Its Table 1: transductive accuracy.",
    ),
    _by_model(
        *(".384 .517 .579 .636 .652", ".415 .670 .727 .775 .822", ".508 .793 .807 .818 .817"),
        caption="Its Table 2: inductive accuracy.",
    ),
    _by_model(
        *(".326 .384 .421 .482 .493", ".603 .659 .664 .692 .703", ".623 .707 .714 .711 .720"),
        caption="Its Table 3, with no label given: the action.",
    ),
    _by_model(
        *(".393 .495 .562 .624 .633", ".402 .649 .709 .763 .812", ".496 .784 .798 .808 .810"),
        caption="Its Table 3, with no label given: the box.",
    ),
    _by_model(
        *(".179 .270 .323 .388 .397", ".305 .514 .541 .590 .620", ".383 .608 .624 .632 .637"),
        caption="Its Table 3, with no label given: both.",
    ),
    Table(
        pd.DataFrame(
            [
                [0.566, 0.023, 0.723, 0.026],
                [0.633, 0.020, 0.790, 0.013],
                [0.687, 0.015, 0.817, 0.002],
            ],
            ["200 clips", "400 clips", "746 clips"],
            pd.MultiIndex.from_product([["transductive", "inductive"], ["mean", "std"]]),
        ),
        "Its Table 4: accuracy by amount of training data.",
    ),
    _by_level({MODELS[0]: ".238 .278 .316 .337 .354"}, "Its Table 5: without the background term."),
]
TUBES = [
    Table(
        pd.DataFrame(
            [[0.42, 0.51, 0.64], [312, 254, 1798]],
            ["mean IoU", "tubes a video"],
            ["HVC", "ATM", "ADT"],
            dtype=object,
        ),
        "Its proposals.",
        decimals=2,
    ),
    Table(
        pd.DataFrame([[43, 60, 67]], ["mAP"], ["PMIL", "PMIL+F", "PMIL+F+S"], object),
        "Its mean average precision at tube IoU 0.2, in percent.",
    ),
]
