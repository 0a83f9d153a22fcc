"""The generator, compiled. In Python it would be a fifth of the cost of augmenting an image."""

from typing import Any

import numpy as np

from ..registry import register
from .deferred import compiled_module


@register("mixer_of_ints", "numpy", requires=["numba"])
def mixer_of_ints(is_portable: bool) -> Any:
    return compiled_module("loops").mix_one


@register("threefry", "numpy", requires=["numba"])
def threefry(k0: Any, k1: Any, x0: Any, x1: Any) -> Any:
    words = np.empty((4, *np.broadcast(k0, k1, x0, x1).shape), np.uint32)
    words[0], words[1], words[2], words[3] = k0, k1, x0, x1
    compiled_module("loops").mix_each(words.reshape(4, -1))
    return words[2], words[3]
