"""Bring an image's values and axes into the form that a network takes."""

from collections.abc import Sequence

from ..._core.dtypes import DTypeLike
from ...functional.stages import Stage
from ...functional.vision import normalizing
from ..base import Transform


class Normalize(Transform, function=normalizing.normalize):
    mean: Sequence[float]
    std: Sequence[float]
    is_hwc: bool = True

    def _prepare(self) -> Stage:
        return normalizing.prepare_normalize(self.mean, self.std, self.is_hwc)


class Rescale(Transform, function=normalizing.rescale):
    rescale: float
    shift: float

    def _prepare(self) -> Stage:
        return normalizing.prepare_rescale(self.rescale, self.shift)


class HWC2CHW(Transform, function=normalizing.hwc2chw):
    def _prepare(self) -> Stage:
        return normalizing.prepare_hwc2chw()


class ToTensor(Transform, function=normalizing.to_tensor):
    output_type: DTypeLike = "float32"

    def _prepare(self) -> Stage:
        return normalizing.prepare_to_tensor(self.output_type)
