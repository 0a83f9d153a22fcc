"""Put a border around an image."""

import numpy as np

from ..._core.arrays import Array, beside, namespace, take
from ..._core.dispatch import primitive
from ..._core.enums import Border
from ..._core.geometry import Padding


@primitive
def pad(images: Array, padding: Padding) -> Array:
    """Apply `padding` to `images` of shape (..., H, W, C). The fill values fit the images' dtype."""
    height, width = padding.inner
    rows, columns = (padding.top, padding.bottom), (padding.left, padding.right)
    constant = padding.mode is Border.CONSTANT
    mode = Border.EDGE if constant else padding.mode
    padded = take(images, np.pad(np.arange(height), rows, mode.value), -3)
    padded = take(padded, np.pad(np.arange(width), columns, mode.value), -2)
    if not constant:
        return padded
    inside_rows = beside(np.pad(np.ones(height, bool), rows), images)
    inside_columns = beside(np.pad(np.ones(width, bool), columns), images)
    inside = inside_rows[:, None, None] & inside_columns[:, None]
    return namespace(images).where(inside, padded, beside(padding.fill, images, images.dtype))
