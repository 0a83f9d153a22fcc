"""Cut a box out of an image."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Border
from ...functional.vision import cropping
from ..base import Transform

__all__ = ["CenterCrop", "Crop", "RandomCrop"]


class Crop(Transform, function=cropping.crop):
    coordinates: Sequence[int]
    size: Size


class CenterCrop(Transform, function=cropping.center_crop):
    size: Size
    convention: str | None = field(default=None, kw_only=True)


class RandomCrop(Transform, function=cropping.random_crop):
    size: Size
    padding: int | Sequence[int] | None = None
    pad_if_needed: bool = False
    fill_value: float | Sequence[float] = 0
    padding_mode: Border = Border.CONSTANT
    mask_fill: float = field(default=0, kw_only=True)
