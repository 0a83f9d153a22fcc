# mypy: disable-error-code="assignment, no-redef"
"""The image ops of MindSpore 1.x that ran on OpenCV. Where a convention differs, a function makes the op."""

from ..._core import checks
from ..._core.enums import ConvertMode
from ...ops import vision as _vision
from ...ops.vision import *
from ._padding import Pad, RandomCrop, RandomCropWithBBox


def Decode(rgb: bool = True) -> _vision.Decode:
    """`Decode` to an RGB array. MindSpore 1.x allowed no other value of `rgb` either."""
    if not checks.flag("rgb", rgb):
        raise ValueError("rgb must be True; for BGR, follow it with ConvertColor")
    return _vision.Decode()


def RgbToBgr() -> _vision.ConvertColor:
    """Reverse the channels of (..., H, W, 3)."""
    return _vision.ConvertColor(ConvertMode.COLOR_RGB2BGR)
