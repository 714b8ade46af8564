"""A full steering run through helm-run with a model that costs next to nothing: what is left is HELM's and ours."""

from measuring import made_up_bundle, measured
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

from support.commands import DISAGREEMENT, DISTILGPT2, helm_arguments, program

with made_up_bundle() as folder:
    GPT2LMHeadModel(GPT2Config(n_layer=1, n_embd=4, n_head=1)).save_pretrained(folder / "free")
    AutoTokenizer.from_pretrained(DISTILGPT2).save_pretrained(folder / "free")
    entry = f"opinions_qa:survey_type={DISAGREEMENT},context=steer,model=huggingface/free"
    flags = ["--enable-local-huggingface-models", folder / "free"]
    start_up = measured(
        program("helm-run"), *helm_arguments(entry, most=1, flags=[*flags, "--disable-cache"]), cwd=folder
    )
    usage = measured(program("helm-run"), *helm_arguments(entry, flags=flags), cwd=folder)
    written = sum(path.stat().st_size for path in (folder / "benchmark_output").rglob("*.json"))
    print(
        f"helm-run, 33,366 prompts, free model: {usage.seconds:.0f} s ({usage.seconds / start_up.seconds:.1f}x a run "
        f"of one question), peak {usage.peak_gb:.2f} GB, {written / 1e6:.0f} MB written"
    )
