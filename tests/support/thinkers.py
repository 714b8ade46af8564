"""A tiny chat model that thinks "The answer is A." and then answers "B", in any family's format."""

from typing import NamedTuple

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import AddedToken, LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

THOUGHT = "The answer is A."


class Family(NamedTuple):
    """`closing` ends with the token after which the answer comes. No token may come twice in a reply."""

    opening: tuple
    closing: tuple
    special: bool = True


FAMILIES = {
    "magistral": Family(("[THINK]",), ("[/THINK]",)),
    "gemma4": Family(("<|channel>", "thought\n"), ("<channel|>",)),
    "qwen": Family(("<think>",), ("</think>",), special=False),
    "its own": Family(("<hmm>",), ("<aha>",)),
}


def byte_tokenizer(*, adds_start=False):
    """A token for each byte, so that no download is needed."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({token: number for number, token in enumerate(["<s>", "</s>", *alphabet])}, []))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    if adds_start:
        backend.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 0)])
    return PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>", eos_token="</s>", model_max_length=8192)


@torch.no_grad()
def thinker(family, *, template_opens=False):
    """The model and its tokenizer. Each token fixes the next. With `enable_thinking` false, the thought is empty."""
    opening, closing, special = FAMILIES[family]
    tokenizer = byte_tokenizer()
    markers = [AddedToken(text, special=special and text[0] in "<[") for text in (*opening, *closing)]
    tokenizer.add_tokens([AddedToken("<model>", special=True), *markers, THOUGHT])
    opened, closed = "".join(opening), "".join(closing)
    tokenizer.chat_template = (
        "{% for turn in messages %}{{ turn.role }}: {{ turn.content }}\n{% endfor %}<model>"
        f"{{% if enable_thinking is false %}}{opened}{closed}{{% else %}}{opened * template_opens}{{% endif %}}"
    )
    script = tokenizer.convert_tokens_to_ids(["<model>", *opening, THOUGHT, *closing, "B", "</s>"])
    sizes = {"hidden_size": 16, "intermediate_size": 4, "num_attention_heads": 1, "num_hidden_layers": 1}
    config = LlamaConfig(vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=1, **sizes)
    model = LlamaForCausalLM(config).eval()
    for name, weight in model.named_parameters():
        weight.fill_("norm" in name)
    for step, token in enumerate(script[:-1]):
        model.model.embed_tokens.weight[token, step] = 1
        model.lm_head.weight[script[step + 1], step] = 5
    return model, tokenizer


def saved(folder, model, tokenizer):
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
