"""Weigh a few neighbours of each pixel, a row at a time."""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inner
from .rounding import stored

_TAPS_AT_ONCE = 3


@compiled
def sum_neighbours(
    frames: Array,
    channels: int,
    rows: Array,
    columns: Array,
    down: Array,
    across: Array,
    weights: Array,
    low: Any,
    high: Any,
    out: Array,
) -> None:
    """Frames are (F, H, W * C). `rows` and `columns` give the source of each position of a padded axis."""
    count, height, length = frames.shape
    reach, taps = (len(rows) - height) // 2, weights.shape[1]
    kept, pitch = 2 * reach + 1, len(columns) * channels
    lines = np.empty(kept * pitch, np.float32)  # The latest padded rows, in a ring.
    total = np.empty(length, np.float32)
    starts, shares = np.empty(taps + _TAPS_AT_ONCE, np.intp), np.empty(taps + _TAPS_AT_ONCE, np.float32)
    for f in range(count):
        own_down, own_across = down[f * len(down) // count], across[f * len(across) // count]
        own_weights = weights[f * len(weights) // count]
        for row in range(len(rows)):
            _pad_row(frames[f, rows[row]], channels, columns, reach, lines[row % kept * pitch :])
            y = row - 2 * reach
            if y < 0:
                continue
            used = 0
            for t in range(taps):
                if own_weights[t] != 0 or t == 0:
                    starts[used] = (y + reach + own_down[t]) % kept * pitch + (
                        reach + own_across[t]
                    ) * channels
                    shares[used] = own_weights[t]
                    used += 1
            starts[used:], shares[used:], total[:] = starts[0], 0, 0
            for t in range(0, used, _TAPS_AT_ONCE):
                _add_taps(lines, starts[t:], shares[t:], total)
            target = out[f, y]
            for i in range(length):
                x = total[i]
                target[i] = stored(low if x < low else high if x > high else x, target)


@inner
def _pad_row(source: Array, channels: int, columns: Array, reach: int, line: Array) -> None:
    middle = line[reach * channels :]
    for i in range(len(source)):
        middle[i] = source[i]
    for t in range(reach):
        for x in (t, len(columns) - 1 - t):
            for c in range(channels):
                line[x * channels + c] = source[columns[x] * channels + c]


@inner
def _add_taps(lines: Array, starts: Array, shares: Array, total: Array) -> None:
    first, second, third = lines[starts[0] :], lines[starts[1] :], lines[starts[2] :]
    a, b, c = shares[0], shares[1], shares[2]
    for i in range(len(total)):
        total[i] = total[i] + a * first[i] + b * second[i] + c * third[i]
