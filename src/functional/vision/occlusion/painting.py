"""Fill boxes with a colour or with noise, without a copy of the image where none is needed."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._core import draws
from ...._core.arrays import Array, Shape, namespace
from ...._core.dtypes import INTEGERS
from ...._core.keys import Key
from ...primitives.occlusion import fill_boxes, fill_boxes_with_noise
from ...stages import Image, Replace, Step
from ...stages.base import quietly
from ..fills import stored_fill
from .boxes import plane_shape


def paint(image: Image, shape: Shape, boxes: Array, fill: NDArray[Any] | Key, inplace: bool) -> list[Step]:
    """The steps that fill (N, K, 4) `boxes` with `color_rows` or a key's noise. `shape` is (P, H, W, C)."""
    pixels = image.pixels()
    # On one photo, the wrapper around NumPy's method would be a noticeable part of the cost.
    reshape = np.ndarray.reshape if type(pixels) is np.ndarray else namespace(pixels).reshape
    inplace = inplace and _is_writable(pixels)
    planes, overwrite = reshape(pixels, (len(boxes), *shape)), inplace or image.owns_pixels()
    if isinstance(fill, Key):
        keys = fill.fold_in(0).to_array().reshape(-1, 2)
        painted = fill_boxes_with_noise(planes, boxes, keys, _noise_levels(image.dtype), overwrite)
    else:
        painted = fill_boxes(planes, boxes, fill, None, overwrite)
    result = reshape(painted, pixels.shape)
    if not inplace:
        return [Replace(result)]
    pixels[...] = result  # NumPy skips this if a kernel has already worked in place.
    return [Replace(pixels)]


def _is_writable(x: Array) -> bool:
    if isinstance(x, np.ndarray):
        return x.flags.writeable
    import array_api_compat

    return bool(array_api_compat.is_writeable_array(x))


def color_rows(image: Image, fill: tuple[float, ...], is_hwc: bool) -> NDArray[Any]:
    """A row of `fill` for each plane, as (1, P, 1, W, C)."""
    return _filled_rows(fill, image.shape, image.dtype, is_hwc)


@lru_cache(maxsize=64)
@quietly
def _filled_rows(fill: tuple[float, ...], shape: Shape, dtype: str, is_hwc: bool) -> NDArray[Any]:
    planes, _, width, channels = plane_shape(shape, is_hwc)
    planar = not is_hwc and len(shape) > 2
    values = np.array(
        stored_fill(fill, shape[-3] if planar else channels, dtype, "value"), _host_dtype(dtype)
    )
    rows = np.empty((1, planes, 1, width, channels), values.dtype)
    rows[...] = np.resize(values, planes)[:, None, None, None] if planar else values
    return rows


@cache
def _noise_levels(dtype: str) -> NDArray[Any]:
    if dtype == "bool":
        return draws.quantiles() > 0.5
    if dtype in INTEGERS:
        return (draws.quantiles() * float(INTEGERS[dtype][1] + 1)).astype(dtype)
    from statistics import NormalDist

    return np.array(list(map(NormalDist().inv_cdf, draws.quantiles())), _host_dtype(dtype))


def _host_dtype(dtype: str) -> str:
    return "float32" if dtype == "bfloat16" else dtype
