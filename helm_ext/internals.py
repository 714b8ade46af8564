"""Every private name of HELM's that we use. tests/helm/test_contract.py holds HELM to each."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from helm.benchmark import run_spec, runner


def replace_run_spec_function(name: str, function: Callable[..., Any]) -> None:
    """The public decorator refuses a name that is taken, and stock HELM has `opinions_qa`."""
    run_spec.discover_run_spec_functions()
    run_spec._REGISTERED_RUN_SPEC_FUNCTIONS[name] = function


def current_run_folder(eval_cache_path: str) -> Path:
    """A metric is told only where the suite's `eval_cache` is."""
    return Path(eval_cache_path).parent / runner._get_current_run_spec_name()


def context_of(tokenizer_service: Any) -> Any:
    return tokenizer_service._context


def client_of(context: Any, deployment: str) -> Any:
    """The client as HELM builds it, with the deployment's address and credentials."""
    return context.client._get_client(deployment)


def served_name(client: Any, request: Any) -> str:
    return str(client._get_model_for_request(request))


def hugging_face_parts(client: Any, model: str) -> tuple[str, dict[str, Any], Any, bool]:
    """A Hugging Face client's model path, loading arguments and wrapped tokenizer, and whether it is a chat model."""
    path = client._pretrained_model_name_or_path or model
    return path, dict(client._kwargs), client._wrapped_tokenizer, bool(client._apply_chat_template)
