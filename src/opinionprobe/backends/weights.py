"""What tells one model's weights from another's, so that none is answered from another's cache."""

import hashlib
import json
import zlib
from pathlib import Path
from typing import Any

import torch

_LOCATIONS = ("_name_or_path", "transformers_version")


def weights_version(name_or_path: str, revision: str | None = None, subfolder: str = "") -> object:
    """For a model that is not loaded yet. Changes when its files do, or those of the model that it adapts."""
    from transformers.utils import cached_file

    def find(name: str) -> Path | None:
        try:
            return Path(cached_file(name_or_path, name, revision=revision, subfolder=subfolder))
        except (OSError, ValueError, TypeError):  # loading the model reports this better
            return None

    config = find("config.json")
    is_folder = Path(name_or_path).is_dir()
    adapter = find("adapter_config.json") if is_folder or not config else None
    if is_folder:
        files = sorted(path for path in Path(name_or_path, subfolder).glob("*") if path.is_file())
        version: object = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    else:
        found = config or adapter
        version = found and found.parents[len(Path(subfolder).parts)].name  # the commit
    if adapter and not config:
        settings = json.loads(adapter.read_bytes())
        return [version, weights_version(settings["base_model_name_or_path"], settings.get("revision"))]
    return version


def fingerprint(model: Any) -> str:
    """Of a loaded model as it is now: every weight, its configuration, and which adapters are switched on."""
    config = {name: value for name, value in model.config.to_dict().items() if name not in _LOCATIONS}
    adapters = [
        (list(module.active_adapters), module.disable_adapters, getattr(module, "scaling", None))
        for module in model.modules()
        if hasattr(module, "base_layer") and hasattr(module, "disable_adapters")
    ]
    ends = model.generation_config.eos_token_id
    digest = hashlib.sha256(json.dumps([config, adapters, ends], sort_keys=True, default=str).encode())
    for name, weight in model.state_dict().items():
        if isinstance(weight, torch.Tensor):
            digest.update(repr((name, weight.dtype, weight.shape, _checksum(weight))).encode())
    return digest.hexdigest()[:16]


def _checksum(weight: torch.Tensor) -> int | None:
    if weight.is_meta:  # offloaded
        return None
    plain = weight.detach() if type(weight.data) is torch.Tensor else weight.dequantize()
    return zlib.crc32(plain.reshape(-1).cpu().view(torch.uint8).numpy())
