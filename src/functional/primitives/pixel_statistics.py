"""Summarise each channel of each frame."""

import math

from ..._core.arrays import Array, device_of, namespace
from ..._core.dispatch import primitive
from ..._core.dtypes import cast, name_of, working_float
from .lookup import LEVELS


@primitive
def channel_means(images: Array) -> Array:
    """The means of `images` of shape (..., H, W, C), as (..., C) in their working float."""
    xp = namespace(images)
    values = cast(images, working_float(name_of(images.dtype)))
    return xp.mean(xp.mean(values, axis=-3), axis=-2)  # Over both axes at once, NumPy's float32 drifts.


@primitive
def histogram(images: Array) -> Array:
    """How often each value occurs in uint8 `images` of shape (..., H, W, C), as int32 (..., C, 256)."""
    xp = namespace(images)
    shape = (*images.shape[:-3], images.shape[-1], LEVELS)
    edges = xp.arange(math.prod(shape) + 1, dtype=xp.int32, device=device_of(images))
    before = xp.searchsorted(xp.sort(bin_numbers(images), stable=False), edges)
    return xp.reshape(cast(before[1:] - before[:-1], "int32"), shape)


def bin_numbers(images: Array) -> Array:
    """For each value, its place in the flattened histogram."""
    xp = namespace(images)
    shape = (*images.shape[:-3], 1, 1, images.shape[-1])
    rows = xp.arange(math.prod(shape), dtype=xp.int32, device=device_of(images))
    return xp.reshape(cast(images, "int32") + xp.reshape(rows * LEVELS, shape), (-1,))
