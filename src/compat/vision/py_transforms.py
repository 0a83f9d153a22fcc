# mypy: disable-error-code="assignment, no-redef"
"""The image ops of MindSpore 1.x that ran on Pillow. Where a convention differs, a function makes the op.

`Decode` gives a PIL image, resizing smooths as Pillow does, and arrays have their channels first.
"""

from collections.abc import Sequence
from typing import Any

from ..._core import checks
from ..._core.dtypes import DTypeLike
from ..._core.enums import Inter
from ...ops import Compose as Compose, Slice, vision as _vision
from ...ops.vision import *
from ._padding import Pad, RandomCrop


def Decode() -> _vision.Decode:
    """`Decode` to a PIL image."""
    return _vision.Decode(to_pil=True)


def Resize(size: checks.Size, interpolation: Inter = Inter.BILINEAR) -> _vision.Resize:
    """`Resize` with Pillow's filters."""
    return _vision.Resize(size, _as_in_pillow(interpolation), antialias=True)


def RandomResizedCrop(
    size: checks.Size,
    scale: Sequence[float] = (0.08, 1.0),
    ratio: Sequence[float] = (3 / 4, 4 / 3),
    interpolation: Inter = Inter.BILINEAR,
    *args: Any,
    **kwargs: Any,
) -> _vision.RandomResizedCrop:
    """`RandomResizedCrop` with Pillow's filters."""
    return _vision.RandomResizedCrop(
        size, scale, ratio, _as_in_pillow(interpolation), *args, **kwargs, antialias=True
    )


def RandomAffine(
    degrees: float | Sequence[float],
    translate: Sequence[float] | None = None,
    scale: Sequence[float] | None = None,
    shear: Any = None,
    *args: Any,
    **kwargs: Any,
) -> _vision.RandomAffine:
    """`RandomAffine`, where two numbers of `translate` bound the shifts in x and in y, either way."""
    if translate is not None and checks.is_sequence(translate) and len(translate) == 2:
        x, y = (abs(share) for share in checks.sequence("translate", translate, checks.number))
        translate = -x, x, -y, y
    if checks.is_sequence(shear) and len(shear) == 4:  # Its shear along y has the other sign.
        shear = checks.sequence("shear", shear, checks.number)
        shear = *shear[:2], -shear[3], -shear[2]
    return _vision.RandomAffine(degrees, translate, scale, shear, *args, **kwargs)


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


def _as_in_pillow(interpolation: Inter) -> Inter:
    return Inter.NEAREST_EXACT if interpolation is Inter.NEAREST else interpolation
