"""What rotations, affine maps and perspectives share. Here pixel centres are at whole numbers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..._core import checks, varying
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import Border, Inter
from ..._core.geometry import Displacement, Warp, image_size
from ..._core.homography import Homography
from ..._core.varying import Varying
from ..stages import Image
from .fills import FillValue, check_fill, fill_for

Check: TypeAlias = Callable[[str, object], Varying]

_FILTERS = {
    Inter.NEAREST: Inter.NEAREST,
    Inter.NEAREST_EXACT: Inter.NEAREST,
    Inter.BILINEAR: Inter.BILINEAR,
    Inter.AREA: Inter.BILINEAR,
    Inter.BICUBIC: Inter.BICUBIC,
}


class WarpOptions(NamedTuple):
    """How a warp paints its pixels."""

    interpolation: Inter
    fill: tuple[float, ...]
    mask_fill: float
    border: Border = Border.CONSTANT

    @classmethod
    def checked(
        cls,
        name: str,
        interpolation: Inter,
        fill_value: FillValue,
        mask_fill: float,
        padding_mode: Border = Border.CONSTANT,
    ) -> "WarpOptions":
        if checks.member(name, interpolation, Inter) not in _FILTERS:
            allowed = ", ".join(map(checks.spelled, _FILTERS))
            raise ValueError(
                f"{name} must be one of {allowed} in a warp, got {checks.spelled(interpolation)}"
            )
        fill = check_fill("fill_value", fill_value)
        border = checks.member("padding_mode", padding_mode, Border)
        return cls(_FILTERS[interpolation], fill, checks.number("mask_fill", mask_fill), border)

    def warp(self, image: Image, forward: Homography, size: tuple[int, int] | None = None) -> Warp:
        size = size or image_size(image.shape)
        return Warp(forward.inverse(), size, *self._replace(fill=fill_for(image, self.fill)))

    def displacement(self, image: Image, across: Array, down: Array) -> Displacement:
        return Displacement(across, down, *self._replace(fill=fill_for(image, self.fill)))


def centre_of(image: Image) -> tuple[float, float]:
    height, width = image_size(image.shape)
    return (width - 1) / 2, (height - 1) / 2


def check_center(center: Sequence[Any] | None) -> tuple[Any, ...] | None:
    return None if center is None else checks.sequence("center", center, varying.number, (2,))


def affine_map(
    image: Image, degrees: Drawn, shift: tuple[Drawn, Drawn], scale: Drawn, shear: tuple[Drawn, Drawn]
) -> Homography:
    """Shear, scale and turn clockwise about the centre; then shift by a number of pixels."""
    linear = Homography.shear(*shear).then(Homography.turn(degrees, scale))
    return linear.about(*centre_of(image)).then(Homography.shift(*shift))


def check_ranges(name: str, value: object, check: Check, lengths: tuple[int, ...]) -> tuple[Any, ...]:
    """(min, max), or two such ranges in a row."""
    ends = checks.sequence(name, value, check, lengths)
    for low, high in zip(ends[::2], ends[1::2], strict=True):
        varying.ordered(name, low, high)
    return ends


def check_angles(name: str, value: object, check: Check, lengths: tuple[int, ...] = (2,)) -> Any:
    """As `check_ranges`, or one number `a`, which means (-a, a)."""
    if checks.is_sequence(value):
        return check_ranges(name, value, check, lengths)
    return varying.number(name, check(name, value), low=0)


def ends_of(ranges: Drawn) -> tuple[Drawn, ...]:
    """The ends of two ranges in a row. One that was not given holds only 0."""
    return (*(ranges if type(ranges) is tuple else (-ranges, ranges)), 0.0, 0.0)[:4]
