"""Pad and paste by copying blocks, where the portable body gathers pixel by pixel."""

from functools import lru_cache
from typing import Any, cast

import numpy as np

from ...._core.arrays import Array
from ...._core.enums import Border
from ...._core.geometry import Padding
from ...registry import register
from ..deferred import compiled_module
from ..frames import BYTE, as_frames, blank_row, frames_to_read

_MOST_OPENCV_CHANNELS = 128


@register("pad", "numpy", requires=["numba"], extra="cpu")
def pad(images: Array, padding: Padding) -> Array:
    channels = images.shape[-1]
    size = channels * images.itemsize
    out = np.empty((*images.shape[:-3], *padding.size, channels), images.dtype)
    sources = _sources(padding, channels, images.dtype)
    compiled_module("geometry.copying").pad(frames_to_read(images), size, *sources, as_frames(out))
    return out


@lru_cache(maxsize=256)
def _sources(padding: Padding, channels: int, dtype: Any) -> tuple[Array, ...]:
    """Where each row comes from, where the left and the right border do, and a row of the fill."""
    (height, width), left, top, right, bottom, mode, fill, _ = padding
    columns = _along(width, left, right, mode, channels * dtype.itemsize)
    blank = (
        blank_row(fill, padding.size[1], channels, dtype) if mode is Border.CONSTANT else np.empty(0, BYTE)
    )
    return _along(height, top, bottom, mode, 1), columns[:left], columns[left + width :], blank


def _along(length: int, before: int, after: int, mode: Border, stride: int) -> Array:
    indices = np.arange(length) * stride
    if mode is Border.CONSTANT:
        return np.concatenate([np.full(before, -1), indices, np.full(after, -1)])
    return np.pad(indices, (before, after), cast(Any, mode.value))


@register("paste", "numpy")
def paste(image: Array, patch: Array, top: int, left: int) -> Array:
    if image.ndim == 2:
        return NotImplemented  # The portable body adds the channel axis, and asks again.
    image[..., top : top + patch.shape[-3], left : left + patch.shape[-2], :] = patch
    return image


@register("paste_where", "numpy", requires=["cv2"], extra="cpu")
def paste_where(images: Array, others: Array, marked: Array) -> Array:
    import cv2

    size = images.shape[-1] * images.itemsize
    if not images.size or size > _MOST_OPENCV_CHANNELS:
        return NotImplemented
    out = images.copy()
    source, target = (
        np.ascontiguousarray(x).view(BYTE).reshape(-1, images.shape[-2], size) for x in (others, out)
    )
    cv2.copyTo(source, np.ascontiguousarray(marked).view(BYTE).reshape(source.shape[:2]), target)
    return out
