"""Rotate an image."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.enums import Border, Inter
from ..._core.varying import Varying
from ...functional.vision import (
    rotating,
)
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["RandomRotation", "Rotate"]


class Rotate(Transform, function=rotating.rotate):
    degrees: Varying
    resample: Inter = Inter.NEAREST
    expand: bool = False
    center: Sequence[Varying] | None = None
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)


class RandomRotation(Transform, function=rotating.random_rotation):
    degrees: Varying | Sequence[Varying]
    resample: Inter = Inter.NEAREST
    expand: bool = False
    center: Sequence[Varying] | None = None
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)
