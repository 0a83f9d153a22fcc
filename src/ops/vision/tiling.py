"""Cut a large image into overlapping tiles, and put what a model makes of them together again."""

from dataclasses import field

from ..._core.checks import Size
from ...functional.vision import tiling
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["Tiles"]


class Tiles(Transform, function=tiling.tiles):
    size: Size
    overlap: Size = 0
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
