"""Paint over boxes of an image."""

from collections.abc import Sequence
from dataclasses import field

from ....functional.stages import Stage
from ....functional.vision.fills import FillValue
from ....functional.vision.occlusion import erasing
from ...base import RandomTransform, Transform


class Erase(Transform, function=erasing.erase):
    top: int
    left: int
    height: int
    width: int
    value: FillValue = 0.0
    inplace: bool = False

    def _prepare(self) -> Stage:
        return erasing.prepare_erase(self.top, self.left, self.height, self.width, self.value, self.inplace)


class CutOut(RandomTransform, function=erasing.cut_out):
    length: int
    num_patches: int = 1
    is_hwc: bool = True

    def _prepare(self) -> Stage:
        return erasing.prepare_cut_out(self.length, self.num_patches, self.is_hwc)


class RandomErasing(RandomTransform, function=erasing.random_erasing):
    prob: float = 0.5
    scale: Sequence[float] = erasing.DEFAULT_SCALE
    ratio: Sequence[float] = erasing.DEFAULT_RATIO
    value: erasing.ErasingValue = 0
    inplace: bool = False
    max_attempts: int = 10
    is_hwc: bool = field(default=False, kw_only=True)

    def _prepare(self) -> Stage:
        return erasing.prepare_random_erasing(
            self.prob, self.scale, self.ratio, self.value, self.inplace, self.max_attempts, self.is_hwc
        )
