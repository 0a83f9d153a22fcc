"""Resize an image, or a box in it."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Inter
from ...functional.stages import Stage
from ...functional.vision import resizing
from ...functional.vision.resizing import DEFAULT_RATIO, DEFAULT_SCALE
from ..base import RandomTransform, Transform


class Resize(Transform, function=resizing.resize):
    size: Size
    interpolation: Inter = Inter.BILINEAR
    antialias: bool = field(default=False, kw_only=True)

    def _prepare(self) -> Stage:
        return resizing.prepare_resize(self.size, self.interpolation, self.antialias)


class ResizedCrop(Transform, function=resizing.resized_crop):
    top: int
    left: int
    height: int
    width: int
    size: Size
    interpolation: Inter = Inter.BILINEAR
    antialias: bool = field(default=False, kw_only=True)

    def _prepare(self) -> Stage:
        return resizing.prepare_resized_crop(
            self.top, self.left, self.height, self.width, self.size, self.interpolation, self.antialias
        )


class RandomResizedCrop(RandomTransform, function=resizing.random_resized_crop):
    size: Size
    scale: Sequence[float] = DEFAULT_SCALE
    ratio: Sequence[float] = DEFAULT_RATIO
    interpolation: Inter = Inter.BILINEAR
    max_attempts: int = 10
    antialias: bool = field(default=False, kw_only=True)

    def _prepare(self) -> Stage:
        return resizing.prepare_random_resized_crop(
            self.size, self.scale, self.ratio, self.interpolation, self.max_attempts, self.antialias
        )


class RandomResize(RandomTransform, function=resizing.random_resize):
    size: Size

    def _prepare(self) -> Stage:
        return resizing.prepare_random_resize(self.size)
