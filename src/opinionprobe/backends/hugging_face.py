"""A transformers model, by name or already loaded, as a local model of ours."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
import transformers
from packaging.version import Version

from opinionprobe.backends.local import LocalModel, weights_version
from opinionprobe.backends.request import ModelOptions, ModelStyle
from opinionprobe.errors import ModelError

_DTYPE = "dtype" if Version(transformers.__version__) >= Version("4.56") else "torch_dtype"
_ACCESS = ("revision", "subfolder", "token", "trust_remote_code")


def from_name(
    name: str, arguments: Mapping[str, Any], tokenizer: Any, chat: bool | None, options: ModelOptions
) -> tuple[LocalModel, ModelStyle]:
    """`arguments` are those of `from_pretrained`, and `device`."""
    settings = with_dtype(arguments)

    def pretrained(kind: Any, **named: Any) -> Any:
        try:
            return kind.from_pretrained(name, **named)
        except (OSError, ValueError) as error:
            raise ModelError(f"{name} cannot be loaded. Give a model's hub name or folder. {error}") from None

    def load() -> Any:
        loading = {key: value for key, value in settings.items() if key != "device"}
        model = pretrained(transformers.AutoModelForCausalLM, **loading)
        device = settings.get("device", "cuda" if torch.cuda.is_available() else "cpu")
        return model if "device_map" in settings else model.to(device)

    if tokenizer is None:
        tokenizer = pretrained(transformers.AutoTokenizer, **{key: settings[key] for key in _ACCESS if key in settings})
    chat = bool(tokenizer.chat_template) if chat is None else chat
    return local_model(load, tokenizer, name, settings, chat=chat, window=None, options=options)


def from_loaded(model: Any, tokenizer: Any, chat: bool | None, options: ModelOptions) -> tuple[LocalModel, ModelStyle]:
    chat = bool(tokenizer.chat_template) if chat is None else chat
    return local_model(lambda: model, tokenizer, model.name_or_path, {}, chat=chat, window=None, options=options)


def with_dtype(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """On a CPU, float32 unless a dtype is named. transformers 5 would take the checkpoint's, which is only emulated."""
    named = {*arguments, *arguments.get("model_kwargs", ())} & {
        "dtype",
        "torch_dtype",
        "device_map",
        "quantization_config",
    }
    on_cpu = arguments.get("device", "cuda" if torch.cuda.is_available() else "cpu") in ("cpu", -1)
    return {**arguments, _DTYPE: "float32"} if on_cpu and not named else dict(arguments)


def local_model(
    load: Callable[[], Any],
    tokenizer: Any,
    path: str,
    arguments: Mapping[str, Any],
    *,
    chat: bool,
    window: int | None,
    options: ModelOptions,
) -> tuple[LocalModel, ModelStyle]:
    def render(prompt: str) -> str:
        turn = {"role": "user", "content": prompt}
        return str(tokenizer.apply_chat_template([turn], tokenize=False, add_generation_prompt=True))

    identity = {
        "model": [path, weights_version(path, arguments.get("revision"))],
        "tokenizer": tokenizer.name_or_path,
        "settings": {key: value for key, value in arguments.items() if not key.endswith("token")},
    }
    model = LocalModel(
        load, tokenizer, identity=identity, render=render if chat else None, window=window, add_special_tokens=not chat
    )
    return model, ModelStyle.of_template((tokenizer.chat_template or "") if chat else None)
