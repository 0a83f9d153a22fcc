"""Shear, scale, rotate and shift an image in one affine map."""

from collections.abc import Sequence
from typing import Any

from ..._core import checks, draws, varying
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import Inter
from ..._core.geometry import image_size
from ..._core.keys import Key, KeyLike
from ..._core.varying import Varying
from ..stages import Image, Step, image_stage, transform
from ..stages.images import Lowering
from .fills import FillValue
from .warps import WarpOptions, affine_map, check_angles, check_ranges, ends_of

__all__ = ["affine", "random_affine"]

_NONE = (0.0, 0.0)
_MOST_EXTREME_SCALE = 1e6  # Its square, and the inverse of that, stay well inside float32.


@transform
def affine(
    image: Array,
    degrees: Varying,
    translate: Sequence[Varying],
    scale: Varying,
    shear: Varying | Sequence[Varying],
    resample: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    key: KeyLike = None,
) -> Array:
    """Shear, scale and rotate an image about its middle, and then shift it.

    Args:
        degrees: Clockwise, from -180 to 180.
        translate: The shift (x, y), as shares of the width and height from -1 to 1.
        scale: Above 1 enlarges.
        shear: In degrees: one angle along x, or (along x, along y).
        resample: See `Inter`.
        fill_value: What lies outside the image: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> F.affine(np.array([[1, 2, 3, 4]]), 0, (0.25, 0), 1, 0)
    array([[0, 1, 2, 3]])
    """
    options = WarpOptions.checked("resample", resample, fill_value, mask_fill)
    return image_stage(
        _lowering(options),
        geometric=True,
        degrees=varying.number("degrees", degrees, -180, 180),
        translate=checks.sequence("translate", translate, _share, (2,)),
        scale=_scale("scale", scale),
        shear=checks.sequence("shear", shear, _shear, (2,))
        if checks.is_sequence(shear)
        else _shear("shear", shear),
    )(image, key=key)


@transform
def random_affine(
    image: Array,
    degrees: Varying | Sequence[Varying],
    translate: Sequence[Varying] | None = None,
    scale: Sequence[Varying] | None = None,
    shear: Varying | Sequence[Varying] | None = None,
    resample: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    key: KeyLike,
) -> Array:
    """`affine`, with each parameter drawn uniformly from a range.

    Args:
        degrees: (min, max), or one number `a` for (-a, a).
        translate: (x min, x max) or (x min, x max, y min, y max). torchvision's (0.1, 0.2) is
            (-0.1, 0.1, -0.2, 0.2) here.
        scale: (min, max).
        shear: One number `a` for (-a, a) along x, (x min, x max), or (x min, x max, y min, y max).

    >>> F.random_affine(np.zeros((32, 32), np.uint8), 10, (-0.1, 0.1, -0.1, 0.1), (0.9, 1.1), key=0).shape
    (32, 32)
    """
    angles = check_angles("degrees", degrees, varying.number)
    zooms = (1.0,) if scale is None else varying.interval("scale", scale, _least_scale)
    _scale("scale[1]", zooms[-1])
    shifts = _NONE if translate is None else check_ranges("translate", translate, _share, (2, 4))
    slants = _NONE if shear is None else check_angles("shear", shear, _shear, (2, 4))
    options = WarpOptions.checked("resample", resample, fill_value, mask_fill)
    return image_stage(
        _lowering(options),
        _draw,
        geometric=True,
        keeps_pil=True,
        degrees=angles,
        translate=shifts,
        scale=zooms,
        shear=slants,
    )(image, key=key)


def _draw(
    image: Image, key: Key, degrees: Drawn, translate: Drawn, scale: Drawn, shear: Drawn
) -> dict[str, Drawn]:
    words = [word for slot in range(3) for word in draws.words(key, slot)]
    ends = (*ends_of(degrees)[:2], scale[0], scale[-1], *ends_of(translate), *ends_of(shear))
    angle, zoom, across, down, x_slant, y_slant = map(draws.within, words, ends[::2], ends[1::2])
    return {"degrees": angle, "translate": (across, down), "scale": zoom, "shear": (x_slant, y_slant)}


def _lowering(options: WarpOptions) -> Lowering:
    def lower(image: Image, degrees: Drawn, translate: Drawn, scale: Drawn, shear: Drawn) -> list[Step]:
        height, width = image_size(image.shape)
        shift = translate[0] * width, translate[1] * height
        slant = shear if type(shear) is tuple else (shear, 0.0)
        return [options.warp(image, affine_map(image, degrees, shift, scale, slant))]

    return lower


def _share(name: str, value: Any) -> Varying:
    return varying.number(name, value, -1, 1)


def _least_scale(name: str, value: Any) -> Varying:
    return varying.number(name, value, 0, _MOST_EXTREME_SCALE)


def _scale(name: str, value: Any) -> Varying:
    return varying.number(name, value, 1 / _MOST_EXTREME_SCALE, _MOST_EXTREME_SCALE)


@varying.varying
def _shear(name: str, value: Any) -> float:
    if abs(checks.number(name, value, -180, 180)) == 90:
        raise ValueError(f"{name} must not be {value}: a shear by a right angle is infinite")
    return float(value)
