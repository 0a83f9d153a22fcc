"""Pad and paste by copying blocks, where the portable body gathers pixel by pixel."""

from typing import Any, cast

import numpy as np

from ..._core.arrays import Array
from ..._core.enums import Border
from ..._core.geometry import Padding
from ..registry import register


@register("pad", "numpy")
def pad(images: Array, padding: Padding) -> Array:
    (height, width), left, top, right, bottom, mode, fill, _ = padding
    if mode is not Border.CONSTANT:
        return np.pad(
            images,
            [*[(0, 0)] * (images.ndim - 3), (top, bottom), (left, right), (0, 0)],
            cast(Any, mode.value),
        )
    padded = np.empty((*images.shape[:-3], *padding.size, images.shape[-1]), images.dtype)
    padded[...] = np.full(padded.shape[-2:], fill, images.dtype)
    padded[..., top : top + height, left : left + width, :] = images
    return padded


@register("paste", "numpy")
def paste(image: Array, patch: Array, top: int, left: int) -> Array:
    if image.ndim == 2:
        return NotImplemented  # The portable body adds the channel axis, and asks again.
    image[..., top : top + patch.shape[-3], left : left + patch.shape[-2], :] = patch
    return image
