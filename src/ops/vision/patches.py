"""Cut an image into several."""

from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import SliceMode
from ...functional.vision import (
    patches,
)
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["FiveCrop", "SlicePatches", "TenCrop"]


class FiveCrop(Transform, function=patches.five_crop):
    size: Size
    convention: str | None = field(default=None, kw_only=True)


class TenCrop(Transform, function=patches.ten_crop):
    size: Size
    use_vertical_flip: bool = False
    convention: str | None = field(default=None, kw_only=True)


class SlicePatches(Transform, function=patches.slice_patches):
    num_height: int = 1
    num_width: int = 1
    slice_mode: SliceMode = SliceMode.PAD
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
