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


def packed_logits(model: Any, tree: PrefixTree) -> torch.Tensor:
    """The next token's logits after each of the tree's sequences. The model is left as it was."""
    config = model.config.get_text_config()
    tokens, positions, lasts, *blocks = (
        torch.as_tensor(array, device=model.device)
        for array in (tree.tokens, tree.positions, tree.lasts, *tree.blocks(BLOCK))
    )
    layout, keeps = _Layout(*blocks), "logits_to_keep" in inspect.signature(model.forward).parameters
    with ExitStack() as changes:
        changes.callback(_layout.reset, _layout.set(layout))
        changes.enter_context(_set(config, "_attn_implementation", _ATTENTION))
        for module, forward in _shortcuts(model, lasts):
            changes.enter_context(_set(module, "forward", forward))
        only_lasts = {"logits_to_keep": lasts} if keeps else {}
        logits = model(input_ids=tokens[None], position_ids=positions[None], use_cache=False, **only_lasts).logits[0]
    if layout.calls != config.num_hidden_layers:
        raise PackingError("some of its layers mix tokens outside the attention interface")
    return logits if keeps else logits[lasts.to(logits.device)]


def _shortcuts(model: Any, lasts: torch.Tensor) -> Iterator[tuple[Any, Any]]:
    """Modules, and a cheaper `forward` for each with the same result where it is read."""
    last_mlp, last_layer = None, f".{model.config.get_text_config().num_hidden_layers - 1}.mlp"
    for name, module in model.named_modules():
        if type(module).__name__ == "NewGELUActivation":  # eight passes over memory, where torch needs one
            yield module, partial(functional.gelu, approximate="tanh")
        elif name.endswith(last_layer):
            last_mlp = module
    if last_mlp is not None:
        yield last_mlp, partial(_only_at, last_mlp.forward, lasts)


def _only_at(forward: Any, lasts: torch.Tensor, states: torch.Tensor, *others: Any, **named: Any) -> Any:
    """No later layer attends to the last one's output, so only the positions that are read need it."""
    if others or named or states.ndim != 3:
        return forward(states, *others, **named)
    index = lasts.to(states.device)
    output = forward(states[:, index])
    if not isinstance(output, torch.Tensor):
        return forward(states)
    full = output.new_zeros((1, states.shape[1], output.shape[2]))
    full[:, index.to(output.device)] = output
    return full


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
