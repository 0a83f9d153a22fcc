"""Bring an image to a size, or within a limit, without changing its shape."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Border, Inter
from ...functional.vision import fitting
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["Letterbox", "PadIfSmaller", "ResizeToFit", "ScaleJitter"]


class ResizeToFit(Transform, function=fitting.resize_to_fit):
    size: int | Sequence[int | None] | None = None
    interpolation: Inter = Inter.BILINEAR
    shorter: int | None = field(default=None, kw_only=True)
    max_pixels: int | None = field(default=None, kw_only=True)
    cover: bool = field(default=False, kw_only=True)
    enlarge: bool = field(default=True, kw_only=True)
    scale: float = field(default=1.0, kw_only=True)
    multiple: int = field(default=1, kw_only=True)
    rounding: str = field(default="nearest", kw_only=True)
    antialias: bool = field(default=False, kw_only=True)


class Letterbox(Transform, function=fitting.letterbox):
    size: Size
    interpolation: Inter = Inter.BILINEAR
    position: str = field(default="center", kw_only=True)
    enlarge: bool = field(default=True, kw_only=True)
    rounding: str = field(default="nearest", kw_only=True)
    antialias: bool = field(default=False, kw_only=True)
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)


class ScaleJitter(Transform, function=fitting.scale_jitter):
    size: Size
    scale: Sequence[float] = (0.1, 2.0)
    interpolation: Inter = Inter.BILINEAR
    position: str = field(default="top_left", kw_only=True)
    rounding: str = field(default="nearest", kw_only=True)
    antialias: bool = field(default=False, kw_only=True)
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)


class PadIfSmaller(Transform, function=fitting.pad_if_smaller):
    size: Size | None = None
    multiple: Size = field(default=1, kw_only=True)
    position: str = field(default="center", kw_only=True)
    fill_value: FillValue = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
