"""Fill many small boxes of an image, scattered or on a grid."""

from collections.abc import Sequence
from dataclasses import field

from ...._core.checks import Size
from ...._core.varying import Bounded, Varying
from ....functional.vision.occlusion import dropout
from ...base import Transform

__all__ = ["CoarseDropout", "GridDropout"]


class CoarseDropout(Transform, function=dropout.coarse_dropout):
    holes: Bounded = 1
    height: Sequence[float] = (0.1, 0.2)
    width: Sequence[float] = (0.1, 0.2)
    fill_value: dropout.HoleFill = 0
    in_pixels: bool = field(default=False, kw_only=True)
    mask_fill: float | None = field(default=None, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)


class GridDropout(Transform, function=dropout.grid_dropout):
    ratio: Varying = 0.5
    cells: Size | None = None
    cell_size: Bounded | None = None
    offset: Sequence[int] | None = None
    fill_value: dropout.GridFill = 0
    mask_fill: float | None = field(default=None, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)
