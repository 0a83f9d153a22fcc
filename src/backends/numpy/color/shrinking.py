"""Shrink by averaging areas. OpenCV's own loop for a factor that is not whole does not use vectors."""

import math

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inlined
from .rounding import stored


@compiled
def shrink(frame: Array, channels: int, step: float, height: int, width: int, out: Array) -> None:
    """Images are (H, W * C). Fill the first `height` rows and `width` columns, each from `step` pixels."""
    rows, down = _taps(height, len(frame), step)
    columns, across = _taps(width, frame.shape[1] // channels, step)
    line = np.empty(frame.shape[1], np.float32)
    for y in range(height):
        line[:] = 0
        for t in range(down.shape[1]):
            source, weight = frame[rows[y, t]], down[y, t]
            for i in range(len(line) if weight else 0):
                line[i] += weight * np.float32(source[i])
        if channels == 3:
            _sum_across(line, 3, columns, across, out[y])
        else:
            _sum_across(line, channels, columns, across, out[y])


@inlined
def _sum_across(line: Array, channels: int, columns: Array, weights: Array, target: Array) -> None:
    for x in range(len(columns)):
        for c in range(channels):
            total = np.float32(0)
            for t in range(weights.shape[1]):
                total += weights[x, t] * line[np.uintp(columns[x, t] * channels + c)]
            target[np.uintp(x * channels + c)] = stored(total, target)


@compiled
def _taps(count: int, length: int, step: float) -> tuple[Array, Array]:
    shape = count, math.ceil(step) + 1
    places, weights = np.empty(shape, np.int32), np.empty(shape, np.float32)
    for i in range(count):
        start, stop = i * step, min((i + 1) * step, length)
        for t in range(shape[1]):
            place = int(start) + t
            places[i, t] = min(place, length - 1)
            weights[i, t] = max(min(stop, place + 1) - max(start, place), 0) / (stop - start)
    return places, weights
