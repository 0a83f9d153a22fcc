"""Resize RGB bytes with any separable filter, and scale each row while it is still in the cache."""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled
from ..simd import copy_bytes
from .finishing import scale_run, scale_run_to_planes, tiled
from .passes import ROWS_AT_ONCE, across_by_pixels, across_by_values, blend, down
from .planes import interleave_run, split_run
from .taps import by_four_values, linear_taps, place_taps, rows_to_read


@compiled
def resize_linearly(frames: Array, windows: Array, table: Array, planar: bool, out: Array) -> None:
    """Consecutive frames, each as `resize` takes it, share each row of `windows`. `out` holds bytes."""
    size, bytes_between, is_convex = len(out) // len(frames), False, True
    for f in range(len(frames)):
        window = windows[f // (len(frames) // len(windows))]
        taps = linear_taps(window[2], window[3]), linear_taps(window[9], window[10])
        resize(
            frames[f], window, *taps, bytes_between, is_convex, table, planar, out[f * size : (f + 1) * size]
        )


@compiled
def resize(
    image: Array,
    window: Array,
    y_taps: Any,
    x_taps: Any,
    bytes_between: bool,
    is_convex: bool,
    table: Array,
    planar: bool,
    out: Array,
) -> None:
    """Apply the window with these 14 numbers to an image, given the taps of its axes.

    The image is (1, H, W * 3), or (3, H, W) in planes. It `is_convex` if each axis has two taps, neither of
    them negative. `out` has its channels first if `planar`. With a `scaling_table` that is not empty, its
    bytes are those of float32.
    """
    height, width, stride = window[6], window[13], len(image) * image.shape[2]
    length, upwards = 3 * width, window[1] * window[5] < 0
    axis = window[:7].copy()
    if upwards:  # The source is always read from the top.
        axis[4], axis[5] = axis[4] + axis[5] * (height - 1), -axis[5]
    tops, y_pairs = place_taps(axis, *y_taps, 1)
    sources, rows = rows_to_read(tops[:height], 2 * len(y_pairs), image.shape[1])
    offsets, x_pairs = place_taps(window[7:], *x_taps, 3)
    by_values = by_four_values(offsets, x_pairs)
    lowest, highest = min(offsets[0], offsets[-1]), max(offsets[0], offsets[-1]) + 6 * len(x_pairs) + 16
    values, line = image.reshape(-1), np.empty(length + 16, np.uint8)
    spare = np.zeros(ROWS_AT_ONCE * (highest - lowest), np.uint8)
    terms = tiled(table, 0 if planar else width)
    floats = out[: len(out) // 4 * 4].view(np.float32)

    # The last source rows that were resized, each at its number modulo a power of two.
    slots = ROWS_AT_ONCE
    while slots < 2 * len(y_pairs) + ROWS_AT_ONCE - 1:
        slots *= 2
    ring, done = np.empty((slots, 3 * len(offsets) + 16), np.int16), 0

    for y in range(height):
        while done <= rows[y, -1]:
            last = len(sources) - 1
            starts = (
                sources[done] * stride,
                sources[min(done + 1, last)] * stride,
                sources[min(done + 2, last)] * stride,
                sources[min(done + 3, last)] * stride,
            )
            pixels, slot = values, done & (slots - 1)
            ahead = sources[min(done + ROWS_AT_ONCE, last)] * stride - starts[0]
            # Planes are interleaved as they are needed, and no load may leave the image.
            if len(image) == 3 or starts[0] + lowest < 0 or starts[-1] + highest > len(values):
                low, high, span = max(lowest, 0), min(highest, stride), highest - lowest
                for k, start in enumerate(starts):
                    to = k * span + low - lowest
                    if len(image) == 3:
                        interleave_run(
                            spare, to, values, (start + low) // 3, len(values) // 3, (high - low) // 3
                        )
                    else:
                        copy_bytes(spare, to, values, start + low, high - low)
                pixels, starts = spare, (-lowest, span - lowest, 2 * span - lowest, 3 * span - lowest)
            if len(by_values[0]):
                across_by_values(pixels, starts, ahead, by_values, bytes_between, ring, slot)
            else:
                for k, start in enumerate(starts):
                    across_by_pixels(pixels, start, ahead, offsets, x_pairs, bytes_between, ring, slot + k)
            done += ROWS_AT_ONCE
        if is_convex:
            blend(ring, rows, y_pairs, y, length, line)
        else:
            down(ring, rows, y_pairs, y, bytes_between, length, line)
        at = (height - 1 - y if upwards else y) * width
        if planar and not table.size:
            split_run(out, at, height * width, line, width)
        elif not table.size:
            copy_bytes(out, 3 * at, line, 0, length)
        elif planar:
            scale_run_to_planes(line, 0, width, table, floats, at, height * width)
        else:
            scale_run(line, 0, length, terms, floats, 3 * at)
