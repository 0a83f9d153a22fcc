"""Work that mixes the channels of a pixel."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core.arrays import Array, beside, fresh_copy, namespace
from ..._core.dispatch import primitive
from ..._core.dtypes import FLOATS, cast, name_of, saturate, working_float
from ..._core.enums import ConvertMode
from .pixel_statistics import channel_means

LUMA = (0.299, 0.587, 0.114)  # ITU-R BT.601
BRIGHTNESS, CONTRAST, SATURATION, HUE = range(4)
# A float pixel with less chroma is grey but for rounding, and more saturation must not give it a colour.
_FAINTEST = 1e-6

# For each mode: whether red and blue change places, and how many channels come out.
CONVERSIONS = {
    ConvertMode.COLOR_RGB2RGBA: (False, 4),
    ConvertMode.COLOR_RGBA2RGB: (False, 3),
    ConvertMode.COLOR_BGR2RGBA: (True, 4),
    ConvertMode.COLOR_BGRA2RGB: (True, 3),
    ConvertMode.COLOR_BGR2RGB: (True, 3),
    ConvertMode.COLOR_BGRA2RGBA: (True, 4),
    ConvertMode.COLOR_BGR2GRAY: (True, 1),
    ConvertMode.COLOR_RGB2GRAY: (False, 1),
    ConvertMode.COLOR_GRAY2RGB: (False, 3),
    ConvertMode.COLOR_GRAY2RGBA: (False, 4),
    ConvertMode.COLOR_BGRA2GRAY: (True, 1),
    ConvertMode.COLOR_RGBA2GRAY: (False, 1),
}


@primitive
def convert_color(images: Array, mode: ConvertMode) -> Array:
    """Convert `images` of shape (..., H, W, C), where C is 1 for a `GRAY2` mode and otherwise 3 or 4."""
    xp, dtype = namespace(images), name_of(images.dtype)
    swaps, count = CONVERSIONS[mode]
    planes = channels_of(images) * (3 if images.shape[-1] == 1 else 1)
    if swaps:
        planes[0], planes[2] = planes[2], planes[0]
    if count == 1:
        return fresh_copy(saturate(luma([as_float(plane) for plane in planes[:3]]), dtype))
    if count > len(planes):
        planes.append(xp.full_like(planes[0], full_scale(dtype)))
    return xp.concat(planes[:count], axis=-1)


@primitive
def adjust_colors(images: Array, kinds: tuple[int, ...], factors: Array, order: Array) -> Array:
    """Adjust `images` of shape (..., H, W, C) in several ways, rounding to their dtype after each.

    Args:
        kinds: K different ones of BRIGHTNESS, CONTRAST, SATURATION and HUE. The last two need C = 3, or
            do nothing if C = 1.
        factors: Floats of shape (S, K), a column for each kind. S is 1, or the length of the first axis.
        order: int32 of shape (S, K); each row lists the columns in the order in which they apply.
            Like `factors`, it may be on the host.
    """
    xp = namespace(images)
    for turn in range(len(kinds)):
        due = order[:, turn]
        columns = sorted(set(due.tolist())) if isinstance(due, np.ndarray) else range(len(kinds))
        before = images
        for column in columns:
            adjusted = adjust(before, kinds[column], factors[:, column])
            images = (
                adjusted if images is before else xp.where(by_sample(due == column, before), adjusted, images)
            )
    return fresh_copy(images)


@primitive
def shift_colors(images: Array, changes: Array, white: float) -> Array:
    """Change the hue, saturation and value of RGB `images`, of shape (..., H, W, 3).

    `changes` has one row, or one for each entry of the first axis, as `shifted_hsv` takes it but for the
    last entry, which is `white`. It may be on the host.
    """
    x = as_float(images)
    columns = [by_sample(changes[:, i], x, x.dtype) for i in range(changes.shape[1])]
    shifted = namespace(x).concat(shifted_hsv(channels_of(x), [*columns, float(white)]), axis=-1)
    return fresh_copy(saturate(shifted, name_of(images.dtype)))


@primitive
def reorder_channels(images: Array, orders: Array) -> Array:
    """`images[..., order]`, for one int32 row of `orders` or one for each entry of the first axis."""
    xp, channels = namespace(images), images.shape[-1]
    picks = xp.reshape(beside(orders, images), (orders.shape[0], *[1] * (images.ndim - 2), channels))
    result = xp.broadcast_to(images[..., :1], images.shape)
    for c in range(1, channels):
        result = xp.where(picks == c, images[..., c : c + 1], result)
    return fresh_copy(result)


def adjust(images: Array, kind: int, factors: Array) -> Array:
    if kind in (SATURATION, HUE) and images.shape[-1] == 1:
        return images
    x = as_float(images)
    factor = by_sample(factors, x, x.dtype)
    if kind == BRIGHTNESS:
        x = x * factor
    elif kind == CONTRAST:
        x = blend(x, mean_grey(images)[..., None, None, :], factor)
    elif kind == SATURATION:
        x = blend(x, luma(channels_of(x)), factor)
    else:
        x = namespace(x).concat(turn_hue(channels_of(x), factor), axis=-1)
    return saturate(x, name_of(images.dtype))


def blend(x: Array, towards: Any, factor: Any) -> Array:
    return x * factor + towards * (1 - factor)


def luma(planes: Sequence[Array]) -> Array:
    red, green, blue = planes
    return red * LUMA[0] + green * LUMA[1] + blue * LUMA[2]


def mean_grey(images: Array) -> Array:
    """The mean luma of each frame as (..., 1), or the plain mean if there are not three channels."""
    means = channel_means(images)
    if means.shape[-1] == 3:
        return luma(channels_of(means))
    return namespace(means).mean(means, axis=-1, keepdims=True)


def hue_parts(red: Array, green: Array, blue: Array) -> tuple[Array, Array, Array]:
    """The largest channel, the chroma, and the hue in sixths of a turn (from -1 to 5) times the chroma.

    Nothing is divided, so grey is no special case and gradients are finite.
    """
    xp = namespace(red)
    value = xp.maximum(xp.maximum(red, green), blue)
    chroma = value - xp.minimum(xp.minimum(red, green), blue)
    not_red = xp.where(value == green, blue - red + 2 * chroma, red - green + 4 * chroma)
    return value, chroma, xp.where(value == red, green - blue, not_red)


def from_hue_parts(value: Array, chroma: Array, arc: Array) -> list[Array]:
    """The inverse of `hue_parts`, for a hue from 0 to 6."""
    xp = namespace(value)
    distances = 3 * chroma - xp.abs(arc - 3 * chroma), xp.abs(arc - 2 * chroma), xp.abs(arc - 4 * chroma)
    return [value - xp.minimum(xp.maximum(distance - chroma, 0.0), chroma) for distance in distances]


def turn_hue(planes: Sequence[Array], turns: Array) -> list[Array]:
    value, chroma, arc = hue_parts(*planes)
    return from_hue_parts(value, chroma, _turned(arc, chroma, turns))


def _turned(arc: Array, chroma: Array, turns: Array) -> Array:
    xp = namespace(turns)
    arc, circle = arc + 6 * turns * chroma, 6 * chroma
    return xp.where(arc < 0, arc + circle, xp.where(arc > circle, arc - circle, arc))


def shifted_hsv(planes: Sequence[Array], changes: Sequence[Any]) -> list[Array]:
    """`changes` are at most half a turn of hue; a gain and a shift for saturation, and for value; white."""
    turns, saturation_gain, saturation_shift, value_gain, value_shift, white = changes
    xp = namespace(turns)
    value, chroma, arc = hue_parts(*planes)
    has_hue = chroma > _FAINTEST
    saturation = chroma / xp.maximum(value, _FAINTEST) * saturation_gain + saturation_shift
    new_value = clamp(value * value_gain + value_shift, white)
    new_chroma = xp.where(has_hue, clamp(saturation, 1.0) * new_value, 0.0)
    growth = new_chroma / xp.where(has_hue, chroma, 1.0)
    return from_hue_parts(new_value, new_chroma, _turned(arc, chroma, turns) * growth)


def clamp(x: Array, white: Any) -> Array:
    """Clipped to the range from black to white."""
    xp = namespace(x)
    top = float(white) if type(white) is int else white
    return xp.minimum(xp.maximum(x, 0.0), top)


def full_scale(dtype: str) -> int:
    """The value of white, or of opaque alpha. Integers other than uint16 are taken to hold bytes."""
    return 1 if dtype in FLOATS else {"uint16": 65535, "int8": 127}.get(dtype, 255)


def as_float(images: Array) -> Array:
    return cast(images, working_float(name_of(images.dtype)))


def channels_of(images: Array) -> list[Array]:
    return [images[..., c : c + 1] for c in range(images.shape[-1])]


def by_sample(values: Array, images: Array, dtype: Any = None) -> Array:
    """One value, or one for each entry of the first axis, beside `images` and ready to broadcast."""
    return namespace(images).reshape(
        beside(values, images, dtype), (values.shape[0], *[1] * (images.ndim - 1))
    )
