import os
import subprocess
import sys

READ_A_LINE = """
import numpy as np
from whodunk.basketball.scoreboard.ocr import read_line
from whodunk.vision.ball.finder import load_ball_finder
from huggingface_hub import constants

read_line(np.zeros((48, 96, 3), np.uint8))
load_ball_finder().run(np.zeros((1, 64, 64, 9), np.uint8))
print(constants.HF_HUB_DISABLE_TELEMETRY)
"""


def test_libraries_keep_no_record_to_send_home(tmp_path):
    """ONNX Runtime and OpenVINO would keep their reports, and a device id, in the user's home."""
    bare = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", READ_A_LINE], env=bare, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "True"
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == []
