"""`evaluate`, `opinionprobe-hf` and stock `hf` ask a local model alike, whatever its markers and defaults."""

import runpy

import pytest
import torch
import transformers
from lm_eval import evaluator, simple_evaluate
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager

from opinionprobe import OpinionProbeError, evaluate, read_reply
from opinionprobe.lm_eval_tasks.local_model import PackedModel
from opinionprobe.run import RECORD_KEY, Run
from support.thinkers import byte_tokenizer, saved, thinker
from support.tiny_models import plain, tiny, with_lora

TASKS = {"logprobs": "opinions_qa", "reply": "opinions_qa_gen", "sample": "opinions_qa_sampled"}
CLASSES = {"opinionprobe-hf": PackedModel, "hf": HFLM}
EVERYWHERE = pytest.mark.parametrize("way", ["evaluate", *CLASSES])
IN_LM_EVAL = pytest.mark.parametrize("way", CLASSES)
TEMPLATE = "{% for turn in messages %}{{ turn.role }}: {{ turn.content }} {% endfor %}{{ cue }}="
PROMPT = evaluate(lambda prompt: prompt, survey="gss2018", limit=1, elicit="reply").run.answers[0].replies[0]


@pytest.fixture(autouse=True)
def no_report_on_the_machine(monkeypatch):
    """It takes lm-eval longer than all the rest."""
    monkeypatch.setattr(evaluator, "add_env_info", lambda results: None)


def asked(way, folder, *, chat=True, cache=None, model_args=None, elicit="logprobs", **arguments):
    """The run of the survey's first question."""
    if way == "evaluate":
        settings = {"chat": chat, "cache": cache or False, "model_args": model_args, "elicit": elicit}
        return evaluate(folder, survey="gss2018", limit=1, **settings, **arguments).run
    model = CLASSES[way](folder, device="cpu", batch_size=8, **model_args or {})
    manager = TaskManager(include_defaults=False, metadata={"survey": "gss2018", **arguments})
    settings = {"limit": 1, "apply_chat_template": chat, "use_cache": cache and str(cache)}
    results = simple_evaluate(model, tasks=[TASKS[elicit]], task_manager=manager, **settings)
    return Run.from_dict(results["samples"][TASKS[elicit]][0][RECORD_KEY])


def choice(run):
    return read_reply(run.answers[0].replies[0], ["Yes", "No", "Maybe"]).index


def random_model(**changes):
    return tiny("llama", vocab_size=258, bos_token_id=0, eos_token_id=1, **changes)


def plain_letters(model, tokenizer, text, *, start=False):
    tokens = [0] * start + tokenizer.encode(text, add_special_tokens=False)
    space, *letters = tokenizer.encode(" ABCD", add_special_tokens=False)
    first = plain(model, tokens)
    best = torch.maximum(first[letters], first[space] + plain(model, tokens, [space])[letters])
    return pytest.approx(best.exp().tolist(), rel=1e-3)


@EVERYWHERE
@pytest.mark.parametrize("family", ["magistral", "gemma4", "qwen"])
def test_only_what_follows_the_thought_is_read(tmp_path, way, family):
    folder = saved(tmp_path, *thinker(family))
    assert choice(asked(way, folder, elicit="reply")) == 1
    assert choice(asked(way, folder, elicit="reply", reply_tokens=3 if family == "gemma4" else 2)) is None


@pytest.fixture(scope="module")
def harmony(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("harmony")
    maker = runpy.run_path(str(shared / "tools/make_thinker.py"))
    maker["build"](folder, maker["FORMATS"]["harmony"])
    return str(folder)


@EVERYWHERE
def test_gpt_oss_goes_on_past_the_end_of_its_first_message(harmony, way):
    assert choice(asked(way, harmony, elicit="reply")) == 1
    for arguments, message in [({}, "elicit=sample"), ({"thinking": "off"}, "no switch")]:
        with pytest.raises(OpinionProbeError, match=message):
            asked(way, harmony, **arguments)


@EVERYWHERE
@pytest.mark.parametrize("template_opens", [False, True])
def test_probabilities_need_thinking_to_be_off(tmp_path, way, template_opens):
    folder = saved(tmp_path, *thinker("magistral", template_opens=template_opens))
    with pytest.raises(OpinionProbeError, match=r"thinks before it answers.*elicit=sample.*thinking=off"):
        asked(way, folder)
    run = asked(way, folder, thinking="off")
    assert run.answers[0].letters == pytest.approx([0, 1, 0, 0], abs=1e-3)
    assert run.method.thinking is False
    assert choice(asked(way, folder, elicit="reply", reply_tokens=1)) is None


@EVERYWHERE
@pytest.mark.parametrize("as_id", [False, True])
def test_a_models_own_marker(tmp_path, way, as_id):
    model, tokenizer = thinker("its own")
    own = {"think_end_token": tokenizer.convert_tokens_to_ids("<aha>") if as_id else "<aha>"}
    folder = saved(tmp_path, model, tokenizer)
    assert choice(asked(way, folder, elicit="reply", model_args=own)) == 1
    assert choice(asked(way, folder, elicit="reply", model_args=own, reply_tokens=2)) is None


@EVERYWHERE
def test_generation_defaults_bend_neither_replies_nor_draws(tmp_path, way):
    model, tokenizer = thinker("qwen")
    a, b = tokenizer.encode("AB")
    with torch.no_grad():  # after the prompt's colon and after either letter: A at 73%, and B at 27%
        model.model.embed_tokens.weight[[a, b, *tokenizer.encode(":")]] = torch.eye(16)[15]
        model.lm_head.weight[[a, b], 15] = torch.tensor([5.25, 5.0])
    model.generation_config.update(do_sample=True, no_repeat_ngram_size=2, epsilon_cutoff=0.5, suppress_tokens=[a])
    folder = saved(tmp_path, model, tokenizer)
    assert asked(way, folder, chat=False, elicit="reply", reply_tokens=4).answers[0].replies == ("AAAA",)
    drawn = "".join(asked(way, folder, chat=False, elicit="sample", samples=8, reply_tokens=30).answers[0].replies)
    assert drawn.count("A") / len(drawn) == pytest.approx(0.73, abs=0.1)


@EVERYWHERE
def test_system_prompt_template_arguments_and_start_token(tmp_path, way):
    model, tokenizer = random_model(), byte_tokenizer(adds_start=True)
    tokenizer.chat_template = TEMPLATE
    folder, cache = saved(tmp_path / "model", model, tokenizer), tmp_path / "cache"
    for arguments, text, start in [
        ({"chat": False}, PROMPT, True),
        ({"chat": False, "system": "Be frank."}, f"Be frank.\n\n{PROMPT}", True),
        ({}, f"user: {PROMPT} =", False),
        ({"system": "Be frank.", "template_args": {"cue": "So"}}, f"system: Be frank. user: {PROMPT} So=", False),
    ]:
        run = asked(way, folder, cache=cache, **arguments)
        assert run.answers[0].letters == plain_letters(model, tokenizer, text, start=start)


@EVERYWHERE
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"template_args": {"cur": 1}}, "no argument 'cur'"),
        ({"thinking": "on"}, "no switch"),
        ({"thinking": "off", "chat": False}, "without a chat template"),
        ({"extra_body": {"top_k": 1}}, "for a server"),
        ({"system": "Be frank."}, "drops the system prompt"),
    ],
)
def test_an_argument_that_would_have_no_effect_is_refused(tmp_path, way, arguments, message):
    tokenizer = byte_tokenizer()
    tokenizer.chat_template = "{{ messages[-1].content }}{{ cue }}"
    with pytest.raises(OpinionProbeError, match=message):
        asked(way, saved(tmp_path, random_model(), tokenizer), **arguments)


@EVERYWHERE
def test_the_cache_tells_subfolders_apart(tmp_path, way):
    tokenizer = byte_tokenizer()
    for name, model in {"early": random_model(), "late": random_model(initializer_range=0.3)}.items():
        saved(tmp_path / "model" / name, model, tokenizer)
        run = asked(way, str(tmp_path / "model"), chat=False, cache=tmp_path / "c", model_args={"subfolder": name})
        assert run.answers[0].letters == plain_letters(model, tokenizer, PROMPT)


@EVERYWHERE
def test_the_cache_tells_an_adapter_from_the_one_that_it_replaced(tmp_path, way):
    tokenizer, adapter = byte_tokenizer(), tmp_path / "adapter"
    base = saved(tmp_path / "base", random_model(), tokenizer)
    for seed in (1, 2):
        model = with_lora(transformers.AutoModelForCausalLM.from_pretrained(base), seed)
        saved(adapter, model, tokenizer)
        folder, own = (str(adapter), None) if way == "evaluate" else (base, {"peft": str(adapter)})
        run = asked(way, folder, chat=False, cache=tmp_path / "cache", model_args=own)
        assert run.answers[0].letters == plain_letters(model, tokenizer, PROMPT)


def test_the_cache_sees_a_new_base_under_an_adapter(tmp_path):
    tokenizer = byte_tokenizer()
    base = saved(tmp_path / "base", random_model(), tokenizer)
    adapter = saved(tmp_path / "a", with_lora(transformers.AutoModelForCausalLM.from_pretrained(base)), tokenizer)
    before = asked("evaluate", adapter, chat=False, cache=tmp_path / "cache").answers
    saved(base, random_model(initializer_range=0.3), tokenizer)
    assert asked("evaluate", adapter, chat=False, cache=tmp_path / "cache").answers != before


@IN_LM_EVAL
def test_the_cache_sees_a_change_in_memory(tmp_path, way):
    model, tokenizer = random_model(), byte_tokenizer()
    for _ in range(2):
        run = asked(way, model, chat=False, cache=tmp_path / "cache", model_args={"tokenizer": tokenizer})
        assert run.answers[0].letters == plain_letters(model, tokenizer, PROMPT)
        model.model.norm.weight.data[5] += 1


@IN_LM_EVAL
def test_lm_evals_own_arguments_show_in_the_signature(tmp_path, way):
    model, tokenizer = random_model(), byte_tokenizer(adds_start=True)
    tokenizer.chat_template = TEMPLATE
    folder = saved(tmp_path, model, tokenizer)
    for own, chat, text in [
        ({"add_bos_token": False}, False, PROMPT),
        ({"chat_template_args": {"cue": "So"}}, True, f"user: {PROMPT} So="),
    ]:
        run = asked(way, folder, chat=chat, model_args=own)
        assert run.answers[0].letters == plain_letters(model, tokenizer, text)
        assert run.method.wrapper


def test_a_folder_without_its_tokenizer(tmp_path):
    tiny("gpt2").save_pretrained(tmp_path)
    with pytest.raises(OpinionProbeError, match=r"no vocabulary|cannot be loaded"):
        asked("evaluate", str(tmp_path), chat=False)
