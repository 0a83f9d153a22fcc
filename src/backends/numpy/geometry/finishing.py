"""Scale pixels to float32. Arrays are flat, and `table` is a `scaling_table`."""

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inlined
from ..simd import prefetch

_PIXELS_AT_A_TIME = 512  # They stay in the first cache.


@compiled
def scale(values: Array, table: Array, out: Array) -> None:
    terms = tiled(table, min(_PIXELS_AT_A_TIME, len(values) // table.shape[1]))
    for start in range(0, len(values), terms.shape[1]):
        scale_run(values, start, min(terms.shape[1], len(values) - start), terms, out, start)


@compiled
def scale_to_planes(values: Array, table: Array, pixels: int, out: Array) -> None:
    """For frames of that many `pixels`."""
    channels = table.shape[1]
    for frame in range(0, len(values), channels * pixels):
        for done in range(0, pixels, 4 * _PIXELS_AT_A_TIME):
            count = min(4 * _PIXELS_AT_A_TIME, pixels - done)
            scale_run_to_planes(values, frame + channels * done, count, table, out, frame + done, pixels)


@compiled
def scale_planes(values: Array, table: Array, pixels: int, out: Array) -> None:
    """For planes of that many `pixels`, which stay planes."""
    for start in range(0, len(values), pixels):
        c = start // pixels % table.shape[1]
        offset, factor, shift = table[0, c], table[1, c], table[2, c]
        for i in range(np.uintp(start), np.uintp(start + pixels)):
            out[i] = (np.float32(values[i]) - offset) * factor + shift


@compiled
def tiled(table: Array, pixels: int) -> Array:
    """The table, repeated for a run of pixels."""
    channels = table.shape[1]
    terms = np.empty((3, pixels * channels), np.float32)
    for term in range(3):
        for channel in range(channels):
            for pixel in range(pixels):
                terms[term, pixel * channels + channel] = table[term, channel]
    return terms


@inlined
def scale_run(values: Array, start: int, count: int, terms: Array, out: Array, to: int) -> None:
    source, target = np.uintp(start), np.uintp(to)  # Numba tests a signed index for being negative.
    for i in range(np.uintp(count)):
        out[target + i] = (np.float32(values[source + i]) - terms[0, i]) * terms[1, i] + terms[2, i]


@inlined
def scale_run_to_planes(
    values: Array, start: int, count: int, table: Array, out: Array, to: int, plane: int
) -> None:
    """Scale `count` pixels into planes that lie `plane` values apart."""
    channels = table.shape[1]
    for c in range(channels):
        offset, factor, shift = table[0, c], table[1, c], table[2, c]
        for x in range(count, 2 * count, 16):  # The next run, which in a large batch is far from any cache.
            prefetch(out, to + c * plane + x)
        if channels == 3:  # A stride known to the compiler lets it vectorise.
            for x in range(count):
                value = np.float32(values[np.uintp(start + 3 * x + c)])
                out[np.uintp(to + c * plane + x)] = (value - offset) * factor + shift
        else:
            for x in range(count):
                value = np.float32(values[np.uintp(start + channels * x + c)])
                out[np.uintp(to + c * plane + x)] = (value - offset) * factor + shift
