"""Bring an image's values and axes into the form that a network takes."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.dtypes import DTypeLike
from ..._core.varying import Varying
from ...functional.vision import normalizing
from ..base import Transform

__all__ = ["HWC2CHW", "Normalize", "Rescale", "ToTensor"]


class Normalize(Transform, function=normalizing.normalize):
    mean: Sequence[Varying]
    std: Sequence[Varying]
    is_hwc: bool = True
    axis: int | None = field(default=None, kw_only=True)


class Rescale(Transform, function=normalizing.rescale):
    rescale: Varying
    shift: Varying


class HWC2CHW(Transform, function=normalizing.hwc2chw):
    add_channel: bool = field(default=False, kw_only=True)


class ToTensor(Transform, function=normalizing.to_tensor):
    output_type: DTypeLike = "float32"
