"""The form in which the compiled loops take images."""

import sys
from functools import lru_cache
from typing import Any

import numpy as np

from ..._core.arrays import Array
from .deferred import compiled_module

BYTE = np.dtype(np.uint8)
USUAL_DTYPES = frozenset(map(np.dtype, ("uint8", "uint16", "float32")))


def as_frames(images: Array) -> Array:
    """Contiguous images of shape (..., H, W, C) and any dtype, viewed as (frames, H, W * bytes)."""
    frames = images.reshape(-1, images.shape[-3], images.shape[-2] * images.shape[-1])
    return frames if frames.dtype is BYTE else frames.view(BYTE)


def read_only(x: Array, *shape: int) -> Array:
    """`x` as a contiguous array of `shape`. Numba would compile once more for a writable one."""
    view = (x if x.flags.c_contiguous else interleaved(x)).reshape(shape)
    view.setflags(write=False)
    return view


def interleaved(x: Array) -> Array:
    """`ascontiguousarray`, which takes ten times as long over RGB bytes that lie in planes."""
    if not (x.size and is_planar(x) and is_rgb_bytes(x)):
        return np.ascontiguousarray(x)
    out = np.empty(x.shape, BYTE)
    pixels = x.shape[-3] * x.shape[-2]
    compiled_module("geometry.planes").interleave(read_only(planes_of(x), -1), pixels, out.ravel())
    return out


def is_planar(images: Array) -> bool:
    """Whether (..., H, W, C) is a view of images whose channels come first in memory."""
    return bool(images.ndim > 2 and images.shape[-1] > 1 and images.strides[-1] > images.strides[-2] > 0)


def planes_of(images: Array) -> Array:
    """(..., H, W, C) as (..., C, H, W, 1), in which each plane is a grey frame."""
    return images[..., None].swapaxes(-2, -3).swapaxes(-3, -4)


def frames_to_read(images: Array) -> Array:
    """`as_frames` for an input, which need not be contiguous."""
    frames = read_only(images, -1, images.shape[-3], images.shape[-2] * images.shape[-1])
    return frames if frames.dtype is BYTE else frames.view(BYTE)


def is_rgb_bytes(images: Array) -> bool:
    return bool(images.shape[-1] == 3 and images.dtype == BYTE and sys.byteorder == "little")


@lru_cache(maxsize=64)
def blank_row(fill: tuple[float, ...], width: int, channels: int, dtype: Any) -> Array:
    """The bytes of a row that holds only `fill`."""
    return np.tile(np.array(fill, dtype), width * channels // len(fill)).view(BYTE)
