"""A results table as LaTeX that needs only booktabs: a bare tabular, or a whole float."""

import re

from whodunk.io.table import Table

COLUMN_LETTERS = 62  # that fit across one column of a two-column paper
# The float tries each in turn, since only TeX knows how wide the paper's page and font are.
_SMALLER = [(r"\small", 3), (r"\footnotesize", 2.5), (r"\scriptsize", 1.5), (r"\tiny", 1.5)]
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # they would be arguments of \\
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
}
# All that pdflatex sets with no font package; the rest of Latin-1 and Latin Extended-A is not.
_UNSET = re.compile(r"[^ -~±–—‘’À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıŁ-ňŌ-ťŨ-űŴ-ž]")  # noqa: RUF001


def bare_tabular(table: Table) -> str:
    return "\n".join([*_comments(table), *_tabular(table)]) + "%\n"


def whole_float(table: Table, label: str) -> str:
    """It spans both columns of a paper only if it must, and shrinks until it fits."""
    kind = "table" if _letters(table.without_empty_columns()) <= COLUMN_LETTERS else "table*"
    caption = table.caption + (f" Data: {table.about['data']}." if "data" in table.about else "")
    lines = [
        *_comments(table),
        rf"\begin{{{kind}}}",
        rf"\caption{{{escape_latex(caption)}}}",
        rf"\label{{tab:{label}}}",
        r"\def\contents{%",
        "\n".join(_tabular(table)) + "}",
        r"\centering\medskip\small\sbox0{\contents}",
        *(
            rf"\ifdim\wd0>\linewidth{size}\setlength{{\tabcolsep}}{{{gap}pt}}\sbox0{{\contents}}\fi"
            for size, gap in _SMALLER
        ),
        r"\makebox[\linewidth]{\contents}",  # one that is still too wide uses both margins
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def escape_latex(text: object) -> str:
    settable = _UNSET.sub(lambda found: f"<U+{ord(found[0]):04X}>", " ".join(str(text).split()))
    return settable.translate(str.maketrans(_LATEX))


def _comments(table: Table) -> list[str]:
    """What the author should know, and the reader need not."""
    said = [*(f"{name}: {value}" for name, value in table.about.items()), *table.notes]
    return [r"% Needs \usepackage{booktabs}", *(f"% {' '.join(text.split())}" for text in said)]


def _tabular(table: Table) -> list[str]:
    table = table.without_empty_columns()
    is_text = table.frame.map(lambda value: isinstance(value, str)).all()
    lines = [
        rf"\begin{{tabular}}{{l{''.join('l' if text else 'r' for text in is_text)}}}",
        r"\toprule",
        *_group_lines(table),
        _row([escape_latex(heading) for heading in table.headings]),
    ]
    for row, (name, *cells) in enumerate(table.cells.itertuples()):
        cells = [re.sub(r"^-(?=[\d.]+$)", "$-$", escape_latex(cell)) for cell in cells]
        cells = [rf"\textbf{{{c}}}" if [row, n] in table.best else c for n, c in enumerate(cells)]
        lines += [r"\midrule"] * (row in (0, *table.sections)) + [
            _row([escape_latex(name), *cells])
        ]
    return [*lines, r"\bottomrule", r"\end{tabular}"]


def _letters(table: Table) -> int:
    """Roughly how wide it is."""
    columns = zip(table.headings, *table.cells.itertuples(), strict=True)
    first, *widths = (max(len(str(cell)) for cell in column) + 2 for column in columns)
    return first + max(sum(widths), sum(len(name) + 2 for name, _ in table.groups))


def _group_lines(table: Table) -> list[str]:
    heads, rules, first = [""], "", 2
    for name, span in table.groups:
        heads.append(rf"\multicolumn{{{span}}}{{c}}{{{escape_latex(name)}}}")
        rules += rf"\cmidrule(lr){{{first}-{first + span - 1}}}" if name else ""
        first += span
    return [_row(heads), rules or "%"] if table.groups else []


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
