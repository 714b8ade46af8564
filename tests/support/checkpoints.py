"""Checkpoints of one tiny model that differ only in their weights."""

import torch
import transformers

from support.thinkers import byte_tokenizer, saved


def save_checkpoint(folder, seed):
    torch.manual_seed(seed)
    tokenizer = byte_tokenizer()
    sizes = {"vocab_size": len(tokenizer), "n_embd": 8, "n_layer": 1, "n_head": 1}
    config = transformers.GPT2Config(**sizes, bos_token_id=None, eos_token_id=tokenizer.eos_token_id)
    return saved(folder, transformers.GPT2LMHeadModel(config), tokenizer)
