import json
import subprocess
import sys
from pathlib import Path

from basketball.plays.replies import GAME_ID, answer, summary

from whodunk.basketball.plays.fetch import fetch_game
from whodunk.io.csvfile import read_csv

SNAKEFILE = Path(__file__).parents[3] / "Snakefile"


def test_a_saved_reply_outlives_the_outputs_and_a_refresh_reaches_them(espn, settings, tmp_path):
    corrected = summary()
    corrected["plays"][0]["type"]["text"] = "Dunk Shot"
    espn.routes = {"/nba/summary": [answer(summary()), answer(corrected)]}
    (tmp_path / "videos.csv").write_text(
        f"video,split,game,plays,team\na.mp4,train,a,{GAME_ID},GS\n"
    )
    (tmp_path / "a.mp4").touch()
    config = {"data": ".", "plays": settings.model_dump(mode="json")}
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    table = tmp_path / "results" / "plays" / "a.csv"

    def snakemake(*options):
        command = [sys.executable, "-m", "snakemake", "results/plays/a.csv", "-s", SNAKEFILE]
        subprocess.run([*command, "--cores", "1", *options], cwd=tmp_path, check=True, timeout=300)

    snakemake()
    assert read_csv(table)[["action", "wanted"]].values.tolist() == [
        ["layup", True],
        ["three-point", False],
    ]
    snakemake("--delete-all-output")
    assert not table.exists()
    snakemake("--forceall")
    assert len(espn.asked) == 1

    fetch_game(GAME_ID, settings, refresh=True)
    snakemake()
    assert read_csv(table).action[0] == "dunk"

    fetch_game(GAME_ID, settings).unlink()
    snakemake("--dry-run")
