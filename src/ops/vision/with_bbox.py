"""MindSpore's transforms of an image and its boxes, on top of named targets."""

from collections.abc import Sequence

from ..._core.checks import Size
from ..._core.enums import Border, Inter
from ..._core.varying import Varying
from ...functional.vision import (
    with_bbox,
)
from ...functional.vision.fills import FillValue
from ...functional.vision.resizing import DEFAULT_RATIO, DEFAULT_SCALE
from ..base import Transform

__all__ = [
    "RandomCropWithBBox",
    "RandomHorizontalFlipWithBBox",
    "RandomResizeWithBBox",
    "RandomResizedCropWithBBox",
    "RandomVerticalFlipWithBBox",
    "ResizeWithBBox",
]


class ResizeWithBBox(Transform, function=with_bbox.resize_with_bbox):
    size: Size
    interpolation: Inter = Inter.BILINEAR


class RandomResizeWithBBox(Transform, function=with_bbox.random_resize_with_bbox):
    size: Size


class RandomHorizontalFlipWithBBox(Transform, function=with_bbox.random_horizontal_flip_with_bbox):
    prob: Varying = 0.5


class RandomVerticalFlipWithBBox(Transform, function=with_bbox.random_vertical_flip_with_bbox):
    prob: Varying = 0.5


class RandomCropWithBBox(Transform, function=with_bbox.random_crop_with_bbox):
    size: Size
    padding: int | Sequence[int] | None = None
    pad_if_needed: bool = False
    fill_value: FillValue = 0
    padding_mode: Border = Border.CONSTANT


class RandomResizedCropWithBBox(Transform, function=with_bbox.random_resized_crop_with_bbox):
    size: Size
    scale: Sequence[float] = DEFAULT_SCALE
    ratio: Sequence[float] = DEFAULT_RATIO
    interpolation: Inter = Inter.BILINEAR
    max_attempts: int = 10
