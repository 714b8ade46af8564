"""Cheaper ways to compute some of a model's modules, with the same result wherever it is read."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch.nn import functional

Forward = Callable[..., Any]

# In the last layer, these work on each token alone, and no other token reads what they give.
_LAST_LAYER_PARTS = (
    "mlp",
    "self_attn.q_proj",
    "self_attn.o_proj",
    "self_attn.out_proj",
    "self_attn.dense",
    "attn.c_proj",
    "attention.dense",
)
_GELU_SLOPE = math.sqrt(8 / math.pi)


def faster_modules(model: Any) -> dict[Any, Forward]:
    """A `forward` for each module that has a faster one."""
    faster: dict[Any, Forward] = {}
    onednn = torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    head = model.get_output_embeddings()
    for module in model.modules():
        kind = type(module).__name__
        # A hooked module may be offloaded. Logits can be so large that another kernel's rounding shows in them.
        if "forward" in vars(module) or module is head:
            continue
        if kind in ("NewGELUActivation", "GELUTanh", "PytorchGELUTanh"):
            faster[module] = _gelu
        elif onednn and (type(module) is torch.nn.Linear or kind == "Conv1D") and _is_plain_on_cpu(module.weight):
            # GPT-2 keeps its weights transposed, which takes a copy.
            weight = module.weight.detach().t().contiguous() if kind == "Conv1D" else module.weight
            faster[module] = partial(_onednn_linear, weight, module.bias)
    return faster


def _is_plain_on_cpu(weight: Any) -> bool:
    return type(weight) is torch.nn.Parameter and weight.dtype == torch.float32 and weight.device.type == "cpu"


def _onednn_linear(weight: torch.Tensor, bias: torch.Tensor | None, states: torch.Tensor) -> torch.Tensor:
    """The kernel that torch.compile picks. On AMD processors it beats eager torch's, which comes from MKL."""
    return torch.ops.mkldnn._linear_pointwise(states, weight, bias, "none", [], "")


def _gelu(states: torch.Tensor) -> torch.Tensor:
    """(1 + tanh x) / 2 is the sigmoid of 2x, which a CPU computes much faster."""
    if not states.is_cpu or states.dtype != torch.float32:
        return functional.gelu(states, approximate="tanh")
    inner = torch.addcmul(states.new_tensor(_GELU_SLOPE), states, states, value=0.044715 * _GELU_SLOPE)
    return inner.mul_(states).sigmoid_().mul_(states)


def last_layer_parts(model: Any) -> list[Any]:
    """The modules that are needed only where a token's logits are read, as far as they have the usual names."""
    last = model.config.get_text_config().num_hidden_layers - 1
    endings = tuple(f".{last}.{name}" for name in _LAST_LAYER_PARTS)
    return [module for name, module in model.get_decoder().named_modules() if name.endswith(endings)]


def only_at(forward: Forward, read: torch.Tensor, states: torch.Tensor, *others: Any, **named: Any) -> Any:
    """The module's output at the positions that are read, and zeros elsewhere."""
    if others or named or states.ndim != 3:
        return forward(states, *others, **named)
    output = forward(states[:, read.to(states.device)])
    if not isinstance(output, torch.Tensor):
        return forward(states)
    full = output.new_zeros((1, states.shape[1], output.shape[2]))
    full[:, read.to(output.device)] = output
    return full


@contextmanager
def replaced(forwards: Mapping[Any, Forward]) -> Iterator[None]:
    with ExitStack() as changes:
        for module, forward in forwards.items():
            changes.enter_context(set_for_now(module, "forward", forward))
        yield


@contextmanager
def set_for_now(owner: Any, name: str, value: Any) -> Iterator[None]:
    before, from_class = getattr(owner, name), name == "forward" and name not in vars(owner)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if from_class:
            delattr(owner, name)
        else:
            setattr(owner, name, before)
