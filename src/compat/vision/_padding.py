"""The padding ops of MindSpore 1.x, to which two numbers meant (left and top, right and bottom)."""

from typing import Any

from ..._core import checks
from ...ops import vision


def Pad(padding: Any, *args: Any, **kwargs: Any) -> vision.Pad:
    """`Pad`, where two numbers are (left and top, right and bottom)."""
    return vision.Pad(_four_sides(padding), *args, **kwargs)


def RandomCrop(size: Any, padding: Any = None, *args: Any, **kwargs: Any) -> vision.RandomCrop:
    """`RandomCrop`, where two numbers of `padding` are (left and top, right and bottom)."""
    return vision.RandomCrop(size, _four_sides(padding), *args, **kwargs)


def RandomCropWithBBox(
    size: Any, padding: Any = None, *args: Any, **kwargs: Any
) -> vision.RandomCropWithBBox:
    """`RandomCropWithBBox`, where two numbers of `padding` are (left and top, right and bottom)."""
    return vision.RandomCropWithBBox(size, _four_sides(padding), *args, **kwargs)


def _four_sides(padding: Any) -> Any:
    if checks.is_sequence(padding) and len(padding) == 2:
        return padding[0], padding[0], padding[1], padding[1]
    return padding
