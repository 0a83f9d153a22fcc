"""Check the arguments of colour transforms, and that an image holds what they work on."""

from typing import Any

from ...._core import checks, varying
from ...._core.geometry import image_channels
from ...primitives.lookup import LEVELS
from ...stages import Image

_LARGEST_FACTOR = 2**24
_PIL_MODES_OF_LIGHT = ("L", "RGB", "I", "F")


def check_factor(name: str, value: Any) -> Any:
    return varying.number(name, value, 0, _LARGEST_FACTOR)


def check_factors(name: str, value: Any) -> tuple[Any, ...]:
    return varying.interval(name, value, check_factor)


def check_shift(name: str, value: Any) -> Any:
    return varying.number(name, value, -_LARGEST_FACTOR, _LARGEST_FACTOR)


def check_level(name: str, value: Any) -> Any:
    return varying.integer(name, value, 0, LEVELS - 1)


def check_max_value(value: Any) -> float | None:
    return None if value is None else checks.positive("max_value", value)


def check_numbers(image: Image) -> None:
    if image.dtype == "bool":
        raise TypeError("a bool image has no tones to change; cast it first")


def check_tones(image: Image) -> None:
    """Refuse an image that is known to hold something other than amounts of light."""
    check_numbers(image)
    pil = getattr(image, "pil", None)
    if pil and pil.mode.partition(";")[0] not in _PIL_MODES_OF_LIGHT:
        raise TypeError(f"expected a grey or RGB image, got PIL mode {pil.mode}; pass image.convert('RGB')")


def check_channels(image: Image, *allowed: int) -> None:
    if image_channels(image.shape) not in allowed:
        raise ValueError(
            f"expected an image with {' or '.join(map(str, allowed))} channel(s) on its last axis, "
            f"got shape {image.shape}"
        )


def check_rgb(image: Image) -> None:
    check_tones(image)
    check_channels(image, 3)


def check_grey_or_rgb(image: Image) -> None:
    check_tones(image)
    check_channels(image, 1, 3)


def check_no_alpha(image: Image) -> None:
    check_tones(image)
    if image_channels(image.shape) == 4:
        raise ValueError(
            f"the fourth channel of an image of shape {image.shape} may be alpha, which this would ruin. "
            "Pass image[..., :3], or make each channel a frame: moveaxis(image, -1, 0)[..., None]"
        )
