"""Warp images row by row. Only the few pixels on the image's edge need a test for each tap.

Frames are (F, H, W * bytes), and consecutive ones share each of the backward matrices. `blank` is a row of
the output that holds the fill. A `border` of None is that fill, and Numba then leaves out the others' code.
"""

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inlined, inner
from ..simd import clip_to_bytes, copy_bytes, item, prefetch, store
from .copying import copy_pixels, copy_run
from .passes import add_two_taps, end_sums, start_sums
from .taps import WEIGHT_BITS
from .warp_taps import (
    CONSTANT,
    ON_EDGE,
    OUTSIDE,
    extremes,
    find_first_taps,
    find_folded_taps,
    find_nearest,
    source_of,
    trimmed,
    weigh_cubically,
    weigh_linearly,
)

_ROWS_AHEAD = 6


@compiled
def warp_nearest(
    frames: Array, size: int, matrices: Array, border: int | None, blank: Array, out: Array
) -> None:
    """For pixels of `size` bytes."""
    count, height, length = out.shape
    _, rows, stride = frames.shape
    offsets = np.empty(length // size, np.int32)
    xs, ys = np.empty(len(offsets), np.float32), np.empty(len(offsets), np.float32)
    for f in range(count):
        matrix, corner = matrices[f // (count // len(matrices))], f * rows * stride
        for y in range(height):
            if border is None:
                find_nearest(matrix, y, rows, stride // size, size, offsets)
            else:
                find_folded_taps(matrix, y, rows, stride // size, size, np.intp(0), border, xs, ys, offsets)
            start, stop = trimmed(offsets, 0, len(offsets), OUTSIDE)
            to = (f * height + y) * length
            copy_run(out, to, blank, 0, start * size)
            copy_run(out, to + stop * size, blank, 0, length - stop * size)
            least, most = extremes(offsets[start:stop])
            if least >= 0:
                copy_pixels(out, to + start * size, frames, corner, offsets[start:stop], most, size)
                continue
            for x in range(start, stop):  # The row crosses a horizon.
                if offsets[x] < 0:
                    copy_bytes(out, to + x * size, blank, 0, size)
                else:
                    copy_bytes(out, to + x * size, frames, corner + offsets[x], size)


@compiled
def warp_rgb(
    frames: Array, cubic: bool | None, matrices: Array, border: int | None, blank: Array, out: Array
) -> None:
    """Interpolate over four taps each way, or over two if `cubic` is None."""
    count, height, length = out.shape
    _, rows, stride = frames.shape
    width, taps = length // 3, np.intp(2 if cubic is None else 4)
    xs, ys = np.empty(width, np.float32), np.empty(width, np.float32)
    if cubic is not None:
        across, down = np.empty((taps, width), np.float32), np.empty((taps, width), np.float32)
    offsets, inside = np.zeros(width + 3, np.int32), np.zeros(width + 3, np.int32)
    weights = np.empty((taps * taps // 2, width + 3), np.int32)
    pairs, line = weights.view(np.int16), np.empty(length + 16, np.uint8)
    for f in range(count):
        matrix, image = matrices[f // (count // len(matrices))], frames[f]
        for y in range(height):
            if border is None:
                find_first_taps(matrix, y, rows, stride // 3, taps, xs, ys, offsets)
            else:
                find_folded_taps(matrix, y, rows, stride // 3, np.intp(3), taps, border, xs, ys, offsets)
            if cubic is None:
                weigh_linearly(xs, ys, weights)
            else:
                weigh_cubically(xs, ys, across, down, weights)
            if border is not None:  # The edge may cross the row many times, so mend those pixels afterwards.
                for x in range(width):
                    inside[x] = max(offsets[x], 0)
                _interpolate_inside(image, inside, pairs, taps, np.intp(0), width, line)
                _interpolate_edges(image, xs, ys, offsets, pairs, taps, border, blank, line)
                copy_bytes(out, (f * height + y) * length, line, 0, length)
                continue
            first, last = trimmed(offsets, 0, width, OUTSIDE)
            start, stop = trimmed(offsets, first, last, ON_EDGE)
            if extremes(offsets[start:stop])[0] < 0:  # The row crosses a horizon.
                stop = start
            offsets[stop : stop + 3] = 0  # They go by fours.
            _prefetch_later_row(image, matrix, offsets, start, stop)
            copy_run(line, 0, blank, 0, 3 * first)
            _interpolate_inside(image, offsets, pairs, taps, start, stop, line)
            for ends in ((first, start), (stop, last)):
                _interpolate_anywhere(image, xs, ys, pairs, taps, np.intp(CONSTANT), blank, *ends, line)
            copy_run(line, 3 * last, blank, 0, length - 3 * last)
            copy_bytes(out, (f * height + y) * length, line, 0, length)


@inlined
def _prefetch_later_row(image: Array, matrix: Array, offsets: Array, start: int, stop: int) -> None:
    """The processor cannot foresee reads along a slanted line."""
    ahead = int(_ROWS_AHEAD * matrix[1, 1]) * image.shape[1] + int(_ROWS_AHEAD * matrix[0, 1]) * 3
    for x in range(start, stop, 4):
        prefetch(image, item(offsets, x) + ahead)


@inner
def _interpolate_inside(
    image: Array, offsets: Array, pairs: Array, taps: int, start: int, stop: int, line: Array
) -> None:
    stride, room = image.shape[1], len(offsets)
    for x in range(start, stop, 4):
        sums = start_sums(WEIGHT_BITS)
        if taps == 2:
            for k in range(2):
                sums = add_two_taps(sums, image, k * stride, offsets, x, pairs, 2 * (k * room + x))
        else:
            for k in range(8):
                tap = (k >> 1) * stride + 6 * (k & 1)
                sums = add_two_taps(sums, image, tap, offsets, x, pairs, 2 * (k * room + x))
        store(line, 3 * x, clip_to_bytes(end_sums(sums, WEIGHT_BITS)))


@inner
def _interpolate_edges(
    image: Array,
    xs: Array,
    ys: Array,
    offsets: Array,
    pairs: Array,
    taps: int,
    border: int,
    fill: Array,
    line: Array,
) -> None:
    for x in range(len(xs)):
        if offsets[x] == ON_EDGE:
            _interpolate_anywhere(image, xs, ys, pairs, taps, border, fill, x, x + 1, line)


@inlined
def _interpolate_anywhere(
    image: Array,
    xs: Array,
    ys: Array,
    pairs: Array,
    taps: int,
    border: int,
    fill: Array,
    start: int,
    stop: int,
    line: Array,
) -> None:
    height, length = image.shape
    width = length // 3
    for x in range(start, stop):
        if not (-taps < xs[x] < length + taps and -taps < ys[x] < height + taps):  # It may be no number.
            copy_bytes(line, 3 * x, fill, 0, 3)
            continue
        top, left = int(np.floor(ys[x])) + 1 - taps // 2, int(np.floor(xs[x])) + 1 - taps // 2
        red = green = blue = 1 << WEIGHT_BITS - 1
        for i in range(taps):
            row = source_of(top + i, height, border)
            for j in range(taps):
                column = source_of(left + j, width, border)
                weight, at = pairs[(i * taps + j) >> 1, 2 * x + (j & 1)], row * length + 3 * column
                inside = row >= 0 and column >= 0
                red += weight * (item(image, at) if inside else fill[0])
                green += weight * (item(image, at + 1) if inside else fill[1])
                blue += weight * (item(image, at + 2) if inside else fill[2])
        for channel, total in enumerate((red, green, blue)):
            line[3 * x + channel] = min(max(total >> WEIGHT_BITS, 0), 255)
