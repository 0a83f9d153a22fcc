"""Pad, crop, flip and scale RGB bytes row by row, so that the work hides in the wait for memory."""

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled
from ..simd import prefetch
from .copying import copy_run, mirror_run
from .finishing import scale_run, scale_run_to_planes, tiled

_ROWS_AHEAD = 8


@compiled
def crop_and_scale(
    frames: Array, top: int, left: int, blank: Array, windows: Array, table: Array, planar: bool, out: Array
) -> None:
    """Frames are (F, H, W * 3), and consecutive ones share each row of `windows`, which only copy.

    `blank` is a padded row that holds only the fill, and `top` and `left` are the padding. `out` is flat.
    """
    count, rows, stride = frames.shape
    height, width = windows[0, 6], windows[0, 13]
    length, terms = 3 * width, tiled(table, 0 if planar else width)
    # A blank row, a padded row of the image, and the mirror image of a crop.
    lines, padded, mirrored = np.concatenate((blank, blank, blank)), len(blank), 2 * len(blank)
    for f in range(count):
        window = windows[f // (count // len(windows))]
        is_flipped = window[8] < 0
        first = 3 * (window[7] - width + 1 if is_flipped else window[7])
        for y in range(height):
            for i in range(0, stride, 64):
                prefetch(frames, ((f + 1) * rows + y) * stride + i)
            row, start = window[0] + window[1] * y - top, first
            if 0 <= row < rows:
                copy_run(lines, padded + 3 * left, frames, (f * rows + row) * stride, stride)
                start += padded
                if is_flipped:
                    mirror_run(lines, mirrored, lines, start, length, 0)
                    start = mirrored
            if planar:
                scale_run_to_planes(
                    lines, start, width, 3, table, out, (3 * f * height + y) * width, height * width
                )
            else:
                to = (f * height + y) * length
                for i in range(0, length, 16):
                    prefetch(out, to + _ROWS_AHEAD * length + i)
                scale_run(lines, start, length, terms, out, to)
