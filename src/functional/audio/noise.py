"""Draw a value for each element of an array."""

import math

import numpy as np

from ..._core import draws, limits
from ..._core.arrays import Array, Shape, namespace
from .stage import Call


def word_pairs(call: Call, count: int) -> tuple[Array, Array]:
    """Twice `count` random words for each sample, along a last axis. They are on the host unless traced."""
    key = call.key if type(call.key.high) is int else call.key.at((..., None))
    limits.check_output((count,), 4)
    return draws.words(key, np.arange(count, dtype=np.uint32))


def word_each(call: Call, shape: Shape) -> Array:
    """A random word for each element of an array of `shape`, which includes the axis of a batch."""
    count = math.prod(shape[call.batch_axes :])
    words = word_pairs(call, -(-count // 2))
    xp = namespace(words[0])
    return xp.reshape(xp.concat(words, axis=-1)[..., :count], tuple(shape))
