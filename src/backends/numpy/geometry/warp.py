"""Warp with compiled loops, or else with OpenCV, to within one level of the portable result."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from ...._core import memory
from ...._core.arrays import Array
from ...._core.dtypes import saturate
from ...._core.enums import Border, Inter
from ...._core.geometry import Displacement, Warp
from ....functional.primitives.warp import TIE_BREAK
from ...registry import register
from ..deferred import compiled_module
from ..frames import as_frames, blank_row, frames_to_read, is_rgb_bytes

_TAPS = {Inter.NEAREST: 0, Inter.BILINEAR: 2, Inter.BICUBIC: 4}
_BORDERS = (Border.CONSTANT, Border.EDGE, Border.REFLECT, Border.SYMMETRIC)  # As the loops number them.
_OPENCV_BORDERS = {Border.CONSTANT: 0, Border.EDGE: 1, Border.SYMMETRIC: 2, Border.REFLECT: 4}
_LEAST_SIDE = 8  # With a border, loads start at the first pixel whatever the image's size.
_OPENCV_DTYPES = frozenset(map(np.dtype, ("uint8", "uint16", "float32")))
_LONGEST_SIDE = 2**15 - 2  # OpenCV holds positions as int16.
_PIXELS_AT_A_TIME = 2**16  # Their positions stay in the cache.
_FARTHEST = 2**20  # Its fixed-point sums overflow not far beyond this.


@register("warp", "numpy", requires=["cv2", "numba"], extra="cpu")
def warp(images: Array, geometry: Warp) -> Array:
    *leading, height, width, channels = images.shape
    taps, size = _TAPS[geometry.interpolation], channels * images.itemsize
    if max(height, width, *geometry.size) > _LONGEST_SIDE or (height + 10) * (width + 10) * size >= 2**31:
        return NotImplemented
    if not taps and (reversals := _as_transposition(geometry, height, width)):
        out = memory.empty((*leading, width, height, channels), images.dtype)
        compiled_module("geometry.copying").transpose(
            frames_to_read(images), size, *reversals, as_frames(out)
        )
        return out
    border = _BORDERS.index(geometry.border) or None
    if border and min(height, width) < _LEAST_SIDE:
        return NotImplemented
    if taps and not is_rgb_bytes(images):
        return _with_opencv(images, geometry)
    out = memory.empty((*leading, *geometry.size, channels), images.dtype)
    blank = blank_row(geometry.fill, geometry.size[1], channels, images.dtype)
    matrices = geometry.backward.to_array().astype(np.float32).reshape(-1, 3, 3)
    loops, frames = compiled_module("geometry.warping"), frames_to_read(images)
    if taps:
        loops.warp_rgb(frames, taps == 4 or None, matrices, border, blank, as_frames(out))
    else:
        loops.warp_nearest(frames, size, matrices, border, blank, as_frames(out))
    return out


def _as_transposition(geometry: Warp, height: int, width: int) -> tuple[bool, bool] | None:
    """If it only swaps rows and columns: whether it reads each of them backwards."""
    a, b, c, d, e, f, *_ = backward = geometry.backward
    if set(map(type, backward)) != {int} or geometry.size != (width, height) or backward[6:] != (0, 0, 1):
        return None
    is_swap = a == e == 0 and (b, c) in ((1, 0), (-1, width - 1)) and (d, f) in ((1, 0), (-1, height - 1))
    return (d < 0, b < 0) if is_swap else None


@register("remap", "numpy", requires=["cv2"], extra="cpu")
def remap(images: Array, geometry: Displacement) -> Array:
    import cv2

    height, width = geometry.size
    if max(height, width) > _LONGEST_SIDE:
        return NotImplemented
    if geometry.interpolation is Inter.NEAREST and images.dtype not in _OPENCV_DTYPES:  # Move the bytes.
        fill = blank_row(geometry.fill, 1, images.shape[-1], images.dtype)
        as_bytes = np.ascontiguousarray(images).view(np.uint8)
        moved = remap(as_bytes, geometry._replace(fill=tuple(fill.tolist())))
        return moved if moved is NotImplemented else moved.view(images.dtype)
    fields = geometry.across, geometry.down
    reach = np.max([max(f.max(initial=0), -f.min(initial=0)) for f in fields])
    if not reach <= _LONGEST_SIDE - max(height, width):
        return NotImplemented  # OpenCV cannot hold such positions, nor NaN.
    if _mirrors_once(geometry) and reach > min(height, width) - _TAPS[Inter.BICUBIC]:
        return NotImplemented
    own = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
    step, border = max(_PIXELS_AT_A_TIME // width, 1), _OPENCV_BORDERS[geometry.border]

    def move(pixels: Array, sample: int, out: Array | None, flag: int, fill: tuple[float, ...]) -> Array:
        across, down = (shifts[sample] if shifts.ndim == 3 else shifts for shifts in fields)
        pixels = np.ascontiguousarray(pixels)
        out = np.empty_like(pixels) if out is None else out
        for band in (slice(top, top + step) for top in range(0, height, step)):
            x, y = np.add(own[0], across[band], order="C"), np.add(own[1][band], down[band], order="C")
            if geometry.interpolation is Inter.NEAREST:
                x, y = (np.floor(positions + np.float32(0.5 + TIE_BREAK)) for positions in (x, y))
            cv2.remap(pixels, x, y, flag, out[band], border, fill)
        return out

    return _by_frames(images, geometry, move)


def _with_opencv(images: Array, geometry: Warp) -> Any:
    import cv2

    matrices = geometry.backward.to_array()
    if (np.abs(matrices) @ [*geometry.size[::-1], 1]).max(initial=0) > _FARTHEST:
        return NotImplemented
    if _mirrors_once(geometry):
        (height, width), sides = geometry.size, np.array(images.shape[-3:-1])[::-1, None]
        corners = matrices[..., :2, :] @ [[0, width] * 2, [0, 0, height, height], [1] * 4]
        if (
            not geometry.backward.is_affine
            or (abs(corners - sides / 2) > 1.5 * sides - _TAPS[Inter.BICUBIC]).any()
        ):
            return NotImplemented
    function, rows = (cv2.warpAffine, 2) if geometry.backward.is_affine else (cv2.warpPerspective, 3)

    def move(pixels: Array, sample: int, out: Array | None, flag: int, fill: tuple[float, ...]) -> Array:
        matrix = (matrices[sample] if matrices.ndim == 3 else matrices)[:rows]
        border = _OPENCV_BORDERS[geometry.border]
        return function(pixels, matrix, geometry.size[::-1], out, flag | cv2.WARP_INVERSE_MAP, border, fill)

    return _by_frames(images, geometry, move)


def _mirrors_once(geometry: Warp | Displacement) -> bool:
    """OpenCV's cubic filter reads wrong pixels beyond the first mirror image."""
    return geometry.interpolation is Inter.BICUBIC and geometry.border in (Border.REFLECT, Border.SYMMETRIC)


