"""MindSpore's transforms of an image and its boxes, on top of named targets."""

from collections.abc import Sequence

from ..._core.checks import Size
from ..._core.enums import Border, Inter
from ...functional.stages import Stage
from ...functional.vision import (
    cropping,
    flipping,
    resizing,
    with_bbox,
)
from ...functional.vision.fills import FillValue
from ...functional.vision.resizing import DEFAULT_RATIO, DEFAULT_SCALE
from ...functional.vision.with_bbox import WithBBox
from ..base import RandomTransform, Transform


class ResizeWithBBox(Transform, function=with_bbox.resize_with_bbox):
    size: Size
    interpolation: Inter = Inter.BILINEAR

    def _prepare(self) -> Stage:
        return WithBBox(resizing.prepare_resize(self.size, self.interpolation))


class RandomResizeWithBBox(RandomTransform, function=with_bbox.random_resize_with_bbox):
    size: Size

    def _prepare(self) -> Stage:
        return WithBBox(resizing.prepare_random_resize(self.size))


class RandomHorizontalFlipWithBBox(RandomTransform, function=with_bbox.random_horizontal_flip_with_bbox):
    prob: float = 0.5

    def _prepare(self) -> Stage:
        return WithBBox(flipping.prepare_random_flip(self.prob, vertical=False))


class RandomVerticalFlipWithBBox(RandomTransform, function=with_bbox.random_vertical_flip_with_bbox):
    prob: float = 0.5

    def _prepare(self) -> Stage:
        return WithBBox(flipping.prepare_random_flip(self.prob, vertical=True))


class RandomCropWithBBox(RandomTransform, function=with_bbox.random_crop_with_bbox):
    size: Size
    padding: int | Sequence[int] | None = None
    pad_if_needed: bool = False
    fill_value: FillValue = 0
    padding_mode: Border = Border.CONSTANT

    def _prepare(self) -> Stage:
        return WithBBox(
            cropping.prepare_random_crop(
                self.size, self.padding, self.pad_if_needed, self.fill_value, self.padding_mode
            ),
            crops=True,
        )


class RandomResizedCropWithBBox(RandomTransform, function=with_bbox.random_resized_crop_with_bbox):
    size: Size
    scale: Sequence[float] = DEFAULT_SCALE
    ratio: Sequence[float] = DEFAULT_RATIO
    interpolation: Inter = Inter.BILINEAR
    max_attempts: int = 10

    def _prepare(self) -> Stage:
        return WithBBox(
            resizing.prepare_random_resized_crop(
                self.size, self.scale, self.ratio, self.interpolation, self.max_attempts
            ),
            crops=True,
        )
