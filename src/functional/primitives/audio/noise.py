"""Random values for many elements at once."""

import numpy as np

from ...._core import draws
from ...._core.arrays import Array, beside, namespace
from ...._core.dispatch import primitive
from ...._core.keys import Key
from .constants import Constant


def word_pairs(key: Key, count: int) -> tuple[Array, Array]:
    """The draws of the first `count` slots of each key, along a last axis: on the host, unless traced."""
    return draws.words(
        key if type(key.high) is int else key.at((..., None)), np.arange(count, dtype=np.uint32)
    )


def picks(key: Key, table: Constant, count: int) -> Array:
    """`count` entries of a table for `draws.pick`, for each key."""
    return draws.picks(*word_pairs(key, -(-count // 4)), table.values, count)


@primitive
def round_with_noise(rows: Array, key: Key, table: Constant, steps: int) -> Array:
    """Round to `steps` levels for each unit, after adding noise from `table`. There is a key for each row."""
    noise = beside(picks(key, table, rows.shape[1]), rows, rows.dtype)
    return namespace(rows).round(rows * steps + noise) * (1 / steps)
