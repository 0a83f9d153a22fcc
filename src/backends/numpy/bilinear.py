"""A bilinear resize of RGB bytes that writes scaled float32 planes, in one pass.

It interpolates in fixed point. Dense floating-point vector code lowers the clock of some Intel cores,
which made the next image's decoding a tenth slower.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from ..._core.arrays import Array
from .loops import compiled

_WEIGHT_BITS = 11  # A byte times two weights then fits in int32.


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
    first, weight = np.empty(count, np.intp), np.empty(count, np.int16)
    stretch = n / m
    for i in range(count):
        position = (kept_start + kept_step * i + 0.5) * stretch - 0.5
        position = min(max(position if step > 0 else n - 1 - position, 0.0), n - 1.0)
        first[i] = int(position)
        weight[i] = (position - first[i]) * (1 << _WEIGHT_BITS) + 0.5
    return first, weight


@compiled
def bilinear_to_planes(
    rows: Array, down: tuple[int, ...], across: tuple[int, ...], table: Array, out: Array
) -> None:
    """Resize uint8 rows of three channels, round, and scale into `out`, of shape (3, H, W).

    One little-endian load fetches both of a pixel's neighbours, and vector code then takes them apart.
    """
    _, height, width = out.shape
    top = min(down[0], down[0] + down[1] * (down[2] - 1))
    left = 3 * min(across[0], across[0] + across[1] * (across[2] - 1))
    y_first, y_weight = linear_taps(down)
    x_first, x_weight = linear_taps(across)
    for x in range(width):
        x_first[x] *= 3
    line = np.zeros(3 * across[2] + 8, np.uint8)
    near, far = np.empty(width, np.uint32), np.empty(width, np.uint32)
    resized = np.empty((2, 3, width), np.int32)  # The last two source rows, by their parity.
    held = np.full(2, -1)
    for y in range(height):
        upper, lower = y_first[y], min(y_first[y] + 1, down[2] - 1)
        for source in range(upper, lower + 1):
            if held[source & 1] == source:
                continue
            held[source & 1] = source
            start = (top + source) * rows.shape[1] + left
            if start + len(line) <= rows.size:
                fetch_pairs(rows, start, x_first, near, far)
            else:  # The last load would run past the end of the image.
                pixels = rows[top + source, left:]
                for i in range(len(line) - 8):
                    line[i] = pixels[i]
                fetch_pairs(line, 0, x_first, near, far)
            for x in range(width):
                resized[source & 1, 0, x] = blend_bytes(near[x], far[x], x_weight[x])
                resized[source & 1, 1, x] = blend_bytes(near[x] >> 8, far[x] >> 8, x_weight[x])
                resized[source & 1, 2, x] = blend_bytes(near[x] >> 16, far[x] >> 16, x_weight[x])
        weight = y_weight[y]
        for c in range(3):
            offset, scale, shift = table[0, c], table[1, c], table[2, c]
            for x in range(width):
                fine = blend(resized[upper & 1, c, x], resized[lower & 1, c, x], weight)
                level = np.int32(fine + (1 << 2 * _WEIGHT_BITS - 1)) >> 2 * _WEIGHT_BITS
                out[c, y, x] = (np.float32(np.int32(level)) - offset) * scale + shift


@compiled
def fetch_pairs(pixels: Array, start: int, offsets: Array, near: Array, far: Array) -> None:
    for x in range(len(offsets)):
        pair = load_eight_bytes(pixels, start + offsets[x])
        near[x], far[x] = pair, pair >> np.uint64(24)


@compiled
def blend_bytes(near: int, far: int, weight: int) -> Any:
    return blend(np.int32(np.uint8(near)), np.int32(np.uint8(far)), weight)


@compiled
def blend(a: Any, b: Any, weight: int) -> Any:
    return np.int32((a << _WEIGHT_BITS) + (b - a) * weight)
