"""Random values for many elements at once."""

from ...._core import draws
from ...._core.arrays import Array, beside, namespace
from ...._core.dispatch import primitive
from ...._core.keys import Key, random_words
from .constants import Constant
from .padded import times, zero_beyond


def picks(key: Key, table: Constant, count: int) -> Array:
    """`count` entries of a table for `draws.pick`, for each key."""
    return draws.picks(*random_words(None, key, -(-count // 4)), table.values, count)


@primitive
def round_with_noise(rows: Array, key: Key, table: Constant, steps: int) -> Array:
    """Round to `steps` levels for each unit, after adding noise from `table`. There is a key for each row."""
    noise = beside(picks(key, table, rows.shape[1]), rows, rows.dtype)
    return namespace(rows).round(rows * steps + noise) * (1 / steps)


@primitive
def table_noise(rows: Array, keys: Key, table: Constant, count: int, lengths: Array | None) -> Array:
    """`count` of `picks` for each row, which has a key, like `rows` and with zeros past the lengths."""
    words = random_words(rows, keys, -(-count // 4))
    return zero_beyond(beside(draws.picks(*words, table.values, count), rows, rows.dtype), lengths)


@primitive
def looped(sounds: Array, firsts: Array, sizes: Array, offsets: Array, count: int) -> Array:
    """For each entry of the three columns, `count` samples of that part of `sounds`, which repeats."""
    xp, indices = namespace(sounds), firsts + (offsets + times(sounds, count)) % sizes
    return xp.reshape(xp.take(sounds, xp.reshape(indices, (-1,))), indices.shape)
