"""Cut an image into several."""

from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import SliceMode
from ...functional.stages import Stage
from ...functional.vision import (
    patches,
)
from ...functional.vision.fills import FillValue
from ..base import Transform


class FiveCrop(Transform, function=patches.five_crop):
    size: Size

    def _prepare(self) -> Stage:
        return patches.prepare_five_crop(self.size)


class TenCrop(Transform, function=patches.ten_crop):
    size: Size
    use_vertical_flip: bool = False

    def _prepare(self) -> Stage:
        return patches.prepare_ten_crop(self.size, self.use_vertical_flip)


class SlicePatches(Transform, function=patches.slice_patches):
    num_height: int = 1
    num_width: int = 1
    slice_mode: SliceMode = SliceMode.PAD
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return patches.prepare_slice_patches(
            self.num_height, self.num_width, self.slice_mode, self.fill_value, self.mask_fill
        )
