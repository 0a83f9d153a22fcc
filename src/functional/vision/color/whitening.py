"""Centre and scale an image for a network."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._core.arrays import Array, namespace
from ...._core.dtypes import FLOATS, REALS, DTypeLike, cast, name_of, parse_dtype
from ...._core.enums import ConvertMode
from ...._core.finish import Finish, Scaling
from ...._core.geometry import image_channels
from ...primitives.audio.constants import Constant
from ...primitives.color import as_float, convert_color
from ...primitives.projection import project
from ...stages import Image, ImageStage, Replace, Stage, Step
from ..normalizing import prepare_normalize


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
    return prepare_linear_transformation(transformation_matrix, mean_vector)(image)


def prepare_linear_transformation(transformation_matrix: Array, mean_vector: Array) -> Stage:
    matrix = _finite_array("transformation_matrix", transformation_matrix)
    mean = _finite_array("mean_vector", mean_vector)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"transformation_matrix must be square, got shape {matrix.shape}")
    size = len(matrix)
    if mean.shape not in ((size,), (1, size)):
        raise ValueError(f"mean_vector must have shape ({size},), like a row of the matrix, got {mean.shape}")
    weights, offsets = Constant(matrix), Constant(mean)

    def lower(image: Image, key: None) -> list[Step]:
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

    return ImageStage.of(lower)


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


def normalize_pad(
    image: Array,
    mean: Sequence[float],
    std: Sequence[float],
    dtype: DTypeLike = "float32",
    is_hwc: bool = True,
) -> Array:
    """Do as `normalize` does, and append a channel of zeros. An (H, W) image gets two channels.

    Args:
        dtype: The float dtype of the result.

    >>> F.normalize_pad(np.array([[[0, 128, 255]]], np.uint8), [128], [64])
    array([[[-2.      ,  0.      ,  1.984375,  0.      ]]], dtype=float32)
    """
    return prepare_normalize_pad(mean, std, dtype, is_hwc)(image)


def prepare_normalize_pad(
    mean: Sequence[float], std: Sequence[float], dtype: DTypeLike, is_hwc: bool
) -> Stage:
    normalizing = prepare_normalize(mean, std, is_hwc)
    assert isinstance(normalizing, ImageStage)
    name = parse_dtype("dtype", dtype)
    if name not in FLOATS:
        raise ValueError(f"dtype must be one of {', '.join(sorted(FLOATS))}, got {dtype!r}")

    def lower(image: Image, key: None) -> Iterator[Step]:
        *layout, finish = normalizing.parts[0].lower(image, None)
        assert isinstance(finish, Finish)
        planar = finish.channels_first
        count = image.shape[-3] if planar else image_channels(image.shape)
        # The channel is added while the pixels are small. Whatever it holds, a scale of 0 makes it 0.
        scaling = Scaling(*((*values * (count // len(values)), 0.0) for values in finish.scaling or ()))
        yield Replace(_with_spare_channel(image.pixels(), planar), flat=False)
        yield from layout
        yield Finish(scaling, name, channels_first=not is_hwc)

    return ImageStage.of(lower)


def _with_spare_channel(pixels: Array, planar: bool) -> Array:
    if not planar and pixels.shape[-1] == 3:
        return convert_color(pixels, ConvertMode.COLOR_RGB2RGBA)
    xp = namespace(pixels)
    spare = xp.zeros_like(pixels[..., :1, :, :] if planar else pixels[..., :1])
    return xp.concat([pixels, spare], axis=-3 if planar else -1)
