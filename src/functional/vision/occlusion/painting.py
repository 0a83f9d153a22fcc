"""Fill boxes with a colour or with noise, without a copy of the image where none is needed."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...._core import draws
from ...._core.arrays import Array, Shape, namespace
from ...._core.dtypes import FLOATS, INTEGERS
from ...._core.keys import Key, random_words
from ...primitives.occlusion import fill_boxes, fill_boxes_with_noise
from ...stages import Image, Replace, Step
from ...stages.base import quietly
from ..fills import check_fill, stored_fill
from .boxes import plane_shape


class Noise(NamedTuple):
    """A key's picks from `levels`: for each value or, if `by_box`, for each channel of each box."""

    key: Key
    levels: NDArray[Any]
    by_box: bool = False


def paint_noise(image: Image, is_hwc: bool, boxes: Array, noise: Noise, inplace: bool) -> Iterator[Step]:
    """As `paint`."""
    shape, count = plane_shape(image.shape, is_hwc), boxes.shape[1]
    if not noise.by_box:
        yield from paint(image, shape, boxes, noise, inplace)
        return
    planes, _, width, channels = shape
    planar = not is_hwc and len(image.shape) > 2
    length = image.shape[-3] if planar else channels
    words, _ = random_words(None, noise.key.fold_in(0), count * length)
    colors = draws.pick(words, noise.levels).reshape(len(boxes), count, length)
    # The channel of each value in a row of each plane.
    places = np.arange(planes)[:, None, None, None] % length if planar else np.arange(channels)
    places = np.broadcast_to(places, (planes, 1, width, channels))
    for k in range(count):
        yield from paint(image, shape, boxes[:, k : k + 1], colors[:, k][:, places], inplace)


def paint(image: Image, shape: Shape, boxes: Array, fill: Array | Noise, inplace: bool) -> list[Step]:
    """The steps that fill (N, K, 4) `boxes` with `color_rows` or with noise. `shape` is (P, H, W, C)."""
    pixels = image.pixels()
    # On one photo, the wrapper around NumPy's method would be a noticeable part of the cost.
    reshape = np.ndarray.reshape if type(pixels) is np.ndarray else namespace(pixels).reshape
    inplace = inplace and not image.is_tentative and _is_writable(pixels)
    planes, overwrite = reshape(pixels, (len(boxes), *shape)), inplace or image.owns_pixels()
    if isinstance(fill, Noise):
        keys = fill.key.fold_in(0).to_array().reshape(-1, 2)
        painted = fill_boxes_with_noise(planes, boxes, keys, fill.levels, overwrite)
    else:
        painted = fill_boxes(planes, boxes, fill, None, overwrite)
    result = reshape(painted, pixels.shape)
    if not inplace:
        return [Replace(result)]
    pixels[...] = result  # NumPy skips this if a kernel has already worked in place.
    return [Replace(pixels)]


def check_paint(name: str, value: Any, noises: tuple[str, ...]) -> tuple[float, ...] | str:
    """A colour, or the name of one of the `noises`."""
    if not isinstance(value, str):
        return check_fill(name, value)
    if value not in noises:
        named = " or ".join(map(repr, noises))
        raise ValueError(f"{name} must be a number, one number for each channel, or {named}, got {value!r}")
    return value


def _is_writable(x: Array) -> bool:
    if isinstance(x, np.ndarray):
        return x.flags.writeable
    import array_api_compat

    return bool(array_api_compat.is_writeable_array(x))


def color_rows(image: Image, fill: tuple[float, ...], is_hwc: bool, name: str = "value") -> NDArray[Any]:
    """A row of `fill` for each plane, as (1, P, 1, W, C)."""
    return _filled_rows(fill, image.shape, image.dtype, is_hwc, name)


@lru_cache(maxsize=64)
@quietly
def _filled_rows(fill: tuple[float, ...], shape: Shape, dtype: str, is_hwc: bool, name: str) -> NDArray[Any]:
    planes, _, width, channels = plane_shape(shape, is_hwc)
    planar = not is_hwc and len(shape) > 2
    values = np.array(stored_fill(fill, shape[-3] if planar else channels, dtype, name), _host_dtype(dtype))
    rows = np.empty((1, planes, 1, width, channels), values.dtype)
    rows[...] = np.resize(values, planes)[:, None, None, None] if planar else values
    return rows


@cache
def erasing_levels(dtype: str) -> NDArray[Any]:
    """Standard normal for floats, and otherwise uniform from 0 to the dtype's maximum."""
    if dtype == "bool":
        return draws.quantiles() > 0.5
    if dtype in INTEGERS:
        return (draws.quantiles() * float(INTEGERS[dtype][1] + 1)).astype(dtype)
    from statistics import NormalDist

    return np.array(list(map(NormalDist().inv_cdf, draws.quantiles())), _host_dtype(dtype))


@lru_cache(maxsize=16)
@quietly
def tone_levels(dtype: str, white: float) -> NDArray[Any]:
    """Uniform from black to white."""
    if dtype in FLOATS:
        return (draws.quantiles() * white).astype(_host_dtype(dtype))
    top = 1 if dtype == "bool" else min(white, INTEGERS[dtype][1])
    return np.floor(draws.quantiles() * (top + 1)).astype(dtype)


def _host_dtype(dtype: str) -> str:
    return "float32" if dtype == "bfloat16" else dtype
