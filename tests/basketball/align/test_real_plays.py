import io

import pandas as pd
import pytest
from typer.testing import CliRunner

from whodunk.apps.cli import app


@pytest.mark.parametrize(
    ("video", "game"), [("cha-phx-7", "401267656"), ("okc-bkn-1", "401585109")]
)
def test_only_the_shot_in_the_video_is_placed(real_data, video, game):
    plays = real_data / "plays"
    arguments = ["align", str(plays / f"videos/{video}.mp4"), str(plays / f"espn/{game}.json")]
    printed = CliRunner().invoke(app, arguments).stdout
    assert printed.startswith("play_id,action,time_s,status")
    placed = pd.read_csv(io.StringIO(printed)).dropna(subset="time_s")
    truth = (
        pd.read_csv(plays / "answers/releases.csv").set_index("video").loc[f"videos/{video}.mp4"]
    )
    assert placed.play_id.tolist() == [truth.play_id]
    assert placed.time_s.item() == pytest.approx(truth.release_s, abs=0.25)
