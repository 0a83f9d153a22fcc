"""Turn the bytes of an image file into pixels."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import ImageReadMode, Inter
from ...functional.vision import decoding
from ...functional.vision.resizing import DEFAULT_RATIO, DEFAULT_SCALE
from ..base import Transform

__all__ = ["Decode", "RandomCropDecodeResize"]


class Decode(Transform, function=decoding.decode):
    to_pil: bool = False
    mode: ImageReadMode = field(default=ImageReadMode.COLOR, kw_only=True)
    exif_transpose: bool = field(default=False, kw_only=True)
    draft: bool = field(default=False, kw_only=True)


class RandomCropDecodeResize(Transform, function=decoding.random_crop_decode_resize):
    size: Size
    scale: Sequence[float] = DEFAULT_SCALE
    ratio: Sequence[float] = DEFAULT_RATIO
    interpolation: Inter = Inter.BILINEAR
    max_attempts: int = 10
    antialias: bool = field(default=False, kw_only=True)
