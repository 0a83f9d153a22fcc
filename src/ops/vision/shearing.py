"""Shear, scale, rotate and shift an image in one affine map."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.enums import Inter
from ...functional.stages import Stage
from ...functional.vision import (
    shearing,
)
from ...functional.vision.fills import FillValue
from ..base import RandomTransform, Transform


class Affine(Transform, function=shearing.affine):
    degrees: float
    translate: Sequence[float]
    scale: float
    shear: float | Sequence[float]
    resample: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return shearing.prepare_affine(
            self.degrees,
            self.translate,
            self.scale,
            self.shear,
            self.resample,
            self.fill_value,
            self.mask_fill,
        )


class RandomAffine(RandomTransform, function=shearing.random_affine):
    degrees: float | Sequence[float]
    translate: Sequence[float] | None = None
    scale: Sequence[float] | None = None
    shear: float | Sequence[float] | None = None
    resample: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return shearing.prepare_random_affine(
            self.degrees,
            self.translate,
            self.scale,
            self.shear,
            self.resample,
            self.fill_value,
            self.mask_fill,
        )
