"""Shear, scale, rotate and shift an image in one affine map."""

from collections.abc import Callable, Sequence
from typing import Any

from ..._core import checks, draws, varying
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import Border, Inter
from ..._core.geometry import image_size
from ..._core.homography import Homography
from ..._core.keys import Key, KeyLike
from ..._core.varying import Varying
from ..stages import Image, Step, image_stage, transform
from ..stages.images import Lowering
from .fills import FillValue
from .warps import Check, WarpOptions, centre_of, check_angles, check_center, check_ranges, ends_of

__all__ = ["affine", "random_affine"]

_NONE = (0.0, 0.0)
_SHIFT_ROUNDINGS: dict[str | None, Callable[[Drawn], Drawn]] = {
    None: lambda shift: shift,
    "torchvision": lambda shift: round(shift) if draws.is_number(shift) else draws.rounded(shift),
    "albumentations": lambda shift: draws.library(shift).trunc(shift),
}
_MOST_EXTREME_SCALE = 1e6  # Its square, and the inverse of that, stay well inside float32.


@transform
def affine(
    image: Array,
    degrees: Varying,
    translate: Sequence[Varying],
    scale: Varying | Sequence[Varying],
    shear: Varying | Sequence[Varying],
    resample: Inter = Inter.NEAREST,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    center: Sequence[Varying] | None = None,
    in_pixels: bool = False,
    convention: str | None = None,
    key: KeyLike = None,
) -> Array:
    """Shear, scale and rotate an image about its middle, and then shift it.

    Args:
        degrees: Clockwise, from -180 to 180; under a `convention`, any angle.
        translate: The shift (x, y), as shares of the width and height from -1 to 1.
        scale: Above 1 enlarges. It may be (along x, along y).
        shear: In degrees: one angle along x, or (along x, along y).
        resample: See `Inter`.
        fill_value: What lies outside the image: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.
        padding_mode: What lies outside the image, if not the fill. Mirrored objects get no boxes.
        center: The (x, y) to turn about in place of the middle, with pixel centres at whole numbers.
        in_pixels: Whether `translate` counts pixels rather than shares.
        convention: "torchvision" rounds the shift to whole pixels. "albumentations" truncates it, turns
            counter-clockwise, and shears last, along both axes at once.

    >>> F.affine(np.array([[1, 2, 3, 4]]), 0, (0.25, 0), 1, 0)
    array([[0, 1, 2, 3]])
    """
    options = WarpOptions.checked("resample", resample, fill_value, mask_fill, padding_mode)
    return image_stage(
        _lowering(options, in_pixels, convention),
        geometric=True,
        center=check_center(center),
        degrees=varying.number("degrees", degrees, *(() if convention else (-180, 180))),
        translate=checks.sequence("translate", translate, _shift_check(in_pixels), (2,)),
        scale=checks.sequence("scale", scale, _scale, (2,))
        if checks.is_sequence(scale)
        else _scale("scale", scale),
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
    padding_mode: Border = Border.CONSTANT,
    center: Sequence[Varying] | None = None,
    in_pixels: bool = False,
    convention: str | None = None,
    key: KeyLike,
) -> Array:
    """`affine`, with each parameter drawn uniformly from a range.

    Args:
        degrees: (min, max), or one number `a` for (-a, a).
        translate: (x min, x max) or (x min, x max, y min, y max). torchvision's (0.1, 0.2) is
            (-0.1, 0.1, -0.2, 0.2) here.
        scale: (min, max), or (x min, x max, y min, y max) to stretch each axis by itself.
        shear: One number `a` for (-a, a) along x, (x min, x max), or (x min, x max, y min, y max).

    >>> F.random_affine(np.zeros((32, 32), np.uint8), 10, (-0.1, 0.1, -0.1, 0.1), (0.9, 1.1), key=0).shape
    (32, 32)
    """
    angles = check_angles("degrees", degrees, varying.number)
    if scale is not None and checks.is_sequence(scale) and len(scale) == 4:
        zooms = check_ranges("scale", scale, _scale, (4,))
    else:
        zooms = (1.0,) if scale is None else varying.interval("scale", scale, _least_scale)
    _scale("scale[1]", zooms[-1])
    shifts = (
        _NONE if translate is None else check_ranges("translate", translate, _shift_check(in_pixels), (2, 4))
    )
    slants = _NONE if shear is None else check_angles("shear", shear, _shear, (2, 4))
    options = WarpOptions.checked("resample", resample, fill_value, mask_fill, padding_mode)
    return image_stage(
        _lowering(options, in_pixels, convention),
        _draw,
        geometric=True,
        center=check_center(center),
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
    ends = (*ends_of(degrees)[:2], scale[0], scale[:2][-1], *ends_of(translate), *ends_of(shear))
    angle, zoom, across, down, x_slant, y_slant = map(draws.within, words, ends[::2], ends[1::2])
    if scale[2:]:
        zoom = zoom, draws.within(draws.words(key, 3)[0], *scale[2:])
    return {"degrees": angle, "translate": (across, down), "scale": zoom, "shear": (x_slant, y_slant)}


def _lowering(options: WarpOptions, in_pixels: bool, convention: str | None) -> Lowering:
    rounding = _SHIFT_ROUNDINGS[checks.option("convention", convention, _SHIFT_ROUNDINGS)]

    def lower(
        image: Image, degrees: Drawn, translate: Drawn, scale: Drawn, shear: Drawn, center: Drawn
    ) -> list[Step]:
        height, width = (1, 1) if in_pixels else image_size(image.shape)
        shift = rounding(translate[0] * width), rounding(translate[1] * height)
        slant = Homography.shear(*(shear if type(shear) is tuple else (shear, 0.0)))
        wider, taller = scale if type(scale) is tuple else (scale, scale)
        zoom = Homography(a=wider, e=taller)
        if convention == "albumentations":
            linear = zoom.then(Homography.turn(-degrees)).then(slant._replace(e=1))
        else:
            linear = slant.then(zoom.then(Homography.turn(degrees)))
        forward = linear.about(*(center or centre_of(image))).then(Homography.shift(*shift))
        return [options.warp(image, forward)]

    return lower


def _shift_check(in_pixels: bool) -> Check:
    return varying.number if checks.flag("in_pixels", in_pixels) else _share


def _share(name: str, value: Any) -> Any:
    return varying.number(name, value, -1, 1)


def _least_scale(name: str, value: Any) -> Any:
    return varying.number(name, value, 0, _MOST_EXTREME_SCALE)


def _scale(name: str, value: Any) -> Any:
    return varying.number(name, value, 1 / _MOST_EXTREME_SCALE, _MOST_EXTREME_SCALE)


@varying.varying
def _shear(name: str, value: Any) -> float:
    if abs(checks.number(name, value, -180, 180)) == 90:
        raise ValueError(f"{name} must not be {value}: a shear by a right angle is infinite")
    return float(value)
