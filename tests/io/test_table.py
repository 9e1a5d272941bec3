import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from whodunk.io.latex import bare_tabular, whole_float
from whodunk.io.table import Table

NAMES = [
    "pick_&_roll 100%",
    r"[#1] ${\input x}^~",
    "=1+1",
    "*Dončić 扣篮 " + "".join(map(chr, range(160, 384))),
]


@pytest.fixture
def table(tmp_path):
    columns = pd.MultiIndex.from_tuples([("A&B", 1), ("A&B", 2), ("C", 1)], names=[None, "level"])
    frame = pd.DataFrame([[0.12345, np.nan, 7]] * 4, pd.Index(NAMES, name="action"), columns)
    Table(frame, "50% of it.", {"data": "my_data", "clips": 3}, ["Why."]).save(tmp_path / "t.json")
    return Table.load(tmp_path / "t.json")


def test_csv(table, tmp_path):
    table.write_csv(tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text().splitlines()
    assert lines[0] == "action,A&B 1,A&B 2,C 1,data,clips,notes"
    assert lines[1] == "pick_&_roll 100%,0.123,n/a,7,my_data,3,Why."
    assert lines[3] == "'=1+1,0.123,n/a,7,my_data,3,"


def test_the_best_cells_are_those_that_print_as_best():
    frame = pd.DataFrame([[0.5001, 0.5002, 0.1], [0.3, 0.3, np.nan], [-0.0001, "text", -2.0]])
    table, rows = Table(frame, ""), [np.s_[row, :] for row in range(3)]
    assert table.with_best(rows).best == [[0, 0], [0, 1], [2, 0]]
    assert table.with_best([np.s_[:, 2]], lowest=True).best == [[2, 2]]
    assert r"2 & \textbf{0.000} & text & $-$2.000 \\" in bare_tabular(table.with_best(rows))


def test_a_float_needs_no_editing(table):
    printed = re.sub(r"(?m)^%.*\n", "", whole_float(table.with_best([np.s_[0, :]]), "one"))
    assert r"\caption{50\% of it. Data: my\_data.}" in printed and r"\label{tab:one}" in printed
    assert r"level & 1 & 1 \\" in printed
    assert r"pick\_\&\_roll 100\% & 0.123 & \textbf{7} \\" in printed
    assert "Why." not in printed and "% Why." in whole_float(table, "one")
    assert r"\begin{table*}" in printed
    assert r"\begin{table}" in whole_float(replace(table, frame=table.frame[:1]), "one")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_whatever_the_names(table, tmp_path):
    table = replace(table, notes=["Two\n\\undefined lines", "\r\\undefined"])
    (tmp_path / "float.tex").write_text(whole_float(table, "a_1"))
    (tmp_path / "bare.tex").write_text(bare_tabular(table))
    body = r"\input{float}\input{bare} Table \ref{tab:a_1}"
    document = r"\documentclass{article}\usepackage{booktabs}\begin{document}%s\end{document}"
    (tmp_path / "all.tex").write_text(document % body)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout[-600:]
    assert r"\newlabel{tab:a_1}{{1}" in (tmp_path / "all.aux").read_text()
