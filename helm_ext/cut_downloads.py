"""HELM takes a hub tokenizer from the local cache if anything of the model is there, as after a cut download."""

from contextlib import suppress
from functools import cache, wraps
from typing import Any


@cache
def install() -> None:
    from helm.tokenizers.huggingface_tokenizer import HuggingFaceTokenizer
    from transformers import AutoTokenizer

    stock = HuggingFaceTokenizer.create_tokenizer

    @wraps(stock)
    def create_tokenizer(pretrained_model_name_or_path: str, **settings: Any) -> Any:
        # Without its files a tokenizer has an empty vocabulary or fails in its own way, depending on the version.
        with suppress(TypeError, ValueError, AttributeError, ImportError):
            wrapped = stock(pretrained_model_name_or_path, **settings)
            with wrapped as tokenizer:
                if tokenizer.encode("A") != tokenizer.encode("B"):
                    return wrapped
        AutoTokenizer.from_pretrained(pretrained_model_name_or_path, **settings)  # fetches what is missing
        return stock(pretrained_model_name_or_path, **settings)

    HuggingFaceTokenizer.create_tokenizer = staticmethod(create_tokenizer)
