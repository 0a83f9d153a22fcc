"""Map the bytes of an image through a table."""

import numpy as np

from ..._core.arrays import Array, beside, device_of, namespace
from ..._core.dispatch import primitive
from ..._core.dtypes import cast, saturate

LEVELS = 256


@primitive
def lookup(images: Array, table: Array, out: Array | None = None) -> Array:
    """`table[channel, pixel]` for uint8 `images` of shape (..., H, W, C), as a new contiguous array.

    The table is uint8, of shape (1 or C, 256), or (N, 1 or C, 256) with one for each entry of the first
    axis. It may be on the host. `out` is a buffer of the result's shape that a kernel may fill and return.
    """
    xp = namespace(images)
    *samples, channels, _ = table.shape
    rows = xp.arange(channels * (samples[0] if samples else 1), dtype=xp.int32, device=device_of(images))
    starts = xp.reshape(rows * LEVELS, (*samples, *[1] * (images.ndim - 1 - len(samples)), channels))
    indices = xp.reshape(cast(images, "int32") + starts, (-1,))
    return xp.reshape(xp.take(xp.reshape(beside(table, images), (-1,)), indices), images.shape)


@primitive
def line_tables(lines: Array, white: float) -> Array:
    """For each (gain, shift) along the last axis, the table of `level * gain + shift`, up to `white`."""
    xp, lines = namespace(lines), cast(lines, "float32")
    levels = xp.arange(LEVELS, dtype=xp.float32, device=device_of(lines))
    return saturate(xp.minimum(levels * lines[..., :1] + lines[..., 1:], float(white)), "uint8")


def merge_tables(first: Array, second: Array) -> Array:
    """The table that does what `first` and then `second` do."""
    if (
        first.ndim == second.ndim == 2
        and len({type(first), type(second), np.ndarray}) == 1
        and len(second) == 1
    ):
        return second[0].take(first)
    anchor = second if isinstance(first, np.ndarray) else first
    xp = namespace(anchor)
    first, second = xp.broadcast_arrays(beside(first, anchor), beside(second, anchor))
    return xp.take_along_axis(second, cast(first, "int64"), axis=-1)
