"""Resample, warp or pad a whole batch in one launch."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..._core.arrays import Array, Shape
from ..._core.dtypes import FLOATS, name_of, working_float
from ..._core.enums import Border, Inter
from ..._core.finish import NO_FINISH, Finish
from ..._core.geometry import NEAREST_FILTERS, Antialiased, Filter, Padding, Placement, Warp, Window
from ...functional.primitives.warp import FARTHEST, TIE_BREAK
from .launch import element_strides, empty, serves, with_one_leading_axis
from .strips import COMPUTED, LONGEST_SIDE, MOVED, as_bits, frames_per_entry, launch_strips, stacked, takes

_FILTERS: dict[Filter | None, str] = {
    None: "COPY",
    Inter.NEAREST: "NEAREST",
    Inter.NEAREST_EXACT: "NEAREST_EXACT",
    Inter.BILINEAR: "LINEAR",
    Inter.BICUBIC: "CUBIC",
    Inter.AREA: "AREA",
    Antialiased.BILINEAR: "WIDE_LINEAR",
    Inter.PILCUBIC: "WIDE_CUBIC",
    Inter.ANTIALIAS: "WIDE_LANCZOS",
}
_WARP_TAPS = {Inter.NEAREST: 1, Inter.BILINEAR: 2, Inter.BICUBIC: 4}
_BORDERS = (Border.CONSTANT, Border.EDGE, Border.REFLECT, Border.SYMMETRIC)


class _Writing(NamedTuple):
    """How a kernel reads and finishes pixels: its macros, and its `Finish` struct."""

    macros: dict[str, Any]
    table: Array


@serves("resample")
def resample(images: Array, window: Window, finish: Finish, out: Array | None = None) -> Array:
    return _resample_stack(images, window, finish, (0,))


@serves("place")
def place(images: Array, placement: Placement) -> Array:
    return _resample_stack(images, placement.window, NO_FINISH, placement.fill)


def _resample_stack(images: Array, window: Window, finish: Finish, fill: tuple[float, ...]) -> Array:
    if not _can_resample(images, window, finish):
        return NotImplemented
    stack = with_one_leading_axis(images, 3)
    samples = math.prod(images.shape[:-3][:1])
    frames = frames_per_entry(images, samples)
    sources = np.empty((samples, 5), np.int64)
    sources[:, 0] = stack.data.ptr + np.arange(samples) * (frames * stack.strides[0])
    sources[:, 1:] = element_strides(stack)
    return _resample(images, images.shape[:-3], sources, window, finish, fill)


@serves("resample_list")
def resample_list(first: Array, others: Sequence[Array], window: Window, finish: Finish) -> Array:
    stacks = [first, *others] if first.ndim == 3 else [with_one_leading_axis(x, 3) for x in (first, *others)]
    fit = max([x.size for x in stacks]) <= LONGEST_SIDE and len({x.device.id for x in stacks}) == 1
    if not (fit and _can_resample(first, window, finish)):
        return NotImplemented
    sources = np.zeros((len(stacks), 5), np.int64)
    sources[:, 0] = [x.data.ptr for x in stacks]
    strides = np.fromiter(chain.from_iterable([x.strides for x in stacks]), np.int64)
    sources[:, -stacks[0].ndim :] = strides.reshape(len(stacks), -1) // first.itemsize
    return _resample(first, (len(stacks), *first.shape[:-3]), sources, window, finish)


@serves("warp")
def warp(images: Array, geometry: Warp) -> Array:
    return warp_and_finish(images, geometry, NO_FINISH)


@serves("warp_and_finish")
def warp_and_finish(images: Array, geometry: Warp, finish: Finish, out: Array | None = None) -> Array:
    if not _can_write(images, geometry, finish):
        return NotImplemented
    dtype, taps = name_of(images.dtype), _WARP_TAPS[geometry.interpolation]
    work = working_float(dtype) if taps > 1 else "float32"
    writing = _writing(dtype, images.shape[-1], taps > 1, finish)
    matrices = geometry.backward.to_array().astype(work).reshape(-1, 9)
    shape = (*images.shape[:-3], *geometry.size, images.shape[-1])
    return launch_strips(
        "warp",
        writing.macros | {"WORK": work, "TAPS": taps, "TIE_BREAK": TIE_BREAK, "FARTHEST": FARTHEST},
        shape,
        _finished(shape, images, finish),
        stacked(images),
        *geometry.size,
        matrices,
        frames_per_entry(images, len(matrices)),
        geometry.backward.is_affine,
        _BORDERS.index(geometry.border),
        _fill(geometry.fill, images),
        writing.table,
    )


@serves("pad")
def pad(images: Array, padding: Padding) -> Array:
    if not takes(images, MOVED, padding.size):
        return NotImplemented
    shape = (*images.shape[:-3], *padding.size, images.shape[-1])
    return launch_strips(
        "pad",
        {"PIXEL": as_bits(images.dtype)},
        shape,
        empty(shape, images.dtype, images),
        stacked(images),
        *padding.size,
        padding.top,
        padding.left,
        _BORDERS.index(padding.mode),
        _fill(padding.fill if padding.mode is Border.CONSTANT else (0,), images),
    )


def _resample(
    like: Array,
    leading: Shape,
    sources: Array,
    window: Window,
    finish: Finish,
    fill: tuple[float, ...] = (0,),
) -> Array:
    dtype, channels = name_of(like.dtype), like.shape[-1]
    writing = _writing(dtype, channels, _interpolates(window), finish)
    work = working_float(writing.macros["PIXEL"])
    shape = (*leading, *window.size, channels)
    return launch_strips(
        "resample",
        writing.macros | {"WORK": work, "FILTER": _FILTERS[window.interpolation]},
        shape,
        _finished(shape, like, finish),
        sources,
        window.table(len(sources)),
        writing.table,
        _fill(fill, like),
        math.prod(leading[1:]),
    )


def _interpolates(geometry: Window | Warp) -> bool:
    return geometry.interpolation not in (None, *NEAREST_FILTERS)


def _can_write(images: Array, geometry: Window | Warp, finish: Finish) -> bool:
    to_float = finish.dtype in FLOATS
    dtypes = COMPUTED if _interpolates(geometry) else MOVED
    return takes(images, dtypes, geometry.size) and (to_float or not (finish.dtype or finish.scaling))


def _can_resample(images: Array, window: Window, finish: Finish) -> bool:
    if window.interpolation not in _FILTERS or not _can_write(images, window, finish):
        return False
    # Taps are found in 32-bit arithmetic; addresses have 64 bits.
    return window.interpolation is None or all(
        2 * (_largest(axis.source.length) + 4) * (_largest(axis.resized) + 4) < 2**31
        for axis in (window.rows, window.columns)
    )


def _largest(values: Any) -> int:
    return values if type(values) is int else int(values.max(initial=0))


@lru_cache(maxsize=256)
def _writing(dtype: str, channels: int, interpolates: bool, finish: Finish) -> _Writing:
    pixel = dtype if interpolates or finish.dtype else as_bits(dtype)
    scaling = working_float(dtype, finish.dtype) if finish.scaling else "float32"
    table = np.empty((3, channels), scaling)
    table[:] = finish.scaling or 0
    macros = {
        "PIXEL": pixel,
        "RESULT": finish.dtype or pixel,
        "SCALES": int(finish.scaling is not None),
        "SCALING": scaling,
        "CHANNELS_FIRST": int(finish.channels_first),
    }
    return _Writing(macros, table)


def _finished(shape: Shape, images: Array, finish: Finish) -> Array:
    *leading, height, width, channels = shape
    laid_out = (*leading, channels, height, width) if finish.channels_first else shape
    return empty(laid_out, finish.dtype or images.dtype, images)


def _fill(values: tuple[float, ...], images: Array) -> Array:
    fill = np.empty(images.shape[-1], images.dtype)
    fill[:] = np.array(values, images.dtype)
    return fill
