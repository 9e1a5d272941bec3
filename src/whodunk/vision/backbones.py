"""Pretrained networks behind one interface. Each takes RGB in 0-255, shaped [N, 3, H, W]."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from whodunk.core.hardware import device
from whodunk.errors import UserError
from whodunk.io.weights import locate_weights


class Backbone(nn.Module):
    dim: int  # of what `head` and `forward` give
    stride: int  # pixels to a cell of the feature map
    mean: Tensor
    std: Tensor

    def __init__(self) -> None:
        super().__init__()
        for name, rgb in {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}.items():
            self.register_buffer(name, 255 * torch.tensor(rgb).view(3, 1, 1), persistent=False)

    def feature_map(self, images: Tensor) -> Tensor:
        """[N, C, H / stride, W / stride], for images of any size."""
        raise NotImplementedError

    def head(self, maps: Tensor) -> Tensor:
        """[N, dim] from feature maps or regions of them: fc7 where there is one, else the mean."""
        return maps.mean((2, 3))

    def forward(self, images: Tensor) -> Tensor:
        return self.head(self.feature_map(images))

    def normalise(self, images: Tensor) -> Tensor:
        scaled = (images.to(self.mean.device).float() - self.mean) / self.std
        return scaled.contiguous(memory_format=torch.channels_last)


class FullyConnected(Backbone):
    """VGG16 and AlexNet, whose feature is fc7."""

    dim = 4096

    def __init__(self, convolutions: nn.Module, fc: nn.Module, grid: int) -> None:
        super().__init__()
        self.convolutions, self.fc, self.grid, self.stride = convolutions, fc, grid, 32

    def feature_map(self, images: Tensor) -> Tensor:
        return self.convolutions(self.normalise(images))

    def head(self, maps: Tensor) -> Tensor:
        return self.fc(nn.functional.adaptive_avg_pool2d(maps, self.grid).flatten(1))


class TimmConvolutional(Backbone):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network, self.stride = network, 32
        self.dim = int(network.num_features)  # type: ignore[arg-type]

    def feature_map(self, images: Tensor) -> Tensor:
        return self.network.forward_features(self.normalise(images))  # type: ignore[operator]


class Dinov2(Backbone):
    """`forward` gives the class token, and `feature_map` the patch tokens."""

    def __init__(self, network: Callable[[Tensor], Any], config: Mapping[str, Any]) -> None:
        super().__init__()
        self.network, self.dim, self.stride = network, config["hidden_size"], config["patch_size"]

    def feature_map(self, images: Tensor) -> Tensor:
        rows, columns = (side // self.stride for side in images.shape[2:])
        return self._tokens(images)[:, 1:].transpose(1, 2).unflatten(2, (rows, columns))

    def forward(self, images: Tensor) -> Tensor:
        return self._tokens(images)[:, 0]

    def _tokens(self, images: Tensor) -> Tensor:
        return self.network(self.normalise(images))[0]


def load_backbone(name: str, int8: bool = False) -> Backbone:
    """By hub name or folder (DINOv2, or a timm CNN), or `alexnet`, or a file of its weights.

    `int8` applies to DINOv2 on a CPU, which then cannot learn.
    """
    is_alexnet = name == "alexnet" or Path(name).expanduser().is_file()
    backbone = _alexnet(name) if is_alexnet else _from_folder(name, int8)
    return backbone.to(device(), memory_format=torch.channels_last).eval()  # type: ignore[call-overload]


def _from_folder(name: str, int8: bool) -> Backbone:
    folder = locate_weights(name)
    try:
        described = json.loads((folder / "config.json").read_bytes())
        if described.get("model_type") == "dinov2":
            return _dinov2(described, folder, int8)
        return _timm(described["architecture"], folder)
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise UserError(
            f"The backbone {name} cannot be loaded ({error!r:.200}). Give DINOv2 or a timm CNN, "
            "by hub name or as a folder with config.json and model.safetensors."
        ) from None


def _dinov2(config: Mapping[str, Any], folder: Path, int8: bool) -> Backbone:
    if int8 and device().type == "cpu" and (folder / "model.safetensors").is_file():
        from whodunk.vision.int8 import Int8Dinov2, can_quantise

        weights = load_file(folder / "model.safetensors")
        if can_quantise(config, weights):
            return Dinov2(Int8Dinov2(config, weights), config)

    from transformers import Dinov2Model, logging

    logging.disable_progress_bar()
    return Dinov2(Dinov2Model.from_pretrained(folder, use_safetensors=True), config)


def _timm(architecture: str, folder: Path) -> Backbone:
    import timm

    weights = load_file(folder / "model.safetensors")
    if not architecture.startswith("vgg"):
        network = timm.create_model(architecture, num_classes=0)
        if hasattr(network, "patch_embed"):
            raise ValueError(f"{architecture} is a transformer")
        network.load_state_dict({key: weights[key] for key in network.state_dict()})
        return TimmConvolutional(network)
    with torch.device("meta"):  # initialising 138 million weights takes seconds
        network = timm.create_model(architecture)
        fc = nn.Sequential(nn.Linear(25088, 4096), nn.ReLU(), nn.Linear(4096, 4096), nn.ReLU())
    network.load_state_dict(weights, assign=True)
    # timm keeps fc6 and fc7 as convolutions, which run far slower than matrix products.
    for layer, key in ((fc[0], "pre_logits.fc1"), (fc[2], "pre_logits.fc2")):
        state = {"weight": weights[f"{key}.weight"].flatten(1), "bias": weights[f"{key}.bias"]}
        layer.load_state_dict(state, assign=True)
    return FullyConnected(network.get_submodule("features"), fc, grid=7)


def _alexnet(name: str) -> Backbone:
    from torchvision.models import AlexNet_Weights, alexnet

    try:
        if name == "alexnet":
            network = alexnet(weights=AlexNet_Weights.IMAGENET1K_V1, progress=False)
        else:
            network = alexnet()
            network.load_state_dict(torch.load(Path(name).expanduser(), "cpu", weights_only=True))
    except Exception as error:  # downloading and unpickling raise many unrelated kinds
        raise UserError(
            f"AlexNet's weights ({name}) could not be loaded: {error}. Set features.backbone "
            f"to a copy of {AlexNet_Weights.IMAGENET1K_V1.url}."
        ) from None
    return FullyConnected(network.features, network.classifier[:6], grid=6)
