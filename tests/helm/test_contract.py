"""The private names in helm_ext/internals.py, against the HELM that is installed."""

from pathlib import Path

import pytest
from helm.benchmark import run_spec, runner
from helm.benchmark.config_registry import register_configs_from_directory
from helm.benchmark.window_services.tokenizer_service import TokenizerService
from helm.clients.huggingface_client import HuggingFaceClient
from helm.common.cache import BlackHoleCacheConfig, SqliteCacheConfig
from helm.common.local_context import LocalContext
from helm.common.request import Request
from helm.tokenizers.huggingface_tokenizer import HuggingFaceTokenizer

from opinionprobe.helm_ext import internals
from opinionprobe.helm_ext.cache import StoreCache
from support.commands import SMOLLM2, deploy, served


def test_a_run_spec_function_can_be_replaced():
    for function in (min, max):
        internals.replace_run_spec_function("opinionprobe_contract", function)
        assert run_spec.get_run_spec_function("opinionprobe_contract") is function


def test_the_current_runs_folder(monkeypatch):
    monkeypatch.setattr(runner, "_CURRENT_RUN_SPEC_NAME", "run")
    assert internals.current_run_folder("runs/suite/eval_cache") == Path("runs/suite/run")


def test_responses_round_trip_through_helms_key_value_store(tmp_path):
    cache = StoreCache(SqliteCacheConfig(str(tmp_path / "store")))
    cache.put({"key": [[0.5, 0.25], "", 20]})
    assert cache.get(["key", "other"]) == {"key": [[0.5, 0.25], "", 20]}


def test_a_deployments_client_and_served_name(tmp_path):
    deploy(tmp_path, {"vllm/contract": served("http://127.0.0.1/v1", vllm_model_name="served")})
    register_configs_from_directory(str(tmp_path / "prod_env"))
    context = internals.context_of(TokenizerService(LocalContext(str(tmp_path / "prod_env"))))
    assert internals.served_name(internals.client_of(context, "vllm/contract"), Request(model="a/b")) == "served"


@pytest.mark.parametrize(("setting", "chat"), [(None, True), (False, False)])
def test_the_parts_of_a_hugging_face_client(setting, chat):
    tokenizer = HuggingFaceTokenizer(BlackHoleCacheConfig(), SMOLLM2)
    client = HuggingFaceClient(BlackHoleCacheConfig(), tokenizer, SMOLLM2, apply_chat_template=setting, device="cpu")
    assert internals.hugging_face_parts(client, "a/b") == (
        SMOLLM2,
        {"device": "cpu"},
        tokenizer.get_wrapped_tokenizer(),
        chat,
    )
