"""Convert between RGB and grey, other orders of channels, and HSV."""

from collections.abc import Callable

from ...._core import checks, draws, varying
from ...._core.arrays import Array, contiguous, fresh_copy, namespace
from ...._core.draws import Drawn
from ...._core.dtypes import FLOATS, cast
from ...._core.enums import ConvertMode
from ...._core.geometry import image_channels
from ...._core.keys import KeyLike
from ...._core.varying import Varying
from ...primitives import color
from ...stages import Image, Replace, Step, transform
from ...stages.action import toss
from .adjusting import saturation_steps
from .checking import check_channels, check_numbers, check_tones
from .lowering import NEGLIGIBLE, color_stage

__all__ = ["convert_color", "grayscale", "hsv_to_rgb", "random_grayscale", "rgb_to_hsv", "to_rgb"]

_FROM_GREY = (ConvertMode.COLOR_GRAY2RGB, ConvertMode.COLOR_GRAY2RGBA)


@transform
def convert_color(image: Array, convert_mode: ConvertMode) -> Array:
    """Reorder the channels, add or drop alpha, or convert to or from grey.

    Grey is the luma, of shape (H, W). Added alpha is opaque: 255 for uint8, 65535 for uint16, 1 for floats.

    >>> F.convert_color(np.array([[[1, 2, 3]]], np.uint8), ap.ConvertMode.COLOR_BGR2RGBA)
    array([[[  3,   2,   1, 255]]], dtype=uint8)
    """
    mode = checks.member("convert_mode", convert_mode, ConvertMode)
    allowed = (1,) if mode in _FROM_GREY else (3, 4)

    def lower(image: Image) -> list[Step]:
        check_channels(image, *allowed)
        return [Replace(color.convert_color(image.pixels(), mode), flat=True)]

    return color_stage(lower, check=check_numbers)(image)


@transform
def grayscale(image: Array, num_output_channels: int = 1, *, key: KeyLike = None) -> Array:
    """The luma, 0.299 R + 0.587 G + 0.114 B, of shape (H, W) or repeated in 3 channels. Alpha is dropped.

    >>> F.grayscale(np.array([[[255, 0, 0], [0, 255, 0]]], np.uint8))
    array([[ 76, 150]], dtype=uint8)
    """
    count = checks.integer("num_output_channels", num_output_channels, -checks.INT32_MAX)
    if count not in (1, 3):
        raise ValueError(f"num_output_channels must be 1 or 3, got {count}")

    def check(image: Image) -> None:
        if getattr(getattr(image, "pil", None), "mode", None) != "RGBA":
            check_tones(image)
        check_channels(image, 1, 3, 4)

    def lower(image: Image) -> list[Step]:
        if count == image_channels(image.shape) == 3:
            return saturation_steps(image, 0.0)
        pixels, is_grey = image.pixels(), image_channels(image.shape) == 1
        grey = pixels if is_grey else color.convert_color(pixels, ConvertMode.COLOR_RGB2GRAY)
        if count == 3:
            return [Replace(color.convert_color(grey, ConvertMode.COLOR_GRAY2RGB))]
        return [Replace(fresh_copy(grey) if is_grey else grey, flat=True)]

    return color_stage(lower, check=check, keeps_pil=True)(image, key=key)


@transform
def to_rgb(image: Array) -> Array:
    """Repeat a grey image in three channels. One that has three stays as it is.

    >>> F.to_rgb(np.array([[7]], np.uint8))
    array([[[7, 7, 7]]], dtype=uint8)
    """

    def lower(image: Image) -> list[Step]:
        check_channels(image, 1, 3)
        if image_channels(image.shape) == 3:
            return []
        return [Replace(color.convert_color(image.pixels(), ConvertMode.COLOR_GRAY2RGB))]

    return color_stage(lower)(image)


@transform
def random_grayscale(image: Array, prob: Varying = 0.1, *, key: KeyLike) -> Array:
    """With probability `prob`, replace each channel with the luma.

    >>> F.random_grayscale(np.array([[[255, 0, 0]]], np.uint8), 1.0, key=0)
    array([[[76, 76, 76]]], dtype=uint8)
    """

    def lower(image: Image, applied: Drawn) -> list[Step]:
        check_channels(image, 1, 3)
        return [] if applied is False else saturation_steps(image, draws.where(applied, 0.0, 1.0))

    return color_stage(lower, toss, keeps_pil=True, prob=varying.probability("prob", prob))(image, key=key)


@transform
def rgb_to_hsv(image: Array, is_hwc: bool = False) -> Array:
    """Hue in turns and saturation, both from 0 to 1, and the largest channel as the value. Grey has hue 0.

    Args:
        is_hwc: True for images of shape (..., H, W, 3), False for (..., 3, H, W).

    Integers give floats, with the value in their own units.

    >>> F.rgb_to_hsv(np.array([[[0.25, 0.5, 0.5]]]), is_hwc=True)
    array([[[0.5, 0.5, 0.5]]])
    """
    return color_stage(_mapping_planes(_to_hsv, is_hwc), planar=not is_hwc)(image)


@transform
def hsv_to_rgb(image: Array, is_hwc: bool = False) -> Array:
    """The inverse of `rgb_to_hsv`, for floats. The hue wraps around.

    >>> F.hsv_to_rgb(np.array([[[0.5, 0.5, 0.5]]]), is_hwc=True)
    array([[[0.25, 0.5 , 0.5 ]]])
    """
    return color_stage(_mapping_planes(_to_rgb, is_hwc), check=_check_floats, planar=not is_hwc)(image)


def _check_floats(image: Image) -> None:
    if image.dtype not in FLOATS:
        raise TypeError(f"expected floats, with hue and saturation from 0 to 1, got dtype {image.dtype}")


def _mapping_planes(function: Callable[..., list[Array]], is_hwc: bool) -> Callable[[Image], list[Step]]:
    axis = -1 if checks.flag("is_hwc", is_hwc) else -3

    def lower(image: Image) -> list[Step]:
        if len(image.shape) < 3 or image.shape[axis] != 3:
            layout = "(..., H, W, 3)" if is_hwc else "(..., 3, H, W)"
            raise TypeError(
                f"with is_hwc={is_hwc}, expected three channels as {layout}, got shape {image.shape}"
            )
        x = color.as_float(image.pixels())
        xp = namespace(x)
        result = contiguous(xp.stack(function(*xp.unstack(x, axis=axis)), axis=axis))
        return [Replace(cast(result, image.dtype) if image.dtype in FLOATS else result)]

    return lower


def _to_hsv(red: Array, green: Array, blue: Array) -> list[Array]:
    value, chroma, arc = color.hue_parts(red, green, blue)
    hue = _ratio(arc, 6 * chroma)
    return [namespace(hue).where(hue < 0, hue + 1, hue), _ratio(chroma, value), value]


def _ratio(part: Array, whole: Array) -> Array:
    xp = namespace(part)
    none = xp.abs(whole) < NEGLIGIBLE
    return xp.where(none, 0.0, part / xp.where(none, 1.0, whole))


def _to_rgb(hue: Array, saturation: Array, value: Array) -> list[Array]:
    chroma = saturation * value
    return color.from_hue_parts(value, chroma, 6 * (hue - namespace(hue).floor(hue)) * chroma)
