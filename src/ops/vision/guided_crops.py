"""Crops that look at the boxes or the mask, and the zoom-out that goes with them."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Inter
from ...functional.vision import guided_crops
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = [
    "RandomBalancedCrop",
    "RandomBoxSafeCrop",
    "RandomForegroundCrop",
    "RandomIoUCrop",
    "RandomZoomOut",
]


class RandomIoUCrop(Transform, function=guided_crops.random_iou_crop):
    scale: Sequence[float] = (0.3, 1.0)
    ratio: Sequence[float] = (0.5, 2.0)
    min_ious: Sequence[float] = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
    max_attempts: int = 40
    size: Size | None = field(default=None, kw_only=True)
    interpolation: Inter = field(default=Inter.BILINEAR, kw_only=True)
    antialias: bool = field(default=False, kw_only=True)


class RandomBoxSafeCrop(Transform, function=guided_crops.random_box_safe_crop):
    size: Size | None = None
    erosion: float = 0.0
    interpolation: Inter = Inter.BILINEAR
    antialias: bool = field(default=False, kw_only=True)


class RandomForegroundCrop(Transform, function=guided_crops.random_foreground_crop):
    size: Size
    background: Sequence[float] = (0,)


class RandomBalancedCrop(Transform, function=guided_crops.random_balanced_crop):
    size: Size
    max_share: float = 0.75
    ignore: Sequence[int] = (255,)
    max_attempts: int = 10


class RandomZoomOut(Transform, function=guided_crops.random_zoom_out):
    scale: Sequence[float] = (1.0, 4.0)
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
