"""Put a border around an image."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Border
from ...functional.stages import Stage
from ...functional.vision import (
    padding,
)
from ...functional.vision.fills import FillValue
from ..base import Transform


class Pad(Transform, function=padding.pad):
    padding: int | Sequence[int]
    fill_value: FillValue = 0
    padding_mode: Border = Border.CONSTANT
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return padding.prepare_pad(self.padding, self.fill_value, self.padding_mode, self.mask_fill)


class PadToSize(Transform, function=padding.pad_to_size):
    size: Size
    offset: int | Sequence[int] | None = None
    fill_value: FillValue = 0
    padding_mode: Border = Border.CONSTANT
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return padding.prepare_pad_to_size(
            self.size, self.offset, self.fill_value, self.padding_mode, self.mask_fill
        )
