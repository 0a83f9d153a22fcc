"""The inner loops that Numba compiles. Images arrive as (H, W * C) rows, which vectorise well."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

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


def _load_eight_bytes(typing_context: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(64).as_pointer())
        return builder.load(address, align=1)

    return numba.uint64(array, offset), generate


load_eight_bytes = intrinsic(_load_eight_bytes)


@compiled
def linear_taps(axis: tuple[int, ...]) -> tuple[Array, Array]:
    """For each kept pixel, the first of its two source pixels, and the weight of the second.

    Pixels count from the lowest index of the source span, whichever way that runs.
    """
    _, step, n, m, kept_start, kept_step, count = axis
    first, weight = np.empty(count, np.intp), np.empty(count, np.float32)
    stretch = n / m
    for i in range(count):
        position = (kept_start + kept_step * i + 0.5) * stretch - 0.5
        position = min(max(position if step > 0 else n - 1 - position, 0.0), n - 1.0)
        first[i] = int(position)
        weight[i] = position - first[i]
    return first, weight


@compiled
def bilinear_to_planes(
    rows: Array, down: tuple[int, ...], across: tuple[int, ...], table: Array, out: Array
) -> None:
    """Resize uint8 rows of up to four channels, round, and scale into `out`, of shape (C, H, W).

    One little-endian load of eight bytes fetches both of a pixel's neighbours, in all channels.
    """
    channels, height, width = out.shape
    top = min(down[0], down[0] + down[1] * (down[2] - 1))
    left = min(across[0], across[0] + across[1] * (across[2] - 1)) * channels
    length = across[2] * channels
    y_first, y_weight = linear_taps(down)
    x_first, x_weight = linear_taps(across)
    for x in range(width):
        x_first[x] *= channels
    line = np.zeros(length + 8, np.uint8)  # The spare bytes keep the last load inside the array.
    pairs = np.empty(width, np.uint64)
    resized = np.empty((2, channels, width), np.float32)  # The last two source rows, by their parity.
    held = np.full(2, -1)
    for y in range(height):
        upper, lower = y_first[y], min(y_first[y] + 1, down[2] - 1)
        for source in range(upper, lower + 1):
            if held[source & 1] == source:
                continue
            held[source & 1] = source
            pixels = rows[top + source, left : left + length]
            for i in range(length):
                line[i] = pixels[i]
            for x in range(width):
                pairs[x] = load_eight_bytes(line, x_first[x])
            for c in range(channels):
                target, near, far = resized[source & 1, c], np.uint64(8 * c), np.uint64(8 * (c + channels))
                for x in range(width):
                    a, b = np.float32(np.uint8(pairs[x] >> near)), np.float32(np.uint8(pairs[x] >> far))
                    target[x] = a + (b - a) * x_weight[x]
        weight = y_weight[y]
        for c in range(channels):
            above, below, target = resized[upper & 1, c], resized[lower & 1, c], out[c, y]
            offset, scale, shift = table[0, c], table[1, c], table[2, c]
            for x in range(width):
                target[x] = (np.rint(above[x] + (below[x] - above[x]) * weight) - offset) * scale + shift
