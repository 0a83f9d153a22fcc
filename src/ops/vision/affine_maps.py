"""Shear, scale, rotate and shift an image in one affine map."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.enums import Border, Inter
from ..._core.varying import Varying
from ...functional.vision import affine_maps
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["Affine", "RandomAffine"]


class Affine(Transform, function=affine_maps.affine):
    degrees: Varying
    translate: Sequence[Varying]
    scale: Varying | Sequence[Varying]
    shear: Varying | Sequence[Varying]
    resample: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)
    center: Sequence[Varying] | None = field(default=None, kw_only=True)
    in_pixels: bool = field(default=False, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class RandomAffine(Transform, function=affine_maps.random_affine):
    degrees: Varying | Sequence[Varying]
    translate: Sequence[Varying] | None = None
    scale: Sequence[Varying] | None = None
    shear: Varying | Sequence[Varying] | None = None
    resample: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)
    center: Sequence[Varying] | None = field(default=None, kw_only=True)
    in_pixels: bool = field(default=False, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)
