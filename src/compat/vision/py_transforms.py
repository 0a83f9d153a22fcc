# mypy: disable-error-code="assignment, no-redef"
"""The image ops of MindSpore 1.x that ran on Pillow. Where a convention differs, a function makes the op.

`Decode` gives a PIL image, resizing smooths as Pillow does, and arrays have their channels first.
"""

from collections.abc import Sequence
from typing import Any

from ..._core import checks
from ..._core.dtypes import DTypeLike
from ..._core.enums import Inter
from ...ops import Slice, vision as _vision
from ...ops.vision import *
from ._padding import Pad, RandomCrop


def Decode() -> _vision.Decode:
    """`Decode` to a PIL image."""
    return _vision.Decode(to_pil=True)


def Resize(size: checks.Size, interpolation: Inter = Inter.BILINEAR) -> _vision.Resize:
    """`Resize` with Pillow's filters."""
    return _vision.Resize(size, interpolation, antialias=True)


def RandomResizedCrop(*args: Any, **kwargs: Any) -> _vision.RandomResizedCrop:
    """`RandomResizedCrop` with Pillow's filters."""
    return _vision.RandomResizedCrop(*args, **kwargs, antialias=True)


def Normalize(mean: Sequence[float], std: Sequence[float]) -> _vision.Normalize:
    """`Normalize` for (C, H, W) arrays."""
    return _vision.Normalize(mean, std, is_hwc=False)


def NormalizePad(
    mean: Sequence[float], std: Sequence[float], dtype: DTypeLike = "float32"
) -> _vision.NormalizePad:
    """`NormalizePad` for (C, H, W) arrays."""
    return _vision.NormalizePad(mean, std, dtype, is_hwc=False)


def Cutout(length: int, num_patches: int = 1) -> _vision.CutOut:
    """`CutOut` for (C, H, W) arrays."""
    return _vision.CutOut(length, num_patches, is_hwc=False)


def RgbToBgr(is_hwc: bool = False) -> Slice:
    """Reverse the channels of one image, (C, H, W) or (H, W, C)."""
    return Slice(*[None] * (2 if checks.flag("is_hwc", is_hwc) else 0), slice(None, None, -1))


def ToType(output_type: DTypeLike) -> _vision.ToType:
    """`ToType`, under its argument's old name."""
    return _vision.ToType(output_type)
