"""The form in which the compiled loops take images."""

import sys
from functools import lru_cache
from typing import Any

import numpy as np

from ..._core.arrays import Array

BYTE = np.dtype(np.uint8)
USUAL_DTYPES = frozenset(map(np.dtype, ("uint8", "uint16", "float32")))


def as_frames(images: Array) -> Array:
    """Contiguous images of shape (..., H, W, C) and any dtype, viewed as (frames, H, W * bytes)."""
    frames = images.reshape(-1, images.shape[-3], images.shape[-2] * images.shape[-1])
    return frames if frames.dtype is BYTE else frames.view(BYTE)


def read_only(x: Array, *shape: int) -> Array:
    """`x` as a contiguous array of `shape`. Numba would compile once more for a writable one."""
    view = np.ascontiguousarray(x).reshape(shape)
    view.setflags(write=False)
    return view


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
