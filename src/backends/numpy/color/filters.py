"""Sharpen and blur frames of shape (F, H, W * C), a row at a time."""

from typing import Any

import numba
import numpy as np
from numba.extending import overload

from ...._core.arrays import Array
from ....functional.primitives.image_filters import SMOOTHING_TOTAL
from ..loops import compiled
from .rounding import stored

_FRACTION_BITS = 7  # The sum of two blurred bytes then fits in uint16.


@compiled
def sharpen(frames: Array, channels: int, factors: Array, sums: Array, out: Array) -> None:
    """`sums` is room for one row, in a dtype that holds the sum of nine pixels."""
    _, height, length = frames.shape
    wide = sums.dtype.type
    left, middle, right = sums[: -2 * channels], sums[channels:-channels], sums[2 * channels :]
    for f in range(len(frames)):
        gain = (factors[f * len(factors) // len(frames)] - np.float32(1)) * np.float32(1 / SMOOTHING_TOTAL)
        for i in range(length):
            out[f, 0, i], out[f, height - 1, i] = frames[f, 0, i], frames[f, height - 1, i]
        for y in range(1, height - 1):
            above, row, below, target = frames[f, y - 1], frames[f, y], frames[f, y + 1], out[f, y]
            for i in range(length):
                sums[i] = wide(above[i]) + wide(row[i]) + wide(below[i])
            for c in range(channels):
                target[c], target[length - 1 - c] = row[c], row[length - 1 - c]
            row, target = row[channels:], target[channels:]
            for i in range(len(middle)):
                detail = wide(wide(9) * wide(row[i]) - left[i] - middle[i] - right[i])
                target[i] = stored(np.float32(row[i]) + np.float32(detail) * gain, target)


@compiled
def blur(
    frames: Array, channels: int, rows: Array, down: Array, columns: Array, across: Array, out: Array
) -> None:
    """Weights run from the centre outwards. They are float32, or uint16 in units of 2**-16."""
    _, height, length = frames.shape
    reach_y, reach_x = len(down) - 1, len(across) - 1
    margin = reach_x * channels
    line, total = np.empty(length + 2 * margin, down.dtype), np.empty(length, down.dtype)
    inner = line[margin : margin + length]
    for f in range(len(frames)):
        frame = frames[f]
        for y in range(height):
            row, weight = frame[y], down[0]
            for i in range(length):
                inner[i] = weigh(widen(row[i], weight), weight)
            for t in range(1, reach_y + 1):
                above, below, weight = frame[rows[y + reach_y - t]], frame[rows[y + reach_y + t]], down[t]
                for i in range(length):
                    inner[i] += weigh(widen(above[i], weight) + widen(below[i], weight), weight)
            for t in range(reach_x):
                for x in (t, len(columns) - 1 - t):
                    for c in range(channels):
                        line[x * channels + c] = inner[columns[x] * channels + c]
            weight = across[0]
            for i in range(length):
                total[i] = weigh(inner[i], weight)
            for t in range(1, reach_x + 1):
                left, right, weight = line[margin - t * channels :], line[margin + t * channels :], across[t]
                for i in range(length):
                    total[i] += weigh(left[i] + right[i], weight)
            target = out[f, y]
            for i in range(length):
                target[i] = narrow(total[i], target)


def widen(pixel: Any, weight: Any) -> Any:
    """A pixel in the form in which such a weight multiplies it."""
    raise TypeError("this runs only in compiled code")


def weigh(value: Any, weight: Any) -> Any:
    raise TypeError("this runs only in compiled code")


def narrow(value: Any, like: Array) -> Any:
    raise TypeError("this runs only in compiled code")


def _widen(pixel: Any, weight: Any) -> Any:
    if weight == numba.uint16:
        return lambda pixel, weight: np.uint16(pixel << _FRACTION_BITS)
    return lambda pixel, weight: np.float32(pixel)


def _weigh(value: Any, weight: Any) -> Any:
    if weight == numba.uint16:
        return lambda value, weight: np.uint16(np.uint32(np.uint16(value) * weight) >> 16)
    return lambda value, weight: value * weight


def _narrow(value: Any, like: Any) -> Any:
    if value == numba.uint16:
        return lambda value, like: np.uint8(np.uint16(value + (1 << _FRACTION_BITS - 1)) >> _FRACTION_BITS)
    return lambda value, like: stored(value, like)


overload(widen, strict=False)(_widen)
overload(weigh, strict=False)(_weigh)
overload(narrow, strict=False)(_narrow)
