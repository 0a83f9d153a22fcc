"""How torch's tensors differ from the standard's arrays."""

from typing import Any

import numpy as np

from ..._core.arrays import Array
from ..._core.extras import require
from ..registry import register


@register("is_readable", "torch")
def is_readable(x: Array) -> bool:
    return bool(x.is_cpu)


@register("key_data", "torch")
@register("to_host", "torch")
def to_host(x: Array) -> Array:
    """DLPack takes neither a tensor that needs a gradient nor bfloat16."""
    import torch

    if x.dtype is torch.bfloat16:
        return x.detach().view(torch.int16).numpy(force=True).view(require("ml_dtypes", "cpu").bfloat16)
    return x.numpy(force=True)


@register("queue_of", "torch")
def queue_of(x: Array) -> Any:
    import torch

    return torch.cuda.current_stream(x.device).cuda_stream if x.is_cuda else None


def from_host(x: Array) -> Array:
    """A tensor in the memory of a NumPy array, or of a copy where torch cannot take that as it lies."""
    import torch

    if not (x.flags.c_contiguous and x.flags.writeable):
        x = np.array(x, order="C")
    if x.dtype.kind == "V":  # As NumPy sees bfloat16.
        return torch.from_numpy(x.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(x)
