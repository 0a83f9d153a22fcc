"""Warp with OpenCV.

OpenCV 4 rounds positions to 1/32 of a pixel, which can cost several levels at a sharp edge. OpenCV 5 stays
within one level of the portable result.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from ..._core.arrays import Array
from ..._core.enums import Inter
from ..._core.geometry import Warp
from ..._core.homography import Homography
from ...functional.primitives.warp import TIE_BREAK
from ..registry import register

_DTYPES = frozenset(map(np.dtype, ("uint8", "uint16", "int16", "float32")))
_LONGEST_SIDE = 2**15 - 2  # OpenCV holds positions as int16.
_FARTHEST = 2**20  # Its fixed-point sums overflow not far beyond this.


@register("warp", "numpy", requires=["cv2"], extra="cpu")
def warp(images: Array, geometry: Warp) -> Array:
    if max(*images.shape[-3:-1], *geometry.size) > _LONGEST_SIDE or not images.dtype.isnative:
        return NotImplemented
    fill = np.empty(images.shape[-1], images.dtype)
    fill[:] = geometry.fill
    if geometry.interpolation is Inter.NEAREST:
        # Pixels are only copied, so any dtype will do as one that OpenCV knows.
        word = np.uint8 if images.itemsize in (1, 4) else np.uint16
        nudged = geometry.backward.then(Homography.shift(TIE_BREAK, TIE_BREAK))
        moved = _warp(np.ascontiguousarray(images).view(word), nudged, geometry, fill.view(word))
        return moved if moved is NotImplemented else moved.view(images.dtype)
    if images.dtype == np.float16:
        moved = warp(images.astype(np.float32), geometry._replace(fill=tuple(fill.tolist())))
        return moved if moved is NotImplemented else moved.astype(np.float16)
    # OpenCV lets NaN and infinity spread through taps that have no weight.
    if images.dtype not in _DTYPES or (images.dtype.kind == "f" and not np.isfinite(images).all()):
        return NotImplemented
    return _warp(images, geometry.backward, geometry, fill)


def _warp(images: Array, backward: Homography, geometry: Warp, fill: Array) -> Any:
    import cv2

    matrices = backward.to_array()
    if (np.abs(matrices) @ [*geometry.size[::-1], 1]).max(initial=0) > _FARTHEST:
        return NotImplemented
    function, rows = (cv2.warpAffine, 2) if backward.is_affine else (cv2.warpPerspective, 3)
    filters = {
        Inter.NEAREST: cv2.INTER_NEAREST,
        Inter.BILINEAR: cv2.INTER_LINEAR,
        Inter.BICUBIC: cv2.INTER_CUBIC,
    }
    flags = filters[geometry.interpolation] | cv2.WARP_INVERSE_MAP
    *leading, _, _, channels = images.shape
    out = np.empty((*leading, *geometry.size, channels), images.dtype)
    groups = _channel_groups(channels)
    for group in groups:
        border = fill[group].tolist()
        for frame in np.ndindex(*leading):
            matrix = matrices[frame[0]] if matrices.ndim == 3 else matrices
            whole = out[frame] if len(groups) == 1 else None
            moved = function(
                images[frame][..., group],
                matrix[:rows],
                geometry.size[::-1],
                whole,
                flags,
                cv2.BORDER_CONSTANT,
                border,
            )
            if whole is None:
                out[frame][..., group] = moved.reshape(*geometry.size, -1)
    return out


def _channel_groups(channels: int) -> list[slice]:
    """OpenCV takes four channels at most, and is less exact with two."""
    starts = [*range(0, channels, 4), *([channels - 1] if channels % 4 == 2 else [])]
    return [slice(start, stop) for start, stop in pairwise([*starts, channels])]
