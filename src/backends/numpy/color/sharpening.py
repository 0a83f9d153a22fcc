"""Sharpen frames of shape (F, H, W * C), a row at a time."""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.image_filters import SMOOTHING_TOTAL
from ..loops import compiled
from .rounding import stored, widened


@compiled
def sharpen(frames: Array, channels: int, factors: Array, out: Array) -> None:
    _, height, length = frames.shape
    nine = widened(9, out)
    sums = np.empty(length, type(nine))
    left, middle, right = sums[: -2 * channels], sums[channels:-channels], sums[2 * channels :]
    for f in range(len(frames)):
        gain = (factors[f * len(factors) // len(frames)] - np.float32(1)) * np.float32(1 / SMOOTHING_TOTAL)
        for i in range(length):
            out[f, 0, i], out[f, height - 1, i] = frames[f, 0, i], frames[f, height - 1, i]
        for y in range(1, height - 1):
            above, row, below, target = frames[f, y - 1], frames[f, y], frames[f, y + 1], out[f, y]
            for i in range(length):
                sums[i] = widened(above[i], out) + widened(row[i], out) + widened(below[i], out)
            for c in range(channels):
                target[c], target[length - 1 - c] = row[c], row[length - 1 - c]
            row, target = row[channels:], target[channels:]
            for i in range(len(middle)):
                detail = widened(nine * widened(row[i], out) - left[i] - middle[i] - right[i], out)
                target[i] = stored(np.float32(row[i]) + np.float32(detail) * gain, target)
