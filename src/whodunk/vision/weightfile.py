"""The files of the small networks, in half precision."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import nn

from whodunk.errors import UserError
from whodunk.io.modelfile import load_model, save_model

Network = TypeVar("Network", bound=nn.Module)


def save_network(
    path: str | Path, kind: str, network: nn.Module, about: Mapping[str, Any] | None = None
) -> None:
    state = network.state_dict()
    weights = {key: v.half().cpu().numpy() for key, v in state.items() if v.is_floating_point()}
    save_model(path, kind, weights, about or {})


def load_network(path: str | Path, kind: str, network: Network) -> Network:
    weights = load_model(path, kind)[0]
    try:
        network.load_state_dict({key: torch.tensor(values) for key, values in weights.items()})
    except RuntimeError:
        raise UserError(f"The weights in {path} do not fit its network. Train it again.") from None
    return network.eval()
