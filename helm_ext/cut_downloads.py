"""HELM takes a hub tokenizer from the local cache if anything of the model is there, as after a cut download."""

from contextlib import suppress
from functools import cache, wraps
from typing import Any

from helm.benchmark import model_deployment_registry as registry


@cache
def install() -> None:
    """Waits until HELM looks for a deployment such as huggingface/ORG/NAME, as importing transformers takes seconds."""
    if stock := getattr(registry, "discover_model_deployment_generators", None):

        @wraps(stock)
        def discover() -> None:
            _complete_tokenizers()
            stock()

        registry.discover_model_deployment_generators = discover


@cache
def _complete_tokenizers() -> None:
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
