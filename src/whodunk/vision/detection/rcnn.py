"""torchvision's Faster R-CNN (Ren et al., 2015), with a feature pyramid on a timm backbone."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torchvision.models.detection import FasterRCNN
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.transform import GeneralizedRCNNTransform
from torchvision.ops import FeaturePyramidNetwork, MultiScaleRoIAlign

from whodunk.errors import UserError
from whodunk.vision.detection.detector import MIN_SCORE
from whodunk.vision.detection.kinds import KINDS
from whodunk.vision.layers import Found, standardise

LEVELS = ["8", "16", "32"]  # by stride
ANCHOR_SIZES = (16, 28, 48), (64, 88, 120), (160, 240, 360)
ANCHOR_SHAPES = 1.0, 2.5  # height over width: balls and baskets, and people


class Pyramid(nn.Module):
    out_channels = 128

    def __init__(self, architecture: str, imagenet: dict[str, Tensor] | None) -> None:
        import timm

        super().__init__()
        # timm would take a name with a prefix for an address from which to download.
        if not architecture.isidentifier() or not timm.is_model(architecture):
            raise UserError(f"{architecture!r} is not a timm network. Choose a CNN such as ResNet.")
        loading = {"pretrained": True, "pretrained_cfg_overlay": {"state_dict": imagenet}}
        self.body = timm.create_model(
            architecture,
            features_only=True,
            out_indices=(-3, -2, -1),
            **(loading if imagenet else {}),
        )
        if self.body.feature_info.reduction() != [int(stride) for stride in LEVELS]:
            raise UserError(
                f"{architecture} has no pyramid of features. Choose a CNN such as ResNet."
            )
        self.top_down = FeaturePyramidNetwork(self.body.feature_info.channels(), self.out_channels)

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        return self.top_down(dict(zip(LEVELS, self.body(standardise(images)), strict=True)))


class OnlyPadding(GeneralizedRCNNTransform):
    """The pictures are scaled already."""

    def resize(self, image: Tensor, target: Any = None) -> tuple[Tensor, Any]:
        return image, target


class FasterRcnn(nn.Module):
    def __init__(self, architecture: str, imagenet: dict[str, Tensor] | None = None) -> None:
        super().__init__()
        self.architecture = architecture
        self.model = FasterRCNN(
            Pyramid(architecture, imagenet),
            1 + len(KINDS),  # with the background
            rpn_anchor_generator=AnchorGenerator(ANCHOR_SIZES, (ANCHOR_SHAPES,) * len(LEVELS)),
            rpn_post_nms_top_n_train=1000,
            rpn_post_nms_top_n_test=300,
            box_roi_pool=MultiScaleRoIAlign(LEVELS, 7, 2, canonical_scale=112),
            box_batch_size_per_image=256,
            box_score_thresh=MIN_SCORE,
            box_nms_thresh=0.6,
        )
        self.model.transform = OnlyPadding(0, 0, image_mean=[0, 0, 0], image_std=[1, 1, 1])

    def forward(self, images: Tensor) -> Found:
        found = self._run(images)
        boxes, scores, labels = (
            pad_sequence([one[key] for one in found], batch_first=True)
            for key in ("boxes", "scores", "labels")
        )
        return boxes, scores, labels - 1

    def loss(self, images: Tensor, objects: Tensor) -> Tensor:
        """`objects` has rows [B, N, 6] of corners, kind and weight. Padding has the kind -1."""
        present = [rows[rows[:, 4] >= 0] for rows in objects]
        targets = [{"boxes": rows[:, :4], "labels": rows[:, 4].long() + 1} for rows in present]
        return torch.stack(list(self._run(images, targets).values())).sum()

    def _run(self, images: Tensor, targets: list[dict[str, Tensor]] | None = None) -> Any:
        # In bf16, torchvision would round the anchors, and so the boxes, to 4 pixels.
        with torch.autocast(images.device.type, enabled=False):
            return self.model(list(images), targets)
