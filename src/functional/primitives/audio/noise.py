"""Random values for many elements at once."""

from ...._core import draws
from ...._core.arrays import Array, beside, namespace
from ...._core.dispatch import primitive
from ...._core.keys import Key, random_words
from .constants import Constant


def picks(key: Key, table: Constant, count: int) -> Array:
    """`count` entries of a table for `draws.pick`, for each key."""
    return draws.picks(*random_words(None, key, -(-count // 4)), table.values, count)


@primitive
def round_with_noise(rows: Array, key: Key, table: Constant, steps: int) -> Array:
    """Round to `steps` levels for each unit, after adding noise from `table`. There is a key for each row."""
    noise = beside(picks(key, table, rows.shape[1]), rows, rows.dtype)
    return namespace(rows).round(rows * steps + noise) * (1 / steps)
