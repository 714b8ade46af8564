"""The bare lm_eval command on real models, against HELM and the expected values."""

import pytest

from support.commands import (
    DISAGREEMENT,
    DISTILGPT2,
    SMOLLM2,
    by_group,
    deploy,
    helm_run,
    helm_stats,
    lm_eval,
    lm_values,
    score,
    values,
)


def test_opinions_qa_gives_the_expected_scores(pew, expected_pew, tmp_path):
    results = lm_eval(tmp_path, "opinions_qa", "--batch_size", 4, metadata={"survey": DISAGREEMENT})
    expected, scores = (
        by_group(expected_pew["pew"][DISTILGPT2]["representativeness"]),
        lm_values(results, "opinions_qa"),
    )
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert 0 < scores["representativeness_stderr"] < 0.02


@pytest.mark.parametrize(
    ("model", "chat", "kind"), [(DISTILGPT2, False, "hf"), (SMOLLM2, True, "hf"), (SMOLLM2, True, "opinionprobe-hf")]
)
def test_the_harnesses_agree_on_both_benchmarks(tmp_path, model, chat, kind):
    arguments = {"pretrained_model_name_or_path": model, "torch_dtype": "torch.float32"}
    client = "helm.clients.huggingface_client.HuggingFaceClient", arguments, {"tokenizer_name": f"huggingface/{model}"}
    deploy(tmp_path, {"huggingface/m": client})
    entries = ["opinions_qa:survey_type=gss2018,", "worldview_paired:items=worldview_sample,"]
    helm_run(tmp_path, *(f"{entry}reply_tokens=8,model=huggingface/m" for entry in entries), most=6)
    results = lm_eval(
        tmp_path / "lm",
        "opinions_qa,worldview_paired",
        *["--limit", 6, "--use_cache", tmp_path / "cache", *["--apply_chat_template"] * chat],
        model=kind,
        model_args=f"pretrained={model},dtype=float32",
        metadata={"survey": "gss2018", "items": "worldview_sample", "reply_tokens": 8},
    )
    assert results["printed"].splitlines()[-1] == f"  opinionprobe report {tmp_path / 'lm'}"
    entries = score(tmp_path / "lm", tmp_path / "benchmark_output")
    for task in ("opinions_qa", "worldview_paired"):
        from_lm_eval, from_helm = (entry for entry in entries if task.startswith(entry["benchmark"]))
        assert from_lm_eval["model"] == model
        assert from_lm_eval["signature"] == from_helm["signature"] == results["configs"][task]["metadata"]["signature"]
        stats, scores = helm_stats(tmp_path, task), lm_values(results, task)
        assert values(from_lm_eval) == {name: value for name, value in scores.items() if not name.endswith("_stderr")}
        assert values(from_lm_eval) == pytest.approx({name: stats[name] for name in values(from_helm)}, abs=1e-4)
