"""The inner loops that Numba compiles. Images arrive as (H, W * C) rows, which vectorise well."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np

from ..._core.arrays import Array
from ..._core.threefry import WORD, mix


def compiled(function: Callable[..., Any], *, nogil: bool = True) -> Any:
    """Compile at the first call, and keep the result on disk."""
    dispatcher = numba.njit(function, nogil=nogil, fastmath={"contract"})
    with suppress(RuntimeError):  # Raised if no folder is writable; each process then compiles anew.
        dispatcher.enable_caching()
    return dispatcher


# It is over in nanoseconds, and a thread that lets go of the GIL may wait long to get it back.
mix_one = compiled(mix, nogil=False)


@compiled
def mix_each(words: Array) -> None:
    """Rows 0 and 1 hold keys. Replace the counters in rows 2 and 3 with their random words."""
    for i in range(words.shape[1]):
        k0, k1, x0, x1 = (
            np.int64(words[0, i]),
            np.int64(words[1, i]),
            np.int64(words[2, i]),
            np.int64(words[3, i]),
        )
        words[2, i], words[3, i] = mix_one(k0, k1, x0, x1, np.int64(WORD))


@compiled
def scale_rows(rows: Array, table: Array, out: Array) -> None:
    """Scale into `out`, of the same shape. `table` holds each channel's offset, scale and shift."""
    length = rows.shape[1]
    tiled = np.empty((3, length), np.float32)
    for start in range(0, length, table.shape[1]):
        for channel in range(table.shape[1]):
            for term in range(3):
                tiled[term, start + channel] = table[term, channel]
    offset, scale, shift = tiled[0], tiled[1], tiled[2]
    for y in range(rows.shape[0]):
        row, target = rows[y], out[y]
        for i in range(length):
            target[i] = (np.float32(row[i]) - offset[i]) * scale[i] + shift[i]


@compiled
def scale_to_planes(rows: Array, table: Array, out: Array) -> None:
    """Scale into `out`, of shape (C, H, W)."""
    channels, height, width = out.shape
    for y in range(height):
        row = rows[y]
        for c in range(channels):
            target, offset, scale, shift = out[c, y], table[0, c], table[1, c], table[2, c]
            if channels == 3:  # A stride known to the compiler lets it vectorise.
                for x in range(width):
                    target[x] = (np.float32(row[np.uintp(3 * x + c)]) - offset) * scale + shift
            else:
                for x in range(width):
                    target[x] = (np.float32(row[np.uintp(channels * x + c)]) - offset) * scale + shift
