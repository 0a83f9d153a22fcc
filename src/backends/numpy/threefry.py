"""The generator, compiled. In Python it would be a fifth of the cost of augmenting an image."""

from typing import Any

import numpy as np

from ..._core.keys import DRAW, Key
from ...functional.primitives.boxes import BoxRules
from ..registry import register
from .deferred import compiled_module


@register("mixer_of_ints", "numpy", requires=["numba"])
def mixer_of_ints(is_portable: bool) -> Any:
    return compiled_module("loops").mix_one


@register("threefry", "numpy", requires=["numba"])
def threefry(k0: Any, k1: Any, x0: Any, x1: Any) -> Any:
    if k0.ndim == 1 and k0.shape == k1.shape and x0.ndim == x1.ndim == 0:  # A batch, at one counter.
        return compiled_module("loops").mix_keys(k0, k1, int(x0), int(x1))
    words = np.empty((4, *np.broadcast(k0, k1, x0, x1).shape), np.uint32)
    words[0], words[1], words[2], words[3] = k0, k1, x0, x1
    compiled_module("loops").mix_each(words.reshape(4, -1))
    return words[2], words[3]


@register("random_box", "numpy", requires=["numba"])
def random_box(like: Any, key: Key, rules: BoxRules, area: Any) -> Any:
    if type(like) is int:
        return compiled_module("box_loops").draw_box(*key, *area, *rules)
    if like.ndim != 1:
        return NotImplemented
    boxes = np.empty((4, len(like)), np.int64)
    (boxes[0], boxes[1]), (boxes[2], boxes[3]) = key, area
    compiled_module("box_loops").draw_boxes(boxes, *rules)
    return tuple(boxes.astype(np.int32))


@register("random_words", "numpy", requires=["numba"])
def random_words(like: Any, key: Key, count: int) -> Any:
    if not key.is_single:
        return NotImplemented
    words = np.empty((2, count), np.uint32)
    compiled_module("loops").mix_counting(key.high, key.low, DRAW, words)
    return words[0], words[1]
