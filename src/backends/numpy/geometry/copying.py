"""Loops that copy pixels. They see any dtype as bytes, and a stack of images as (frames, H, W * bytes)."""

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inlined, inner
from ..simd import copy_bytes, gather, item, load, prefetch, put, shuffler, store

_ROWS_IN_A_BAND = 128  # Their cache lines stay at hand while a transposition walks along them.
_MIRRORED = 10  # RGB pixels in 32 bytes.
_mirror = shuffler([2 + 3 * (_MIRRORED - 1 - i // 3) + i % 3 for i in range(3 * _MIRRORED)] + [0, 0])
_pack = shuffler([8 * p + c for p in range(4) for c in range(3)] + [0] * 4)
_join = shuffler(list(range(32)))
_column0, _column1, _column2, _column3 = (
    shuffler([16 * row + 3 * k + c for row in range(4) for c in range(3)] + [0] * 4) for k in range(4)
)


@inner
def copy_run(target: Array, to: int, source: Array, start: int, count: int) -> None:
    """`copy_bytes`, without a call into the C library for a short run. The last move overlaps the others."""
    if 32 <= count <= 256:
        for i in range(0, count, 32):
            copy_bytes(target, to + min(i, count - 32), source, start + min(i, count - 32), 32)
    elif 8 <= count < 32:
        for i in range(0, count, 8):
            copy_bytes(target, to + min(i, count - 8), source, start + min(i, count - 8), 8)
    else:
        copy_bytes(target, to, source, start, count)


@inlined
def copy_pixels(
    target: Array, to: int, source: Array, start: int, offsets: Array, reach: int, size: int
) -> None:
    """Fill a run of `target` with the pixels of `size` bytes at `start + offsets`, none beyond `reach`."""
    # Each constant size gets a loop of plain moves.
    if size == 1:
        for i in range(len(offsets)):
            copy_bytes(target, to + i, source, start + offsets[i], 1)
    elif size == 3:
        done = 0
        while start + reach + 8 <= source.size and done + 6 <= len(offsets):
            pixels = gather(source, start, offsets, done)
            store(target, to + 3 * done, _pack(pixels, pixels))
            done += 4
        for i in range(done, len(offsets)):
            copy_bytes(target, to + 3 * i, source, start + offsets[i], 3)
    elif size == 4:
        for i in range(len(offsets)):
            copy_bytes(target, to + 4 * i, source, start + offsets[i], 4)
    elif size == 8:
        for i in range(len(offsets)):
            copy_bytes(target, to + 8 * i, source, start + offsets[i], 8)
    elif size == 12:
        for i in range(len(offsets)):
            copy_bytes(target, to + 12 * i, source, start + offsets[i], 12)
    else:
        for i in range(len(offsets)):
            copy_bytes(target, to + size * i, source, start + offsets[i], size)


@inlined
def mirror_run(target: Array, to: int, source: Array, start: int, length: int, stride: int) -> None:
    """Copy RGB pixels in reverse order. The source's next row lies `stride` bytes on."""
    done = 0
    while done + 32 <= length:
        prefetch(source, start + stride + done)  # The next row, forwards.
        pixels = load(source, start + length - done - 32, 32)
        store(target, to + done, _mirror(pixels, pixels))
        done += 3 * _MIRRORED
    for i in range(done, length, 3):
        copy_bytes(target, to + i, source, start + length - 3 - i, 3)


@compiled
def mirror_rgb(image: Array, out: Array) -> None:
    """Both are (H, W, 3)."""
    length = 3 * image.shape[1]
    for start in range(0, image.size, length):
        mirror_run(out, start, image, start, length, length)


@inner
def find_sources(axis: Array, centred: bool, stride: int, offsets: Array) -> None:
    """The byte offset of the nearest source pixel, for each kept pixel along an axis of a window."""
    start, step, n, m = axis[0], axis[1], axis[2], axis[3]
    kept_start, kept_step, count = axis[4], axis[5], axis[6]
    for i in range(count):
        output = kept_start + kept_step * i
        offsets[i] = (start + step * (output if n == m else (2 * output + centred) * n // (2 * m))) * stride


@compiled
def copy_windows(frames: Array, size: int, windows: Array, centred: bool, out: Array) -> None:
    """Crop, flip and resize to the nearest pixel. Consecutive frames share each row of `windows`."""
    count, height, length = out.shape
    rows, columns = np.empty(height, np.intp), np.empty(length // size, np.intp)
    per_window = count // len(windows)
    for f in range(count):
        window = windows[f // per_window]
        if f % per_window == 0:
            find_sources(window[:7], centred, frames.shape[2], rows)
            find_sources(window[7:], centred, size, columns)
        step = window[8] * window[12] if window[9] == window[10] else 0
        for y in range(height):
            start, to = f * frames.shape[1] * frames.shape[2] + rows[y], (f * height + y) * length
            if y and rows[y] == rows[y - 1]:
                copy_run(out, to, out, to - length, length)
            elif step == 1:
                copy_run(out, to, frames, start + columns[0], length)
            elif step == -1 and size == 3:
                mirror_run(out, to, frames, start + columns[-1], length, frames.shape[2])
            elif step == -1 and size == 1:
                first = start + columns[0]
                for i in range(length):
                    put(out, to + i, item(frames, first - i))
            else:
                copy_pixels(out, to, frames, start, columns, frames.shape[2], size)


@compiled
def pad(frames: Array, size: int, rows: Array, left: Array, right: Array, blank: Array, out: Array) -> None:
    """Rows and borders come from `rows`, `left` and `right` (in bytes), or from `blank` if not empty."""
    count, height, length = out.shape
    stride = frames.shape[2]
    before = len(left) * size
    for f in range(count):
        for y in range(height):
            start, to = (f * frames.shape[1] + rows[y]) * stride, (f * height + y) * length
            if rows[y] < 0:
                copy_run(out, to, blank, 0, length)
                continue
            copy_run(out, to + before, frames, start, stride)
            if len(blank):
                copy_run(out, to, blank, 0, before)
                copy_run(out, to + before + stride, blank, 0, length - before - stride)
            else:
                copy_pixels(out, to, frames, start, left, stride, size)
                copy_pixels(out, to + before + stride, frames, start, right, stride, size)


@compiled
def transpose(frames: Array, size: int, up: bool, back: bool, out: Array) -> None:
    """Rows become columns, a band at a time. `up` and `back` reverse the rows and the columns first."""
    count, height, stride = frames.shape
    width = stride // size
    offsets = (np.arange(height - 1, -1, -1) if up else np.arange(height)) * stride
    for f in range(count):
        for first in range(0, height, _ROWS_IN_A_BAND):
            band = offsets[first : first + _ROWS_IN_A_BAND]
            reach = max(band[0], band[-1])
            for column in range(0, width, 4):
                start, done = f * height * stride + column * size, 0
                to = (f * width + (width - 1 - column if back else column)) * height * size + first * size
                pitch = -height * size if back else height * size
                # A load and a store each reach a little past their four pixels.
                while (
                    size == 3 and column + 6 <= width and done + 4 <= len(band) and first + done + 6 <= height
                ):
                    _transpose_rgb(out, to + 3 * done, pitch, frames, start, band, done)
                    done += 4
                if done < len(band):
                    for k in range(min(4, width - column)):
                        rest = band[done:]
                        copy_pixels(
                            out, to + k * pitch + done * size, frames, start + k * size, rest, reach, size
                        )


@inlined
def _transpose_rgb(
    target: Array, to: int, pitch: int, source: Array, start: int, rows: Array, i: int
) -> None:
    """Four by four pixels."""
    upper = _join(load(source, start + rows[i], 16), load(source, start + rows[i + 1], 16))
    lower = _join(load(source, start + rows[i + 2], 16), load(source, start + rows[i + 3], 16))
    store(target, to, _column0(upper, lower))
    store(target, to + pitch, _column1(upper, lower))
    store(target, to + 2 * pitch, _column2(upper, lower))
    store(target, to + 3 * pitch, _column3(upper, lower))
