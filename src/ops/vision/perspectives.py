"""Show an image as if from another viewpoint."""

from dataclasses import field

from ..._core.enums import Border, Inter
from ..._core.varying import Varying
from ...functional.vision import (
    perspectives,
)
from ...functional.vision.fills import FillValue
from ...functional.vision.perspectives import Corners
from ..base import Transform

__all__ = ["Perspective", "RandomPerspective"]


class Perspective(Transform, function=perspectives.perspective):
    start_points: Corners
    end_points: Corners
    interpolation: Inter = Inter.BILINEAR
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)


class RandomPerspective(Transform, function=perspectives.random_perspective):
    distortion_scale: Varying = 0.5
    prob: Varying = 0.5
    interpolation: Inter = Inter.BICUBIC
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)
