import pandas as pd

from whodunk.io.csvfile import read_csv, write_csv


def test_text_reads_back_unchanged_and_never_starts_a_formula(tmp_path):
    names = ["=cmd()", "'=x", "-a", "@b", "007", "NA", "", "O'Neal, S", "-1"]
    write_csv(pd.DataFrame({"player": names, "time_s": -1.5}), tmp_path / "t.csv")
    assert read_csv(tmp_path / "t.csv").to_dict("list") == {"player": names, "time_s": [-1.5] * 9}
    assert (tmp_path / "t.csv").read_text().splitlines()[1] == "'=cmd(),-1.5"
