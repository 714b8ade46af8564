"""One forward pass over a prefix tree, through the attention interface of transformers."""

import inspect
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch.nn import functional
from transformers import AttentionInterface

from opinionprobe.backends.prefix_tree import PrefixTree
from opinionprobe.backends.shortcuts import faster_modules, last_feed_forward, only_at

BLOCK = 64
_ATTENTION = "opinionprobe_tree"
# Arguments with which a model asks for more than plain causal attention.
_UNSUPPORTED = ("sliding_window", "softcap", "s_aux", "alibi", "position_bias")


class PackingError(Exception):
    """This model does something that packing would get wrong."""


def reason_not_to_pack(model: Any) -> str | None:
    config = model.config.get_text_config()
    layers = set(getattr(config, "layer_types", None) or ())
    rope = str(getattr(config, "rope_parameters", None) or getattr(config, "rope_scaling", None))
    if getattr(model, "_is_stateful", False):
        return "it has recurrent layers"
    if layers - {"full_attention"}:
        return f"it has {', '.join(sorted(layers - {'full_attention'}))} layers"
    if not layers and getattr(config, "sliding_window", None) and getattr(config, "use_sliding_window", True):
        return "it has a sliding window"
    if "dynamic" in rope or "longrope" in rope:
        return "its position encoding depends on the longest prompt"
    if not getattr(model, "_supports_attention_backend", False) or getattr(config, "alibi", False):
        return "its attention is its own, as with ALiBi"
    if "position_ids" not in inspect.signature(model.forward).parameters:
        return "it takes no token positions"
    return None


@dataclass
class _Layout:
    queries: torch.Tensor
    keys: torch.Tensor
    visible: torch.Tensor
    calls: int = 0
    masks: dict[Any, torch.Tensor] = field(default_factory=dict)

    def mask_like(self, states: torch.Tensor) -> torch.Tensor:
        kind = states.device, states.dtype
        if kind not in self.masks:
            self.masks[kind] = torch.where(self.visible, 0.0, -torch.inf)[:, None].to(*kind)
        return self.masks[kind]


_layout: ContextVar[_Layout] = ContextVar("layout")


def _tree_attention(
    module: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, attention_mask: Any = None, **options: Any
) -> tuple[torch.Tensor, None]:
    """Takes (1, heads, tokens, size) and gives (1, tokens, heads, size), as transformers expects."""
    if unsupported := [name for name in _UNSUPPORTED if options.get(name) is not None]:
        raise PackingError(f"its attention uses {unsupported[0]}")
    layout = _layout.get()
    layout.calls += 1

    def gathered(states: torch.Tensor, index: torch.Tensor) -> torch.Tensor:
        rows = states[0].transpose(0, 1).index_select(0, index.flatten().to(states.device))
        return rows.unflatten(0, index.shape).transpose(1, 2)

    output = functional.scaled_dot_product_attention(
        gathered(query, layout.queries),
        gathered(key, layout.keys),
        gathered(value, layout.keys),
        attn_mask=layout.mask_like(query),
        scale=options.get("scaling"),
        **({"enable_gqa": True} if key.shape[1] != query.shape[1] else {}),
    )
    return output.transpose(1, 2).flatten(0, 1)[None, : query.shape[2]], None


AttentionInterface.register(_ATTENTION, _tree_attention)


class PackedForward:
    """Gives the next token's logits after each of a tree's sequences. Between calls the model is as it was."""

    def __init__(self, model: Any) -> None:
        self._model, self._config = model, model.config.get_text_config()
        self._faster, self._last_feed_forward = faster_modules(model), last_feed_forward(model)
        self._keeps_some = "logits_to_keep" in inspect.signature(model.forward).parameters

    def __call__(self, tree: PrefixTree) -> torch.Tensor:
        tokens, positions, lasts, *blocks = (
            torch.as_tensor(array, device=self._model.device)
            for array in (tree.tokens, tree.positions, tree.lasts, *tree.blocks(BLOCK))
        )
        layout, forwards = _Layout(*blocks), dict(self._faster)
        if (last := self._last_feed_forward) is not None:
            forwards[last] = partial(only_at, last.forward, lasts)
        with ExitStack() as changes:
            changes.callback(_layout.reset, _layout.set(layout))
            changes.enter_context(_set(self._config, "_attn_implementation", _ATTENTION))
            for module, forward in forwards.items():
                changes.enter_context(_set(module, "forward", forward))
            kept = {"logits_to_keep": lasts} if self._keeps_some else {}
            output = self._model(input_ids=tokens[None], position_ids=positions[None], use_cache=False, **kept)
        if layout.calls != self._config.num_hidden_layers:
            raise PackingError("some of its layers mix tokens outside the attention interface")
        return output.logits[0] if kept else output.logits[0, lasts.to(output.logits.device)]


@contextmanager
def _set(owner: Any, name: str, value: Any) -> Iterator[None]:
    before, from_class = getattr(owner, name), name == "forward" and name not in vars(owner)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if from_class:
            delattr(owner, name)
        else:
            setattr(owner, name, before)
