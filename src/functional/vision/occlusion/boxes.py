"""Bring images and drawn boxes into the form that `primitives/occlusion.py` takes."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from ...._core import draws
from ...._core.arrays import Array, Shape
from ...._core.draws import Drawn
from ...._core.layout import doubt_layout

Edges: TypeAlias = tuple[Drawn, Drawn, Drawn, Drawn]  # Top, left, bottom, right.


def plane_shape(shape: Shape, is_hwc: bool) -> tuple[int, int, int, int]:
    """The shape of one sample as (P, H, W, C). Channels that come first count as planes."""
    doubt_layout(shape, is_hwc)
    if is_hwc and len(shape) > 2:
        return math.prod(shape[:-3]), shape[-3], shape[-2], shape[-1]
    return math.prod(shape[:-2]), shape[-2], shape[-1], 1


def stacked_boxes(boxes: Sequence[Edges]) -> Array:
    """K boxes, for one sample or a batch, as (N, K, 4) int32."""
    edges = [edge for box in boxes for edge in box]
    return (
        np.array([boxes], np.int32)
        if draws.anchor(*edges) is None
        else draws.stack(edges).reshape(-1, len(boxes), 4)
    )
