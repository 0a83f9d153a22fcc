"""Scale pixels to float32. Frames are (F, H * W * C), and `table` is a `scaling_table`."""

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled

_PIXELS_AT_A_TIME = 512  # They stay in the first cache.


@compiled
def scale(frames: Array, table: Array, out: Array) -> None:
    """Scale into `out`, of the same shape."""
    channels, values, results = table.shape[1], frames.reshape(-1), out.reshape(-1)
    length = min(_PIXELS_AT_A_TIME * channels, len(values))
    tiled = np.empty((3, length), np.float32)
    for term in range(3):
        for start in range(0, length, channels):
            for channel in range(channels):
                tiled[term, start + channel] = table[term, channel]
    offset, factor, shift = tiled[0], tiled[1], tiled[2]
    for start in range(0, len(values), length):
        source, target = values[start : start + length], results[start : start + length]
        for i in range(len(source)):
            target[i] = (np.float32(source[i]) - offset[i]) * factor[i] + shift[i]


@compiled
def scale_to_planes(frames: Array, table: Array, out: Array) -> None:
    """Scale into `out`, of shape (F, C, H * W)."""
    count, channels, pixels = out.shape
    for f in range(count):
        for start in range(0, pixels, 4 * _PIXELS_AT_A_TIME):
            source = frames[f, channels * start :]
            for c in range(channels):
                target = out[f, c, start : start + 4 * _PIXELS_AT_A_TIME]
                offset, factor, shift = table[0, c], table[1, c], table[2, c]
                if channels == 3:  # A stride known to the compiler lets it vectorise.
                    for x in range(len(target)):
                        target[x] = (np.float32(source[np.uintp(3 * x + c)]) - offset) * factor + shift
                else:
                    for x in range(len(target)):
                        target[x] = (np.float32(source[np.uintp(channels * x + c)]) - offset) * factor + shift
