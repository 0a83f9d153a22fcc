"""Crop, resize and flip an image, and finish its pixels, in one call."""

import math
import operator
from functools import reduce

from ..._core import limits
from ..._core.arrays import Array, beside, device_of, fresh_copy, namespace, take
from ..._core.dispatch import primitive
from ..._core.dtypes import FLOATS, cast, name_of, saturate, working_float
from ..._core.enums import Inter
from ..._core.finish import Finish
from ..._core.geometry import Antialiased, Axis, Placement, Window
from .taps import Taps, check_taps, window_taps

PILLOW_FILTERS = (Antialiased.BILINEAR, Inter.PILCUBIC, Inter.ANTIALIAS)
_TAPS_IN_ONE_SUM = 256  # A longer sum drifts in float32.


@primitive
def resample(images: Array, window: Window, finish: Finish, out: Array | None = None) -> Array:
    """Apply `window` and then `finish` to `images` of shape (..., H, W, C); return a new contiguous array.

    Interpolated values are rounded to the input's dtype before the finish. Arrays in the window hold
    one value for each entry of the first axis. `out` is a buffer of the result's shape and dtype that a
    kernel may fill and return.
    """
    return _finish(images if window.is_whole(images.shape[-3:-1]) else _move(images, window), finish)


@primitive
def place(images: Array, placement: Placement) -> Array:
    """Apply `placement` to `images` of shape (..., H, W, C); return a new contiguous array.

    Only the pixels that land on the canvas are computed. The fill values fit the images' dtype.
    """
    moved, fill = (
        _move(images, placement.window, placement.least),
        beside(placement.fill, images, images.dtype),
    )
    return fresh_copy(namespace(images).where(_covered(images, placement), moved, fill))


@primitive
def place_onto(canvas: Array, images: Array, placement: Placement) -> Array:
    """`place`, with the pixels of `canvas` for the fill. A kernel may write to `canvas` and return it."""
    return namespace(images).where(_covered(images, placement), place(images, placement), canvas)


def _covered(images: Array, placement: Placement) -> Array:
    """Which pixels of the canvas the image covers, ready to broadcast against it."""
    xp, window = namespace(images), placement.window

    def along(axis: Axis) -> Array:
        first, resized = (beside(n, images, xp.int32)[..., None] for n in (axis.kept.start, axis.resized))
        index = first + xp.arange(axis.kept.length, dtype=xp.int32, device=device_of(images))
        return (index >= 0) & (index < resized)

    inside = along(window.rows)[..., :, None] & along(window.columns)[..., None, :]
    samples = inside.shape[:-2]
    return xp.reshape(inside, (*samples, *[1] * (images.ndim - 3 - len(samples)), *placement.size, 1))


def finished_shape(images: Array, window: Window, finish: Finish) -> tuple[int, ...]:
    *leading, _, _, channels = images.shape
    return (*leading, channels, *window.size) if finish.channels_first else (*leading, *window.size, channels)


def _move(images: Array, window: Window, least: tuple[int, int] | None = None) -> Array:
    dtype = name_of(images.dtype)
    work = working_float(dtype)
    check_taps(window)
    rows, columns = window_taps(window, images.shape[-3:-1], work, least)
    if window.interpolation in PILLOW_FILTERS and dtype == "uint8":
        # Pillow goes across first and stores bytes in between, which clips the first pass's overshoot.
        limits.check_output((*images.shape[:-2], window.size[1], images.shape[-1]), 1)
        across = saturate(_filter(images, columns, -2, work), dtype)
        return saturate(_filter(across, rows, -3, work), dtype)
    (height, width), (new_height, new_width) = images.shape[-3:-1], window.size
    if new_height * width > 8 * (height * width + new_height * new_width):  # Rows first would dwarf both.
        moved = _filter(_filter(images, columns, -2, work), rows, -3, work)
    else:
        moved = _filter(_filter(images, rows, -3, work), columns, -2, work)
    return moved if rows.weights is None else saturate(moved, dtype)


def _filter(images: Array, taps: Taps, axis: int, work: str) -> Array:
    if taps.weights is None:
        return gather(images, taps.indices[..., 0, :], axis)
    indices, weights = beside(taps.indices, images), cast(beside(taps.weights, images), work)
    count = weights.shape[-2]
    step = max(_TAPS_IN_ONE_SUM, math.isqrt(count))
    parts = (slice(first, min(first + step, count)) for first in range(0, count, step))
    sums = (sum_taps(images, indices[..., part, :], weights[..., part, :], axis) for part in parts)
    return reduce(operator.add, sums)


@primitive
def sum_taps(images: Array, indices: Array, weights: Array, axis: int) -> Array:
    """Filter along a negative `axis`. Indices and weights are laid out as in `Taps`."""
    terms = (
        weighted_tap(images, indices[..., t, :], weights[..., t, :], axis) for t in range(weights.shape[-2])
    )
    return reduce(operator.add, terms)


def weighted_tap(images: Array, indices: Array, weights: Array, axis: int) -> Array:
    xp = namespace(images)
    *samples, outputs = weights.shape
    between = images.ndim + axis - len(samples)
    weights = xp.reshape(weights, (*samples, *[1] * between, outputs, *[1] * (-1 - axis)))
    pixels = xp.astype(gather(images, indices, axis), weights.dtype, copy=False)
    if name_of(images.dtype) in FLOATS:  # A NaN must not spread through a tap with no weight.
        pixels = xp.where(weights == 0, 0.0, pixels)
    return pixels * weights


@primitive
def take_lines(images: Array, indices: Array, axis: int) -> Array:
    """`take`, for indices that are neither negative nor too large."""
    return take(images, indices, axis)


def gather(images: Array, indices: Array, axis: int) -> Array:
    """`take`, where a matrix of indices holds one row for each entry of the first axis."""
    if indices.ndim == 1:
        return take_lines(images, indices, axis)
    xp = namespace(images)
    before, length, after = images.shape[:axis], images.shape[axis], images.shape[axis:][1:]
    lines = math.prod(before)
    starts = xp.arange(lines, device=device_of(images)) * length
    flat = xp.reshape(starts, (before[0], math.prod(before[1:]), 1)) + beside(indices, images)[:, None, :]
    taken = xp.take(xp.reshape(images, (lines * length, *after)), xp.reshape(flat, (-1,)), axis=0)
    return xp.reshape(taken, (*before, indices.shape[1], *after))


def _finish(images: Array, finish: Finish) -> Array:
    xp = namespace(images)
    if finish.channels_first:
        images = xp.moveaxis(images, -1, -3)
    if finish.scaling:
        images = cast(images, working_float(name_of(images.dtype), finish.dtype))
        offset, scale, shift = (_per_channel(values, images, finish) for values in finish.scaling)
        images = (images - offset) * scale + shift
    return fresh_copy(cast(images, finish.dtype) if finish.dtype else images)


def _per_channel(values: tuple[float, ...], images: Array, finish: Finish) -> Array:
    if len(set(values)) == 1:
        return values[0]
    vector = beside(values, images, images.dtype)
    return vector[:, None, None] if finish.channels_first else vector
