"""Copy-paste (Ghiasi et al., 2021) of players cut out by SAM 2 (Ravi et al., 2024).

A few hundred images show few tangles and few players in the air. Pasting makes many, whose boxes
are exact.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch

from whodunk.core.boxes import area, centres, intersection, iou, sizes
from whodunk.core.hardware import device
from whodunk.vision.detection.kinds import PLAYER
from whodunk.vision.detection.training.example import Example, rows_of
from whodunk.vision.layers import standardise

SIDE = 256  # of the crop that SAM sees. Its own 1,024 gives no better masks of so small a person.
MAX_PASTED = 3
PLAYER_PX = 35, 200  # views with smaller or larger players get none


class Segmenter:
    def __init__(self, folder: Path) -> None:
        from transformers import Sam2Config, Sam2Model, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        config = Sam2Config.from_pretrained(folder)
        config.prompt_encoder_config.image_size = SIDE
        config.vision_config.backbone_feature_sizes = [[SIDE // n] * 2 for n in (4, 8, 16)]
        self.model = Sam2Model.from_pretrained(folder, config=config).to(device()).eval()

    @torch.inference_mode()
    def cut_out(self, image: np.ndarray, box: np.ndarray) -> np.ndarray:
        """The person in a box as RGBA. It is empty if the mask is doubtful."""
        zoom = SIDE / (1.4 * sizes(box).max())
        shift = SIDE / 2 - zoom * centres(box)
        image = cv2.GaussianBlur(image, (0, 0), 0.4 / zoom) if zoom < 0.7 else image
        crop = cv2.warpAffine(
            image, np.c_[zoom * np.eye(2), shift], (SIDE, SIDE), flags=cv2.INTER_CUBIC
        )
        prompt = zoom * box + np.tile(shift, 2)
        found = self.model(
            pixel_values=standardise(
                torch.tensor(crop).permute(2, 0, 1)[None].float().to(device())
            ),
            input_boxes=torch.tensor(prompt[None, None]).float().to(device()),
            multimask_output=False,
        )
        logits = cv2.resize(found.pred_masks[0, 0, 0].cpu().numpy(), (SIDE, SIDE))
        mask = (logits > 0).astype(np.uint8)
        x, y, width, height = cv2.boundingRect(mask)
        fits = iou(np.array([x, y, x + width, y + height]), prompt) > 0.7
        if not (fits and found.iou_scores.item() > 0.78 and mask.sum() < 0.66 * width * height):
            return np.zeros((0, 0, 4), np.uint8)
        alpha = cv2.GaussianBlur(255 * mask, (3, 3), 0)
        return np.dstack([crop, alpha])[y : y + height, x : x + width]


def paste_players(
    view: Example, cutouts: Sequence[np.ndarray], random: np.random.Generator
) -> Example:
    """Each beside or over a player of the view, at his scale."""
    heights = sizes(view.boxes(PLAYER))[:, 1]
    tall = np.percentile(heights, 70) if len(heights) else 0
    if not cutouts or not PLAYER_PX[0] < tall < PLAYER_PX[1]:
        return view
    view = replace(view, image=view.image.copy())
    for _ in range(random.integers(MAX_PASTED + 1)):
        cutout = cutouts[int(random.integers(len(cutouts)))]
        height = tall * random.uniform(0.85, 1.3)
        width = height * cutout.shape[1] / len(cutout) * random.uniform(0.85, 1.1)
        posed = cv2.resize(
            cutout, (max(3, round(width)), round(height)), interpolation=cv2.INTER_AREA
        )
        centre = centres(random.choice(view.boxes(PLAYER))) + tall * random.normal([0, -0.2], 0.35)
        view = _pasted(view, posed[:, :: random.choice([-1, 1])], centre, random)
    return view


def _pasted(
    view: Example, cutout: np.ndarray, centre: np.ndarray, random: np.random.Generator
) -> Example:
    """Paints on the view's image, unless that would hide most of an object, or much of an actor."""
    size = np.array(cutout.shape[1::-1])
    corner = (centre - size / 2).astype(int)
    box, others = np.r_[corner, corner + size], view.objects[:, :4]
    may_hide = np.where(view.objects[:, 5] > 1, 0.3, 0.65) * area(others)
    outside = (corner < 0).any() or (box[2:] > view.image.shape[1::-1]).any()
    if outside or (intersection(box, others) > may_hide).any():
        return view
    colour = cv2.GaussianBlur(
        np.ascontiguousarray(cutout[..., :3]), (3, 3), random.uniform(0.3, 0.8)
    )
    region, alpha = view.image[box[1] : box[3], box[0] : box[2]], cutout[..., 3:] / np.float32(255)
    region[:] = np.clip(alpha * colour * random.uniform(0.6, 1.1) + (1 - alpha) * region, 0, 255)
    margin = 0.012 * size[1] * np.array([-1, -1, 1, 1])  # as the labels leave
    return replace(view, objects=np.vstack([view.objects, rows_of(box[None] + margin, PLAYER)]))
