"""Warp images that have been framed with their fill, so that no tap needs a test of its own.

Frames are (F, H, W * bytes), and consecutive ones share each of the backward matrices.
"""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.warp import TIE_BREAK
from ..loops import compiled, inner
from ..simd import clip_to_bytes, copy_bytes, repeated, shift_down, store
from .copying import copy_pixels
from .passes import add_two_taps, drop_spares
from .taps import WEIGHT_BITS

_ONE = np.float32(1 << WEIGHT_BITS)
_NEAREST = np.float32(0.5 + TIE_BREAK)


@inner
def find_positions(
    matrix: Array, row: int, margin: int, height: int, width: int, xs: Array, ys: Array
) -> None:
    """Where a row's pixels lie in an image of that size, but no further out than `margin`."""
    y = np.float32(row)
    a, d, g = matrix[0, 0], matrix[1, 0], matrix[2, 0]
    c, f, i = (
        matrix[0, 1] * y + matrix[0, 2],
        matrix[1, 1] * y + matrix[1, 2],
        matrix[2, 1] * y + matrix[2, 2],
    )
    low, right, bottom = np.float32(-margin), np.float32(width - 1 + margin), np.float32(height - 1 + margin)
    is_affine = g == 0 and i == 1
    for k in range(len(xs)):
        x = np.float32(np.int32(k))
        across, down = a * x + c, d * x + f
        if not is_affine:
            across, down = np.divide(across, g * x + i), np.divide(down, g * x + i)
        # Written so that NaN goes outside.
        across, down = across if across > low else low, down if down > low else low
        xs[k], ys[k] = across if across < right else right, down if down < bottom else bottom


@compiled
def warp_nearest(frames: Array, size: int, matrices: Array, out: Array) -> None:
    """The frame is three pixels wide."""
    count, height, length = out.shape
    _, rows, stride = frames.shape
    xs, ys = np.empty(length // size, np.float32), np.empty(length // size, np.float32)
    offsets, pitch, step = np.empty(length // size, np.int32), np.int32(stride), np.int32(size)
    for f in range(count):
        matrix = matrices[f // (count // len(matrices))]
        for y in range(height):
            find_positions(matrix, y, 1, rows - 6, stride // size - 6, xs, ys)
            for x in range(len(xs)):
                row, column = np.int32(np.floor(ys[x] + _NEAREST)), np.int32(np.floor(xs[x] + _NEAREST))
                offsets[x] = row * pitch + column * step
            corner = (f * rows + 3) * stride + 3 * size
            copy_pixels(out, (f * height + y) * length, frames, corner, offsets, (rows - 5) * stride, size)


@compiled
def warp_rgb(frames: Array, taps: int, matrices: Array, out: Array) -> None:
    """Interpolate over 2 or 4 `taps` each way. The frame is `taps + 1` pixels wide."""
    count, height, length = out.shape
    _, rows, stride = frames.shape
    frame, room = taps + 1, (length // 3 + 3) // 4 * 4
    xs, ys = np.empty(room, np.float32), np.empty(room, np.float32)
    across, down = np.empty((taps, room), np.float32), np.empty((taps, room), np.float32)
    offsets, weights = np.empty(room, np.int32), np.empty((taps * taps // 2, room), np.int32)
    pairs, line = weights.view(np.int16), np.empty(3 * room + 4, np.uint8)
    for f in range(count):
        matrix = matrices[f // (count // len(matrices))]
        corner = f * rows * stride + (frame + 1 - taps // 2) * (stride + 3)
        for y in range(height):
            find_positions(matrix, y, taps // 2, rows - 2 * frame, stride // 3 - 2 * frame, xs, ys)
            for x in range(room):
                offsets[x] = np.int32(np.floor(ys[x])) * stride + np.int32(np.floor(xs[x])) * 3
            _weigh(xs, across)
            _weigh(ys, down)
            for k in range(len(weights)):
                _multiply(down[2 * k // taps], across[2 * k % taps], across[2 * k % taps + 1], weights[k])
            for x in range(0, room, 4):
                total = repeated(1 << WEIGHT_BITS - 1, 16)
                if taps == 2:
                    for k in range(2):
                        total = add_two_taps(
                            total, frames, corner + k * stride, offsets, x, pairs, 2 * (k * room + x)
                        )
                else:
                    for k in range(8):
                        start = corner + (k >> 1) * stride + 6 * (k & 1)
                        total = add_two_taps(total, frames, start, offsets, x, pairs, 2 * (k * room + x))
                total = clip_to_bytes(shift_down(total, WEIGHT_BITS))
                store(line, 3 * x, drop_spares(total, total))
            copy_bytes(out, (f * height + y) * length, line, 0, length)


@inner
def _weigh(positions: Array, weights: Array) -> None:
    """Linear weights, or those of Keys' cubic with a = -0.75."""
    one, a, b = np.float32(1), np.float32(-0.75), np.float32(1.25)
    if len(weights) == 2:
        for x in range(len(positions)):
            t = positions[x] - np.floor(positions[x])
            weights[0, x], weights[1, x] = one - t, t
        return
    for x in range(len(positions)):
        t = positions[x] - np.floor(positions[x])
        s = one - t
        weights[0, x], weights[3, x] = a * t * s * s, a * s * t * t
        weights[1, x], weights[2, x] = (b * t - b - one) * t * t + one, (b * s - b - one) * s * s + one


@inner
def _multiply(down: Array, left: Array, right: Array, pairs: Array) -> None:
    """Two int16 weights in each int32."""
    for x in range(len(pairs)):
        scaled = down[x] * _ONE
        pairs[x] = (np.int32(np.rint(scaled * left[x])) & 0xFFFF) | (
            np.int32(np.rint(scaled * right[x])) << 16
        )
