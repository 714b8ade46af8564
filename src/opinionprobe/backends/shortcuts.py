"""Cheaper ways to compute some of a model's modules, with the same result wherever it is read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch.nn import functional

Forward = Callable[..., Any]


def faster_modules(model: Any) -> dict[Any, Forward]:
    """A `forward` for each module that has a faster one."""
    faster: dict[Any, Forward] = {}
    onednn = torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    for module in model.modules():
        kind = type(module).__name__
        # A hooked module may be offloaded. Logits can be so large that another kernel's rounding shows in them.
        if "forward" in vars(module) or module is model.get_output_embeddings():
            continue
        if kind == "NewGELUActivation":  # eight passes over memory, where torch needs one
            faster[module] = partial(functional.gelu, approximate="tanh")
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


def last_feed_forward(model: Any) -> Any:
    """The last layer's feed-forward module, or None if it has an unusual name."""
    ending = f".{model.config.get_text_config().num_hidden_layers - 1}.mlp"
    found = [module for name, module in model.named_modules() if name.endswith(ending)]
    return found[0] if len(found) == 1 else None


def only_at(forward: Forward, read: torch.Tensor, states: torch.Tensor, *others: Any, **named: Any) -> Any:
    """No later layer attends to the last one's output, so only the positions that are read need it."""
    if others or named or states.ndim != 3:
        return forward(states, *others, **named)
    output = forward(states[:, read.to(states.device)])
    if not isinstance(output, torch.Tensor):
        return forward(states)
    full = output.new_zeros((1, states.shape[1], output.shape[2]))
    full[:, read.to(output.device)] = output
    return full
