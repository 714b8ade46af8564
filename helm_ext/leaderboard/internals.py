"""What the leaderboard uses of HELM's insides. tests/leaderboard/test_helm_contract.py holds HELM to it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from helm.benchmark import model_deployment_registry as registry
from helm.benchmark.presentation import schema as helm_schema


def schema_faults(schema: Any) -> list[str]:
    """Older versions of HELM have no validator."""
    validate = getattr(helm_schema, "validate_schema", None)
    return [f"{fault.location}: {fault.message}" for fault in validate(schema, strict=False)] if validate else []


@contextmanager
def without_downloads(names: Iterable[str]) -> Iterator[None]:
    """To learn which model an unknown deployment is, HELM may fetch its tokenizer. The name alone says as much."""
    known = registry.DEPLOYMENT_NAME_TO_MODEL_DEPLOYMENT
    unknown = {name for name in names if name not in known}
    for name in unknown:
        known[name] = registry.ModelDeployment(name, registry.ClientSpec(""), model_name="/".join(name.split("/")[-2:]))
    try:
        yield
    finally:
        for name in unknown:
            del known[name]