def _by_frames(images: Array, geometry: Warp | Displacement, move: Callable[..., Array]) -> Any:
    """Hand `move` what OpenCV can take, a frame at a time."""
    import cv2

    if cv2.getVersionMajor() < 5:  # It rounds positions to 1/32 of a pixel, which costs several levels.
        return NotImplemented
    if images.dtype in (np.float16, np.int16):  # Even OpenCV 5 rounds the positions for int16.
        moved = _by_frames(images.astype(np.float32), geometry, move)
        return moved if moved is NotImplemented else saturate(moved, images.dtype.name)
    if images.dtype not in _OPENCV_DTYPES:
        return NotImplemented
    flag = {0: cv2.INTER_NEAREST, 2: cv2.INTER_LINEAR, 4: cv2.INTER_CUBIC}[_TAPS[geometry.interpolation]]
    *leading, _, _, channels = images.shape
    out = np.empty((*leading, *geometry.size, channels), images.dtype)
    groups, fill = _channel_groups(channels), geometry.fill * (channels // len(geometry.fill))
    for frame in np.ndindex(*leading):
        for group in groups:
            whole = out[frame] if len(groups) == 1 else None
            moved = move(images[frame][..., group], frame[0] if frame else 0, whole, flag, fill[group])
            if whole is None:
                out[frame][..., group] = moved.reshape(*geometry.size, -1)
    # OpenCV lets NaN and infinity spread through taps that have no weight.
    return NotImplemented if images.dtype.kind == "f" and not np.isfinite(out).all() else out


def _channel_groups(channels: int) -> list[slice]:
    """OpenCV takes four channels at most, and is less exact with two."""
    starts = [*range(0, channels, 4), *([channels - 1] if channels % 4 == 2 else [])]
    return [slice(start, stop) for start, stop in pairwise([*starts, channels])]
