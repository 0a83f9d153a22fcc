"""Centre and scale an image for a network."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._core.arrays import Array, namespace
from ...._core.dtypes import FLOATS, REALS, DTypeLike, cast, name_of, parse_dtype
from ...._core.enums import ConvertMode
from ...._core.keys import KeyLike
from ...._core.varying import Varying
from ...primitives.audio.constants import Constant
from ...primitives.color import as_float, convert_color
from ...primitives.projection import project
from ...stages import Image, Replace, Step, image_stage, transform
from ..normalizing import normalizing

__all__ = ["linear_transformation", "normalize_pad"]


@transform
def linear_transformation(image: Array, transformation_matrix: Array, mean_vector: Array) -> Array:
    """`(flattened - mean_vector) @ transformation_matrix`, in the image's shape, as for ZCA whitening.

    The last three axes are flattened as they lie, so the layout must be that of the matrix. Floats keep
    their dtype, and integers give floats.

    Args:
        transformation_matrix: Of shape (D, D), where D is the number of values in an image.
        mean_vector: Of shape (D,).

    >>> F.linear_transformation(np.array([[3.0, 5.0]]), [[0, 2], [1, 0]], [1, 1])
    array([[4., 4.]])
    """
    matrix = _finite_array("transformation_matrix", transformation_matrix)
    mean = _finite_array("mean_vector", mean_vector)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"transformation_matrix must be square, got shape {matrix.shape}")
    size = len(matrix)
    if mean.shape not in ((size,), (1, size)):
        raise ValueError(f"mean_vector must have shape ({size},), like a row of the matrix, got {mean.shape}")
    weights, offsets = Constant(matrix), Constant(mean)

    def lower(image: Image) -> list[Step]:
        if math.prod(image.shape[-3:]) != size:
            raise ValueError(
                f"transformation_matrix has shape {matrix.shape}, but an image of shape {image.shape} holds "
                f"{math.prod(image.shape[-3:])} values"
            )
        x = as_float(image.pixels())
        xp = namespace(x)
        rows = xp.reshape(x, (math.prod(x.shape[:-3]), size)) - offsets.like(x)
        result = xp.reshape(project(rows, weights.like(x)), x.shape)
        return [Replace(cast(result, image.dtype) if image.dtype in FLOATS else result)]

    return image_stage(lower, planar=True)(image)


def _finite_array(name: str, value: Any) -> NDArray[Any]:
    try:
        array = np.array(value)
    except (TypeError, ValueError):
        array = np.array(None)
    if name_of(array.dtype) not in REALS:
        raise TypeError(f"{name} must be a NumPy array or nested list of real numbers, got {value!r:.80}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must not hold NaN or infinity")
    return array


@transform
def normalize_pad(
    image: Array,
    mean: Sequence[Varying],
    std: Sequence[Varying],
    dtype: DTypeLike = "float32",
    is_hwc: bool = True,
    *,
    key: KeyLike = None,
) -> Array:
    """Do as `normalize` does, and append a channel of zeros. An (H, W) image gets two channels.

    Args:
        dtype: The float dtype of the result.

    >>> F.normalize_pad(np.array([[[0, 128, 255]]], np.uint8), [128], [64])
    array([[[-2.      ,  0.      ,  1.984375,  0.      ]]], dtype=float32)
    """
    name = parse_dtype("dtype", dtype)
    if name not in FLOATS:
        raise ValueError(f"dtype must be one of {', '.join(sorted(FLOATS))}, got {dtype!r}")
    return normalizing(mean, std, is_hwc, name, _with_spare_channel)(image, key=key)


def _with_spare_channel(pixels: Array, planar: bool) -> Array:
    if not planar and pixels.shape[-1] == 3:
        return convert_color(pixels, ConvertMode.COLOR_RGB2RGBA)
    xp = namespace(pixels)
    spare = xp.zeros_like(pixels[..., :1, :, :] if planar else pixels[..., :1])
    return xp.concat([pixels, spare], axis=-3 if planar else -1)
