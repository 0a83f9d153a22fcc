"""Weigh a few neighbours of each pixel, or take their median, a row at a time."""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inlined, inner
from .rounding import stored

_TAPS_AT_ONCE = 5
_INFINITY = np.float32(np.inf)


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
            last = (used - 1) // _TAPS_AT_ONCE * _TAPS_AT_ONCE
            for t in range(0, last, _TAPS_AT_ONCE):
                _add_taps(lines, starts[t:], shares[t:], total, -_INFINITY, _INFINITY, total)
            _add_taps(lines, starts[last:], shares[last:], total, low, high, out[f, y])


@inner
def _pad_row(source: Array, channels: int, columns: Array, reach: int, line: Array) -> None:
    middle = line[reach * channels :]
    for i in range(len(source)):
        middle[i] = source[i]
    for t in range(reach):
        for x in (t, len(columns) - 1 - t):
            for c in range(channels):
                line[x * channels + c] = source[columns[x] * channels + c]


@inlined
def _add_taps(
    lines: Array, starts: Array, shares: Array, total: Array, low: Any, high: Any, target: Array
) -> None:
    p, q, r, s, t = (
        lines[starts[0] :],
        lines[starts[1] :],
        lines[starts[2] :],
        lines[starts[3] :],
        lines[starts[4] :],
    )
    a, b, c, d, e = shares[0], shares[1], shares[2], shares[3], shares[4]
    for i in range(len(total)):
        x = total[i] + a * p[i] + b * q[i] + c * r[i] + d * s[i] + e * t[i]
        x = low if x < low else x
        target[i] = stored(high if x > high else x, target)


@compiled
def median_of_nine(frames: Array, channels: int, out: Array) -> None:
    """Each column of three is sorted once, for the three pixels that it serves. Frames are (F, H, W * C)."""
    count, height, length = frames.shape
    ranks = np.empty((3, length + 2 * channels), frames.dtype)
    for f in range(count):
        for y in range(height):
            above, row, below = frames[f, max(y - 1, 0)], frames[f, y], frames[f, min(y + 1, height - 1)]
            low, middle, high = ranks[0, channels:], ranks[1, channels:], ranks[2, channels:]
            for i in range(length):
                low[i], middle[i], high[i] = _sorted(above[i], row[i], below[i])
            for rank in range(3):
                for c in range(channels):
                    ranks[rank, c], ranks[rank, length + channels + c] = (
                        ranks[rank, channels + c],
                        ranks[rank, length + c],
                    )
            _pick_medians(ranks[0], ranks[1], ranks[2], np.uintp(channels), out[f, y])


@inner
def _pick_medians(low: Array, middle: Array, high: Array, step: Any, target: Array) -> None:
    for i in range(np.uintp(len(target))):
        j, k = i + step, i + step + step
        least, most = max(low[i], low[j], low[k]), min(high[i], high[j], high[k])
        target[i] = _sorted(least, _sorted(middle[i], middle[j], middle[k])[1], most)[1]


@inlined
def _sorted(a: Any, b: Any, c: Any) -> tuple[Any, Any, Any]:
    low, high = min(a, b), max(a, b)
    return min(low, c), max(low, min(high, c)), max(high, c)
