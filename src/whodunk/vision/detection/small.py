"""The default detector: a cut MobileNetV3 that scores and boxes each kind at every 8th pixel."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, pad

from whodunk.vision.detection.kinds import KINDS
from whodunk.vision.layers import Found, convolution, standardise

STRIDE = 8
LEVELS = {2: 40, 4: 112, 5: 160}  # the stages that end at strides 8, 16 and 32, and their widths


class SmallDetector(nn.Module):
    def __init__(self) -> None:
        import timm

        super().__init__()
        mobile = timm.create_model("mobilenetv3_large_100", drop_path_rate=0.1)
        self.stem = nn.Sequential(mobile.conv_stem, mobile.bn1)
        # Without the last block, the weights fit in 5 MB.
        self.stages = nn.ModuleList([*mobile.blocks[:5], mobile.blocks[5][:2]])
        self.lateral = nn.ModuleList(convolution(width, 96, 1) for width in LEVELS.values())
        self.merge = nn.ModuleList(convolution(96, width, 3) for width in (64, 96, 96))
        last = nn.Conv2d(64, 5 * len(KINDS), 1)
        nn.init.constant_(last.bias[: len(KINDS)], -4.6)  # type: ignore[index]
        self.head = nn.Sequential(convolution(64, 64, 3), convolution(64, 64, 3), last)

    def forward(self, images: Tensor) -> Found:
        boxes, logits, _ = self.dense(images)
        kinds = torch.arange(len(KINDS), device=logits.device)[:, None].expand_as(logits)
        return boxes.flatten(1, 2), logits.sigmoid().flatten(1), kinds.flatten(1)

    def dense(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Boxes [B, kinds, cells, 4], logits [B, kinds, cells], and their places [cells, 2]."""
        height, width = images.shape[2:]
        x = self.stem(
            standardise(pad(images, (0, 31 - (width - 1) % 32, 0, 31 - (height - 1) % 32)))
        )
        maps = []
        for number, stage in enumerate(self.stages):
            x = stage(x)
            if number in LEVELS:
                maps.append(x)
        x = self.merge[2](self.lateral[2](maps[2]))
        for level in (1, 0):
            x = self.merge[level](self.lateral[level](maps[level]) + interpolate(x, scale_factor=2))
        x = self.head[:-1](x)
        with torch.autocast(x.device.type, enabled=False):  # bf16 would round boxes and tie scores
            x = self.head[-1](x.float())
        axes = [STRIDE * (torch.arange(side, device=x.device) + 0.5) for side in x.shape[2:]]
        places = torch.stack(torch.meshgrid(*axes, indexing="ij")[::-1], -1).flatten(0, 1)
        logits, sides = x[:, : len(KINDS)].flatten(2), x[:, len(KINDS) :]
        sides = sides.reshape(x.shape[0], len(KINDS), 4, -1).transpose(2, 3)
        reach = 3 * STRIDE * sides.clamp(max=5).exp()
        return torch.cat([places - reach[..., :2], places + reach[..., 2:]], -1), logits, places
