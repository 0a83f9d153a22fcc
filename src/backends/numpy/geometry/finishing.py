"""Scale pixels to float32. Arrays are flat, and `table` is a `scaling_table`."""

import numpy as np

from ...._core.arrays import Array
from ..loops import allocating, compiled, inlined
from ..simd import item, prefetch, put

_PIXELS_AT_A_TIME = 512  # They stay in the first cache.


@compiled
def scale(values: Array, table: Array, out: Array) -> None:
    terms = tiled(table, min(_PIXELS_AT_A_TIME, len(values) // table.shape[1]))
    for start in range(0, len(values), len(terms) // 3):
        scale_run(values, start, min(len(terms) // 3, len(values) - start), terms, out, start)


@compiled
def scale_to_planes(values: Array, table: Array, pixels: int, out: Array) -> None:
    """For frames of that many `pixels`."""
    channels = table.shape[1]
    for frame in range(0, len(values), channels * pixels):
        for done in range(0, pixels, 4 * _PIXELS_AT_A_TIME):
            count = min(4 * _PIXELS_AT_A_TIME, pixels - done)
            start, to = frame + channels * done, frame + done
            if channels == 3:
                scale_run_to_planes(values, start, count, 3, table, out, to, pixels)
            else:
                scale_run_to_planes(values, start, count, channels, table, out, to, pixels)


@compiled
def scale_planes(values: Array, table: Array, pixels: int, out: Array) -> None:
    """For planes of that many `pixels`, which stay planes."""
    for start in range(0, len(values), pixels):
        c = start // pixels % table.shape[1]
        offset, factor, shift = table[0, c], table[1, c], table[2, c]
        for i in range(np.uintp(start), np.uintp(start + pixels)):
            out[i] = (np.float32(values[i]) - offset) * factor + shift


@allocating
def tiled(table: Array, pixels: int) -> Array:
    """The three rows of the table, each repeated for a run of pixels."""
    channels = table.shape[1]
    terms = np.empty(3 * pixels * channels, np.float32)
    for term in range(3):
        for channel in range(channels):
            for pixel in range(pixels):
                put(
                    terms,
                    (term * pixels + pixel) * channels + channel,
                    item(table, term * channels + channel),
                )
    return terms


@inlined
def scale_run(values: Array, start: int, count: int, terms: Array, out: Array, to: int) -> None:
    row = len(terms) // 3
    for i in range(count):
        value = np.float32(item(values, start + i))
        put(out, to + i, (value - item(terms, i)) * item(terms, row + i) + item(terms, 2 * row + i))


@inlined
def scale_run_to_planes(
    values: Array, start: int, count: int, channels: int, table: Array, out: Array, to: int, plane: int
) -> None:
    """Scale `count` pixels into planes that lie `plane` values apart. A constant `channels` vectorises."""
    for c in range(channels):
        offset, factor, shift = item(table, c), item(table, channels + c), item(table, 2 * channels + c)
        for x in range(count, 2 * count, 16):  # The next run, which in a large batch is far from any cache.
            prefetch(out, to + c * plane + x)
        for x in range(count):
            value = np.float32(item(values, start + channels * x + c))
            put(out, to + c * plane + x, (value - offset) * factor + shift)
