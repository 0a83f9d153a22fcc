"""Warp one sample at a time, with one index for all the taps of a pixel."""

from functools import partial

import jax
import jax.numpy as jnp

from ..._core.arrays import Array
from ..._core.dtypes import cast, name_of, native_dtype, saturate, working_float
from ..._core.enums import Inter
from ..._core.geometry import Padding, Warp
from ..._core.homography import Homography
from ...functional.primitives.taps import keys_cubic
from ...functional.primitives.warp import TIE_BREAK, folded
from ..registry import register
from .control import map_samples
from .pixels import in_bounds, pad

_TAPS = {Inter.NEAREST: 1, Inter.BILINEAR: 2, Inter.BICUBIC: 4}
_MOST_PIXELS = 2**30  # With its frame, the image is indexed in int32.


@register("warp", "jax")
def warp(images: Array, geometry: Warp) -> Array:
    height, width = images.shape[-3:-1]
    if geometry.interpolation not in _TAPS or (height + 8) * (width + 8) > _MOST_PIXELS:
        return NotImplemented
    # The matrix is an argument, so that a new draw on the host costs no compilation.
    backward, fixed = geometry.backward, geometry._replace(backward=Homography())
    return _warp(images, backward.to_array(), fixed, backward.is_affine)


@partial(jax.jit, static_argnums=(2, 3))
def _warp(images: Array, matrices: Array, fixed: Warp, affine: bool) -> Array:
    one = partial(_warp_sample, fixed=fixed, affine=affine)
    return one(images, matrices) if matrices.ndim == 2 else map_samples(images, (matrices,), one)


def _warp_sample(image: Array, matrix: Array, fixed: Warp, affine: bool) -> Array:
    *leading, height, width, channels = image.shape
    dtype, taps = name_of(image.dtype), _TAPS[fixed.interpolation]
    work = working_float(dtype) if taps > 1 else "float32"
    x, y = _positions(cast(matrix, work), fixed.size, affine)
    x, y = folded(x, width, fixed), folded(y, height, fixed)
    (left, across), (top, down) = _weights(x, width, taps), _weights(y, height, taps)
    # The frame is as wide as the filter, so a pixel that lies far outside can read only fill.
    framed = pad(image, Padding((height, width), taps, taps, taps, taps, fixed.border, fixed.fill))
    flat, stride = (
        framed.reshape(*leading, (height + 2 * taps) * (width + 2 * taps), channels),
        width + 2 * taps,
    )
    corner = top * stride + left
    if taps == 1:
        return in_bounds(flat, (..., corner, slice(None)))

    def weighted(offset: int, weight: Array) -> Array:
        pixels = in_bounds(flat, (..., corner + offset, slice(None))).astype(native_dtype(image, work))
        if jnp.issubdtype(image.dtype, jnp.floating):  # A NaN must not spread through a tap with no weight.
            pixels = jnp.where((weight == 0) & ~jnp.isfinite(pixels), 0.0, pixels)
        return pixels * weight

    terms = (
        weighted(i * stride + j, (p * q)[..., None]) for i, p in enumerate(down) for j, q in enumerate(across)
    )
    return saturate(sum(terms), dtype)


def _positions(matrix: Array, size: tuple[int, int], affine: bool) -> tuple[Array, Array]:
    rows, columns = (jnp.arange(length, dtype=matrix.dtype) for length in size)
    x, y, depth = (row[0] * columns + (row[1] * rows[:, None] + row[2]) for row in matrix)
    if affine:
        return x, y
    return jnp.where(depth == 0, -jnp.inf, x / depth), jnp.where(depth == 0, -jnp.inf, y / depth)


def _weights(position: Array, length: int, taps: int) -> tuple[Array, list[Array]]:
    """Along one axis: the first tap's index in the framed image, and the weight of each tap."""
    position = jnp.fmin(jnp.fmax(position, -1.0 - taps // 2), float(length + (taps - 1) // 2))
    if taps == 1:
        return jnp.floor(position + (0.5 + TIE_BREAK)).astype(jnp.int32) + 1, []
    before = jnp.floor(position)
    fraction = position - before
    first = before.astype(jnp.int32) + 1 + taps // 2
    if taps == 2:
        return first, [1 - fraction, fraction]
    return first, [keys_cubic(jnp, jnp.abs(fraction - k), -0.75) for k in range(-1, 3)]
