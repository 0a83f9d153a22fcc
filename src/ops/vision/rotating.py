"""Rotate an image."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.enums import Inter
from ...functional.stages import Stage
from ...functional.vision import (
    rotating,
)
from ...functional.vision.fills import FillValue
from ..base import RandomTransform, Transform


class Rotate(Transform, function=rotating.rotate):
    degrees: float
    resample: Inter = Inter.NEAREST
    expand: bool = False
    center: Sequence[float] | None = None
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return rotating.prepare_rotate(
            self.degrees, self.resample, self.expand, self.center, self.fill_value, self.mask_fill
        )


class RandomRotation(RandomTransform, function=rotating.random_rotation):
    degrees: float | Sequence[float]
    resample: Inter = Inter.NEAREST
    expand: bool = False
    center: Sequence[float] | None = None
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return rotating.prepare_random_rotation(
            self.degrees, self.resample, self.expand, self.center, self.fill_value, self.mask_fill
        )
