"""What can be told of a backbone's name without a network."""

import difflib
import json
import re
from collections.abc import Sequence
from pathlib import Path

from whodunk.grounding.features.settings import FeatureSettings

DINOV2 = [f"facebook/dinov2-{size}" for size in ("small", "base", "large", "giant")]
FILES = ("config.json", "model.safetensors")
KINDS = (
    f"Give DINOv2 ({FeatureSettings().backbone}) or a timm CNN (timm/vgg16.tv_in1k), by hub name "
    "or as a folder, or alexnet. Write null for none."
)


def backbone_problem(name: str) -> str | None:
    """None also where only the hub can tell, as for another's copy of a network."""
    local = Path(name).expanduser()
    if name in ("alexnet", *DINOV2) or local.is_file():
        return None
    if local.is_dir():
        if missing := [file for file in FILES if not (local / file).is_file()]:
            return f"that folder has no {missing[0]}. {KINDS}"
        return _kind_problem(local / FILES[0])
    is_path = name.startswith((".", "/", "~")) or local.suffix in (".pth", ".pt", ".safetensors")
    if is_path or not re.fullmatch(r"[\w.-]+(/[\w.-]+)?", name):
        return f"there is no such file or folder, and it is no hub name. {KINDS}"

    from huggingface_hub import try_to_load_from_cache

    if "--" not in name and ".." not in name:
        cached = try_to_load_from_cache(name, FILES[0])
        if isinstance(cached, str):
            return _kind_problem(Path(cached))
    owner, _, model = name.lower().rpartition("/")
    if owner == "facebook":
        is_other_dinov2 = model.startswith("dinov2-") and "imagenet1k" in model
        return None if is_other_dinov2 else _unknown(name, DINOV2)
    if owner in ("timm", ""):
        import timm  # which takes seconds

        known = [f"timm/{each}" for each in timm.list_pretrained()]
        if name not in known:
            return _unknown(name, [*DINOV2, *known])
        return _transformer_problem(model)
    return None


def _kind_problem(path: Path) -> str | None:
    try:
        described = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        return f"its {path.name} cannot be read. Download it again."
    if described.get("model_type") == "dinov2" or "architecture" in described:
        return None
    return f"it is a {described.get('model_type', 'network')}, which is no backbone here. {KINDS}"


def _transformer_problem(model: str) -> str | None:
    import timm
    import torch

    with torch.device("meta"):  # only its shape is wanted
        is_transformer = hasattr(timm.create_model(model), "patch_embed")
    return f"it is a transformer other than DINOv2. {KINDS}" if is_transformer else None


def _unknown(name: str, known: Sequence[str]) -> str:
    model = name.lower().rpartition("/")[2]
    begun = [each for each in known if re.match(rf"\w+/{re.escape(model)}([.-]|$)", each)]
    meant = begun or difflib.get_close_matches(name, known, n=1, cutoff=0.8)
    return "there is no such backbone. " + (f"Did you mean {meant[0]}?" if meant else KINDS)
