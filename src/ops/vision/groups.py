"""Make one sample out of a group, with the boxes and masks of all: mosaic, mixup and copy-paste."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Inter
from ..._core.varying import Varying
from ...functional.vision import groups
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["CopyPaste", "MixUpPair", "Mosaic"]


class Mosaic(Transform, function=groups.mosaic):
    group_size = 4

    size: Size
    center: Sequence[float] = (0.25, 0.75)
    interpolation: Inter = Inter.BILINEAR
    fit: bool = field(default=True, kw_only=True)
    antialias: bool = field(default=False, kw_only=True)
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
    keep: Sequence[str] = field(default=(), kw_only=True)


class MixUpPair(Transform, function=groups.mix_up_pair):
    group_size = 2

    alpha: float | None = 32.0
    prob: Varying = 1.0
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
    keep: Sequence[str] = field(default=(), kw_only=True)


class CopyPaste(Transform, function=groups.copy_paste):
    group_size = 2

    prob: Varying = 0.5
    keep: Sequence[str] = field(default=(), kw_only=True)
