import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from whodunk.io.table import Table

NAMES = [
    "pick_&_roll 100%",
    r"[#1] ${\input x}^~",
    "=1+1",
    "*Dončić 扣篮 " + "".join(map(chr, range(160, 384))),
]


@pytest.fixture
def table(tmp_path):
    columns = pd.MultiIndex.from_tuples([("A&B", 1), ("A&B", 2), ("C", 1)])
    frame = pd.DataFrame([[0.12345, np.nan, 7]] * 4, pd.Index(NAMES, name="action"), columns)
    Table(frame, "50% of it.", {"data": "my_data", "clips": 3}, ["Why."]).save(tmp_path / "t.json")
    return Table.load(tmp_path / "t.json")


def test_csv(table, tmp_path):
    table.write_csv(tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text().splitlines()
    assert lines[0] == "action,A&B 1,A&B 2,C 1,data,clips,notes"
    assert lines[1] == "pick_&_roll 100%,0.123,n/a,7,my_data,3,Why."
    assert lines[3].startswith("'=1+1,")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_whatever_the_names(table, tmp_path):
    table.write_latex(tmp_path / "t.tex")
    assert r"pick\_\&\_roll 100\% & 0.123 & n/a & 7 \\" in (tmp_path / "t.tex").read_text()
    document = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\end{document}"
    )
    (tmp_path / "all.tex").write_text(document)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout[-600:]
