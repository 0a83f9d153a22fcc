"""Cut a box out of an image."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Border
from ...functional.stages import Stage
from ...functional.vision import cropping
from ..base import RandomTransform, Transform


class Crop(Transform, function=cropping.crop):
    coordinates: Sequence[int]
    size: Size

    def _prepare(self) -> Stage:
        return cropping.prepare_crop(self.coordinates, self.size)


class CenterCrop(Transform, function=cropping.center_crop):
    size: Size

    def _prepare(self) -> Stage:
        return cropping.prepare_center_crop(self.size)


class RandomCrop(RandomTransform, function=cropping.random_crop):
    size: Size
    padding: int | Sequence[int] | None = None
    pad_if_needed: bool = False
    fill_value: float | Sequence[float] = 0
    padding_mode: Border = Border.CONSTANT
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return cropping.prepare_random_crop(
            self.size, self.padding, self.pad_if_needed, self.fill_value, self.padding_mode, self.mask_fill
        )
