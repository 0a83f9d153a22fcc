"""Bring images and drawn boxes into the form that `primitives/occlusion.py` takes."""

import math

import numpy as np

from ...._core.arrays import Array, Shape, namespace
from ...._core.draws import Drawn


def plane_shape(shape: Shape, is_hwc: bool) -> tuple[int, int, int, int]:
    """The shape of one sample as (P, H, W, C). Channels that come first count as planes."""
    if is_hwc and len(shape) > 2:
        return math.prod(shape[:-3]), shape[-3], shape[-2], shape[-1]
    return math.prod(shape[:-2]), shape[-2], shape[-1], 1


def clipped_boxes(top: Drawn, left: Drawn, bottom: Drawn, right: Drawn, size: Shape) -> Array:
    """The edges along a new last axis, as int32, held inside an image of that (height, width)."""
    height, width = size
    xp = namespace(top)
    if xp is None:
        edges = (top, height), (left, width), (bottom, height), (right, width)
        return np.array([min(max(edge, 0), most) for edge, most in edges], np.int32)
    boxes = xp.stack([top, left, bottom, right], axis=-1)
    return xp.minimum(xp.maximum(boxes, 0), np.array([height, width, height, width], np.int32))
