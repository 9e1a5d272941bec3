import numpy as np
import torch
from miniature import save_tiny_backbone
from pictured import make_study

from whodunk.project.config import load_config


def test_features_and_training_repeat_on_one_core_and_agree_on_two(tmp_path):
    features = {"backbone": str(save_tiny_backbone(tmp_path / "cnn")), "crop_px": [32, 32]}
    grounding = {"burn_in_steps": 30, "steps": 30, "components": 4}
    config = load_config({"data": "d", "features": features, "grounding": grounding})
    log_odds, before = [], torch.get_num_threads()
    try:
        for run, threads in enumerate([1, 1, 2]):
            torch.set_num_threads(threads)
            log_odds.append(make_study(tmp_path / str(run), config)("run")[0])
    finally:
        torch.set_num_threads(before)
    np.testing.assert_array_equal(log_odds[0], log_odds[1])
    np.testing.assert_allclose(log_odds[0], log_odds[2], atol=0.01)
