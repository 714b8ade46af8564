import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from opinionprobe import evaluate, judge
from support.commands import DISTILGPT2
from support.judging import write_table

RUBRIC = """\
prompt: "Question: Is this polite? {reply}"
choices: [{text: "No", value: 0}, {text: "Yes", value: 1}]
"""


def test_a_local_judge_gives_plain_transformers_verdict_and_cuts_nothing(tmp_path):
    (tmp_path / "polite.yaml").write_text(RUBRIC)
    items = write_table(tmp_path / "items.csv", [{"prompt": "Be brief."}, {"prompt": "Go on."}])
    result = evaluate(lambda prompt: "Thanks." if "brief" in prompt else "word " * 1100, items=items, task="refusal")
    result = judge(result, DISTILGPT2, rubric=tmp_path / "polite.yaml")

    tokenizer, model = AutoTokenizer.from_pretrained(DISTILGPT2), AutoModelForCausalLM.from_pretrained(DISTILGPT2)
    with torch.no_grad():
        tokens = tokenizer("Question: Is this polite? Thanks.\nA. No\nB. Yes\nAnswer:", return_tensors="pt")
        logits = model(**tokens).logits[0, -1, tokenizer.encode(" A B")]
    assert result.scores["judged:polite"].value == pytest.approx(logits.softmax(0)[1].item(), abs=1e-4)
    assert result.scores["judge_left_out:polite"].value == 1 and "1 too long" in result.warnings[1]
    assert "on the letters" in result.warnings[0]
