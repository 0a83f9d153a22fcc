"""Resize an image, or a box in it."""

from collections.abc import Sequence

from ..._core.checks import Size
from ..._core.enums import Inter
from ...functional.stages import Stage
from ...functional.vision import resizing
from ...functional.vision.resizing import DEFAULT_RATIO, DEFAULT_SCALE
from ..base import RandomTransform, Transform


class Resize(Transform, function=resizing.resize):
    size: Size
    interpolation: Inter = Inter.BILINEAR

    def _prepare(self) -> Stage:
        return resizing.prepare_resize(self.size, self.interpolation)


class ResizedCrop(Transform, function=resizing.resized_crop):
    top: int
    left: int
    height: int
    width: int
    size: Size
    interpolation: Inter = Inter.BILINEAR

    def _prepare(self) -> Stage:
        return resizing.prepare_resized_crop(
            self.top, self.left, self.height, self.width, self.size, self.interpolation
        )


class RandomResizedCrop(RandomTransform, function=resizing.random_resized_crop):
    size: Size
    scale: Sequence[float] = DEFAULT_SCALE
    ratio: Sequence[float] = DEFAULT_RATIO
    interpolation: Inter = Inter.BILINEAR
    max_attempts: int = 10

    def _prepare(self) -> Stage:
        return resizing.prepare_random_resized_crop(
            self.size, self.scale, self.ratio, self.interpolation, self.max_attempts
        )
