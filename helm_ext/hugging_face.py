"""A deployment on one of HELM's two local Hugging Face clients, as a local model of ours."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import transformers
from helm.clients.huggingface_client import HuggingFaceServerFactory

from opinionprobe.backends.hugging_face import local_model, with_dtype
from opinionprobe.backends.local import LocalModel
from opinionprobe.backends.request import ModelOptions, ModelStyle
from opinionprobe.helm_ext import internals


def from_client(client: Any, name: str, window: int | None, options: ModelOptions) -> tuple[LocalModel, ModelStyle]:
    path, own_arguments, wrapped_tokenizer, chat = internals.hugging_face_parts(client, name)
    arguments = with_dtype(own_arguments)
    if arguments != own_arguments:  # other scenarios must get the model as HELM would load it
        name = f"{name} in float32"

    def load() -> Any:
        return HuggingFaceServerFactory.get_server(name, path, wrapped_tokenizer, **arguments).model

    with wrapped_tokenizer as tokenizer:
        return local_model(load, tokenizer, path, arguments, chat=chat, window=window, options=options)


def from_pipeline_arguments(
    settings: Mapping[str, Any], name: str, window: int | None, options: ModelOptions
) -> tuple[LocalModel, ModelStyle]:
    """The pipeline client itself is not built, as that loads the weights even for a dry or a cached run."""
    arguments = with_dtype(settings)
    path, chat = (
        arguments.pop("pretrained_model_name_or_path", None) or name,
        arguments.pop("apply_chat_template", None),
    )
    access = {key: arguments[key] for key in ("revision", "token", "trust_remote_code") if key in arguments}
    tokenizer = transformers.AutoTokenizer.from_pretrained(arguments.get("tokenizer", path), **access)
    chat = bool(tokenizer.chat_template) if chat is None else chat
    return local_model(
        lambda: _pipeline_model(path, json.dumps(arguments)),
        tokenizer,
        path,
        arguments,
        chat=chat,
        window=window,
        options=options,
    )


@lru_cache(maxsize=1)
def _pipeline_model(path: str, arguments: str) -> Any:
    return transformers.pipeline("text-generation", model=path, **json.loads(arguments)).model
