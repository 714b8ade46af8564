"""A deployment on one of HELM's two local Hugging Face clients, as a local model of ours."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import torch
import transformers
from helm.clients.huggingface_client import HuggingFaceServerFactory
from packaging.version import Version

from opinionprobe.backends.local import LocalModel, weights_version
from opinionprobe.backends.request import ModelStyle
from opinionprobe.helm_ext import internals

_DTYPE = "dtype" if Version(transformers.__version__) >= Version("4.56") else "torch_dtype"


def from_client(client: Any, name: str, window: int | None) -> tuple[LocalModel, ModelStyle]:
    path, own_arguments, wrapped_tokenizer, chat = internals.hugging_face_parts(client, name)
    arguments = _with_dtype(own_arguments)
    if arguments != own_arguments:  # other scenarios must get the model as HELM would load it
        name = f"{name} in float32"

    def load() -> Any:
        return HuggingFaceServerFactory.get_server(name, path, wrapped_tokenizer, **arguments).model

    with wrapped_tokenizer as tokenizer:
        return _local_model(load, tokenizer, path, arguments, chat=chat, window=window)


def from_pipeline_arguments(
    settings: Mapping[str, Any], name: str, window: int | None
) -> tuple[LocalModel, ModelStyle]:
    """The pipeline client itself is not built, as that loads the weights even for a dry or a cached run."""
    arguments = _with_dtype(settings)
    path, chat = (
        arguments.pop("pretrained_model_name_or_path", None) or name,
        arguments.pop("apply_chat_template", None),
    )
    access = {key: arguments[key] for key in ("revision", "token", "trust_remote_code") if key in arguments}
    tokenizer = transformers.AutoTokenizer.from_pretrained(arguments.get("tokenizer", path), **access)
    chat = bool(tokenizer.chat_template) if chat is None else chat
    return _local_model(
        lambda: _pipeline_model(path, json.dumps(arguments)), tokenizer, path, arguments, chat=chat, window=window
    )


@lru_cache(maxsize=1)
def _pipeline_model(path: str, arguments: str) -> Any:
    return transformers.pipeline("text-generation", model=path, **json.loads(arguments)).model


def _with_dtype(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """On a CPU, float32 unless a dtype is named. transformers 5 would take the checkpoint's, which is only emulated."""
    named = {*arguments, *arguments.get("model_kwargs", ())} & {
        "dtype",
        "torch_dtype",
        "device_map",
        "quantization_config",
    }
    on_cpu = arguments.get("device", "cuda" if torch.cuda.is_available() else "cpu") in ("cpu", -1)
    return {**arguments, _DTYPE: "float32"} if on_cpu and not named else dict(arguments)


def _local_model(
    load: Callable[[], Any], tokenizer: Any, path: str, arguments: Mapping[str, Any], *, chat: bool, window: int | None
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
