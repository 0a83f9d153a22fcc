"""Shear, scale, rotate and shift an image in one affine map."""

from collections.abc import Sequence
from typing import Any

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.enums import Inter
from ..._core.geometry import image_size
from ..._core.keys import Key, KeyLike
from ..._core.notes import note
from ..stages import Image, ImageStage, Stage, Step
from .fills import FillValue
from .warps import Brush, affine_map, check_angles, check_ranges, draw_within

_NONE = (0.0, 0.0)
_MOST_EXTREME_SCALE = 1e6  # Its square, and the inverse of that, stay well inside float32.


def affine(
    image: Array,
    degrees: float,
    translate: Sequence[float],
    scale: float,
    shear: float | Sequence[float],
    resample: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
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
    return prepare_affine(degrees, translate, scale, shear, resample, fill_value, mask_fill)(image)


def prepare_affine(
    degrees: float,
    translate: Sequence[float],
    scale: float,
    shear: float | Sequence[float],
    resample: Inter,
    fill_value: FillValue,
    mask_fill: float,
) -> Stage:
    angle = checks.number("degrees", degrees, -180, 180)
    across, down = checks.sequence("translate", translate, _share, (2,))
    zoom = _scale("scale", scale)
    slant = (*checks.one_or_more("shear", shear, _shear, (2,)), 0.0)
    brush = Brush.checked("resample", resample, fill_value, mask_fill)

    def lower(image: Image, key: None) -> list[Step]:
        height, width = image_size(image.shape)
        shift = across * width, down * height
        return [brush.warp(image, affine_map(image, angle, shift, zoom, (slant[0], slant[1])))]

    return ImageStage.of(lower, geometric=True)


def random_affine(
    image: Array,
    degrees: float | Sequence[float],
    translate: Sequence[float] | None = None,
    scale: Sequence[float] | None = None,
    shear: float | Sequence[float] | None = None,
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
    stage = prepare_random_affine(degrees, translate, scale, shear, resample, fill_value, mask_fill)
    return stage(image, key=key)


def prepare_random_affine(
    degrees: float | Sequence[float],
    translate: Sequence[float] | None,
    scale: Sequence[float] | None,
    shear: float | Sequence[float] | None,
    resample: Inter,
    fill_value: FillValue,
    mask_fill: float,
) -> Stage:
    [angles] = check_angles("degrees", degrees, checks.number)
    zooms = (1.0, 1.0) if scale is None else checks.interval("scale", scale, 0, _MOST_EXTREME_SCALE)
    _scale("scale[1]", zooms[1])
    shifts = [_NONE] if translate is None else check_ranges("translate", translate, _share, (2, 4))
    slants = [_NONE] if shear is None else check_angles("shear", shear, _shear, (2, 4))
    ranges = [angles, zooms, *[*shifts, _NONE][:2], *[*slants, _NONE][:2]]
    brush = Brush.checked("resample", resample, fill_value, mask_fill)

    def lower(image: Image, key: Key) -> list[Step]:
        words = [word for slot in range(3) for word in draws.words(key, slot)]
        angle, zoom, across, down, x_slant, y_slant = map(draw_within, words, ranges)
        note("RandomAffine", degrees=angle, translate=(across, down), scale=zoom, shear=(x_slant, y_slant))
        height, width = image_size(image.shape)
        shift = across * width, down * height
        return [brush.warp(image, affine_map(image, angle, shift, zoom, (x_slant, y_slant)))]

    return ImageStage.of(lower, random=True, geometric=True, keeps_pil=True)


def _share(name: str, value: Any) -> float:
    return checks.number(name, value, -1, 1)


def _scale(name: str, value: Any) -> float:
    return checks.number(name, value, 1 / _MOST_EXTREME_SCALE, _MOST_EXTREME_SCALE)


def _shear(name: str, value: Any) -> float:
    if abs(checks.number(name, value, -180, 180)) == 90:
        raise ValueError(f"{name} must not be {value}: a shear by a right angle is infinite")
    return float(value)
