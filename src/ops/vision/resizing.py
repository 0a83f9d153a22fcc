"""Resize an image, or a box in it."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Inter
from ...functional.vision import resizing
from ...functional.vision.resizing import DEFAULT_RATIO, DEFAULT_SCALE
from ..base import Transform

__all__ = ["RandomResize", "RandomResizedCrop", "RandomSizedCrop", "Resize", "ResizedCrop"]


class Resize(Transform, function=resizing.resize):
    size: Size | None
    interpolation: Inter = Inter.BILINEAR
    antialias: bool = field(default=False, kw_only=True)
    max_size: int | None = field(default=None, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class ResizedCrop(Transform, function=resizing.resized_crop):
    top: int
    left: int
    height: int
    width: int
    size: Size
    interpolation: Inter = Inter.BILINEAR
    antialias: bool = field(default=False, kw_only=True)


class RandomResizedCrop(Transform, function=resizing.random_resized_crop):
    size: Size
    scale: Sequence[float] = DEFAULT_SCALE
    ratio: Sequence[float] = DEFAULT_RATIO
    interpolation: Inter = Inter.BILINEAR
    max_attempts: int = 10
    antialias: bool = field(default=False, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class RandomSizedCrop(Transform, function=resizing.random_sized_crop):
    heights: Sequence[int]
    widths: Sequence[int] | None = None
    ratio: float = field(default=1.0, kw_only=True)
    size: Size | None = field(default=None, kw_only=True)
    interpolation: Inter = field(default=Inter.BILINEAR, kw_only=True)
    antialias: bool = field(default=False, kw_only=True)


class RandomResize(Transform, function=resizing.random_resize):
    size: Size
