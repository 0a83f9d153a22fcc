"""Add to the tones of an image. Amounts are shares of white, and results lie from black to white."""

from collections.abc import Callable, Sequence
from typing import Any

from ...._core import checks, draws
from ...._core.arrays import Array, namespace
from ...._core.draws import Drawn
from ...._core.geometry import image_channels
from ...._core.keys import KeyLike
from ...._core.varying import Varying
from ...primitives.color import clamp, shift_colors
from ...primitives.lookup import line_tables
from ...primitives.pixel_statistics import channel_means
from ...stages import ByteTable, Image, Replace, Step, transform
from .checking import check_channels, check_grey_or_rgb, check_max_value, check_rgb, check_shift
from .lowering import as_rows, color_stage, curve_steps, for_channels, white_of

__all__ = ["brightness_contrast", "shift_hsv", "shift_rgb"]


@transform
def brightness_contrast(
    image: Array,
    brightness: Varying | Sequence[Varying] = 0.0,
    contrast: Varying | Sequence[Varying] = 1.0,
    *,
    by_mean: bool = False,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """`image * contrast + brightness * white`, clipped. Each is one value, or one for each channel.

    Args:
        by_mean: Make `brightness` a share of the frame's mean, rather than of white.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.brightness_contrast(np.array([[0, 50, 150]], np.uint8), 0.2, 1.5)
    array([[ 51, 126, 255]], dtype=uint8)
    """
    checks.flag("by_mean", by_mean)
    max_value = check_max_value(max_value)

    def lower(image: Image, brightness: Drawn, contrast: Drawn) -> list[Step]:
        white = white_of(image, max_value)
        if not by_mean:
            return _line_steps(image, contrast, brightness, white)
        means = channel_means(image.pixels())
        mean = namespace(means).mean(means, axis=-1, keepdims=True)
        return curve_steps(image, _line, _spread(image, contrast), _spread(image, brightness), mean, white)

    brightness = _one_or_each("brightness", brightness, check_shift)
    contrast = _one_or_each("contrast", contrast, check_shift)
    return color_stage(lower, keeps_pil=True, brightness=brightness, contrast=contrast)(image, key=key)


@transform
def shift_rgb(
    image: Array,
    red: Varying = 0.0,
    green: Varying = 0.0,
    blue: Varying = 0.0,
    *,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """Add a share of white to each channel of an RGB image, and clip.

    Args:
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.shift_rgb(np.array([[[100, 100, 100]]], np.uint8), red=0.2, blue=-1)
    array([[[151, 100,   0]]], dtype=uint8)
    """
    max_value = check_max_value(max_value)

    def lower(image: Image, red: Drawn, green: Drawn, blue: Drawn) -> list[Step]:
        return _line_steps(image, 1.0, (red, green, blue), white_of(image, max_value))

    shifts = {name: check_shift(name, x) for name, x in {"red": red, "green": green, "blue": blue}.items()}
    return color_stage(lower, check=check_rgb, keeps_pil=True, **shifts)(image, key=key)


@transform
def shift_hsv(
    image: Array,
    hue: Varying = 0.0,
    saturation: Varying = 0.0,
    value: Varying = 0.0,
    *,
    relative: bool = False,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """Add to the hue, saturation and value of a grey or RGB image, and clip. Grey pixels stay grey.

    Args:
        hue: In turns of the colour circle.
        saturation: On a scale from 0 to 1.
        value: A share of white.
        relative: Multiply saturation and value by 1 plus their shifts instead.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.shift_hsv(np.array([[[200, 100, 100], [9, 9, 9]]], np.uint8), 1 / 3, 0.5, 0.2)
    array([[[  0, 251,   0],
            [ 60,  60,  60]]], dtype=uint8)
    """
    checks.flag("relative", relative)
    max_value = check_max_value(max_value)

    def lower(image: Image, hue: Drawn, saturation: Drawn, value: Drawn) -> list[Step]:
        white = white_of(image, max_value)
        of_saturation = (1 + saturation, 0.0) if relative else (1.0, saturation)
        of_value = (1 + value, 0.0) if relative else (1.0, value * white)
        if image_channels(image.shape) == 1:
            return curve_steps(image, _line, *of_value, 1.0, white)
        changes = as_rows((hue + 0.5) % 1 - 0.5, *of_saturation, *of_value)
        return [Replace(shift_colors(image.pixels(), changes, white))]

    given = {"hue": hue, "saturation": saturation, "value": value}
    shifts = {name: check_shift(name, x) for name, x in given.items()}
    return color_stage(lower, check=check_grey_or_rgb, keeps_pil=True, **shifts)(image, key=key)


def _one_or_each(name: str, value: Any, check: Callable[[str, Any], Any]) -> Any:
    return checks.sequence(name, value, check) if checks.is_sequence(value) else check(name, value)


def _line_steps(image: Image, gain: Drawn, shift: Drawn, white: float) -> list[Step]:
    """`gain`, and `shift` in whites, may each be a tuple with a value for each channel."""
    if image.dtype != "uint8":
        return curve_steps(image, _line, _spread(image, gain), _spread(image, shift), white, white)
    terms = [gain, shift]
    if tuple in (type(gain), type(shift)):
        pairs = zip(_for_each_channel(image, gain), _for_each_channel(image, shift), strict=True)
        terms = [term for pair in pairs for term in pair]
    terms[1::2] = [term * white for term in terms[1::2]]
    lines = draws.stack(terms)
    return [ByteTable(line_tables(lines.reshape(*lines.shape[:-1], len(terms) // 2, 2), white))]


def _for_each_channel(image: Image, value: Drawn) -> tuple[Drawn, ...]:
    if type(value) is not tuple:
        return (value,) * image_channels(image.shape)
    check_channels(image, len(value))
    return value


def _spread(image: Image, value: Drawn) -> Drawn:
    return (
        for_channels(image, draws.stack(_for_each_channel(image, value))) if type(value) is tuple else value
    )


def _line(x: Array, gain: Drawn, shift: Drawn, unit: Drawn, white: float) -> Array:
    return clamp(x * gain + shift * unit, white)
