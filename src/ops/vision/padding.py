"""Put a border around an image."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Border
from ...functional.vision import (
    padding,
)
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["Pad", "PadToSize"]


class Pad(Transform, function=padding.pad):
    padding: int | Sequence[int]
    fill_value: FillValue = 0
    padding_mode: Border = Border.CONSTANT
    mask_fill: float = field(default=0, kw_only=True)


class PadToSize(Transform, function=padding.pad_to_size):
    size: Size
    offset: int | Sequence[int] | None = None
    fill_value: FillValue = 0
    padding_mode: Border = Border.CONSTANT
    mask_fill: float = field(default=0, kw_only=True)
