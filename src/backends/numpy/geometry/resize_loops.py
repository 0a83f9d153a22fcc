"""Resize RGB bytes with any separable filter, and scale each row while it is still in the cache."""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inlined, inner
from ..simd import copy_bytes, item
from .finishing import scale_run, scale_run_to_planes, tiled
from .passes import ROWS_AT_ONCE, SPARE_VALUES, across_by_pixels, across_by_values, blend, down
from .planes import interleave_run, split_run
from .taps import by_four_values, linear_taps, place_taps, rows_to_read


@compiled
def resize(
    values: Array,
    image_height: int,
    stride: int,
    in_planes: bool,
    windows: Array,
    taps: Any,
    bytes_between: bool,
    table: Array,
    planar: bool,
    out: Array,
    floats: Array,
) -> None:
    """Apply `windows`, rows of 14 numbers that consecutive frames share, to the flat frames in `values`.

    `stride` is three times a frame's width. `taps` are the first pixels and the weights down, and the same
    across; for None, which is bilinear, Numba leaves out the code for the others. With a `scaling_table`
    that is not empty the result goes to `floats`, and otherwise to `out`.
    """
    frame = image_height * stride
    height, width = np.intp(windows[0, 6]), np.intp(windows[0, 13])
    length, terms = 3 * width, tiled(table, 0 if planar else width)
    line = np.empty(length + SPARE_VALUES, np.uint8)
    for f in range(len(values) // frame):
        window = windows[f * frame // (len(values) // len(windows))]
        if taps is None:
            y_first, y_weights = linear_taps(window[2], window[3])
            x_first, x_weights = linear_taps(window[9], window[10])
            y_count = x_count = 1
        else:
            y_first, y_weights, x_first, x_weights = taps
            y_count, x_count = len(y_weights) // len(y_first) // 2, len(x_weights) // len(x_first) // 2
        upwards = window[1] * window[5] < 0  # The source is always read from the top.
        tops, y_pairs = place_taps(window, 0, upwards, y_first, y_weights, 1)
        offsets, x_pairs = place_taps(window, 7, False, x_first, x_weights, 3)
        bases, places, weights = by_four_values(offsets, x_pairs)
        lowest, highest = offsets[0], offsets[-1]
        if lowest > highest:
            lowest, highest = highest, lowest
        highest += 6 * x_count + 16
        spare = np.empty(ROWS_AT_ONCE * (highest - lowest), np.uint8)

        # The last source rows that were resized, each at its number modulo a power of two.
        slots, pitch = ROWS_AT_ONCE, 3 * len(offsets) + SPARE_VALUES
        while slots < 2 * y_count + ROWS_AT_ONCE - 1:
            slots *= 2
        ring, done = np.empty(slots * pitch, np.int16), np.intp(0)
        sources, needed, rows = rows_to_read(tops, height, 2 * y_count, image_height, slots, pitch)

        for y in range(height):
            while done < item(needed, y):
                pixels, starts = values, _starts(sources, done, f * frame, stride)
                ahead, to = (
                    item(sources, done + ROWS_AT_ONCE) - item(sources, done),
                    (done & slots - 1) * pitch,
                )
                # Planes are interleaved as they are needed, and no load may leave the image.
                if in_planes or starts[0] + lowest < 0 or starts[3] + highest > len(values):
                    pixels = spare
                    starts = _set_aside(spare, values, starts, f * frame, frame, stride, lowest, in_planes)
                if len(bases):
                    layout = bases, places, weights, x_count
                    across_by_values(pixels, starts, ahead * stride, layout, bytes_between, ring, to, pitch)
                else:
                    for k in range(ROWS_AT_ONCE):
                        across_by_pixels(
                            pixels,
                            starts[k],
                            ahead * stride,
                            offsets,
                            x_pairs,
                            bytes_between,
                            ring,
                            to + k * pitch,
                        )
                done += ROWS_AT_ONCE
            if taps is None:
                blend(ring, rows, y_pairs, y, length, line)
            else:
                down(ring, rows, y_pairs, y_count, y, bytes_between, length, line)
            first, at = f * height * length, (height - 1 - y if upwards else y) * width
            if table.size and planar:
                scale_run_to_planes(line, 0, width, 3, table, floats, first + at, height * width)
            elif table.size:
                scale_run(line, 0, length, terms, floats, first + 3 * at)
            elif planar:
                split_run(out, first + at, height * width, line, width)
            else:
                copy_bytes(out, first + 3 * at, line, 0, length)


@inlined
def _starts(sources: Array, done: int, first: int, stride: int) -> tuple[int, int, int, int]:
    return (
        first + item(sources, done) * stride,
        first + item(sources, done + 1) * stride,
        first + item(sources, done + 2) * stride,
        first + item(sources, done + 3) * stride,
    )


@inner
def _set_aside(
    spare: Array,
    values: Array,
    starts: Any,
    first: int,
    frame: int,
    stride: int,
    lowest: int,
    in_planes: bool,
) -> tuple[int, int, int, int]:
    """Copy what is read of some rows to `spare`, and give where they would start there."""
    span = len(spare) // ROWS_AT_ONCE
    low, high = lowest if lowest > 0 else 0, lowest + span if lowest + span < stride else stride
    for k in range(ROWS_AT_ONCE):
        to, start = k * span + low - lowest, starts[k] + low
        if in_planes:
            interleave_run(spare, to, values, first + (start - first) // 3, frame // 3, (high - low) // 3)
        else:
            copy_bytes(spare, to, values, start, high - low)
    return -lowest, span - lowest, 2 * span - lowest, 3 * span - lowest
