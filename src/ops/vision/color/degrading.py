"""Lose detail, as a poor camera or a small file would."""

from dataclasses import field

from ...._core.enums import Inter
from ...._core.varying import Bounded, Varying
from ....functional.vision.color import degrading
from ...base import Transform

__all__ = ["Downscale", "JpegCompression"]


class JpegCompression(Transform, function=degrading.jpeg_compression):
    quality: Varying = 75
    bgr: bool = field(default=False, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)


class Downscale(Transform, function=degrading.downscale):
    scale: Bounded = 0.25
    down: Inter = Inter.NEAREST
    up: Inter = Inter.NEAREST
