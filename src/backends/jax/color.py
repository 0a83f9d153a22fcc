"""Colour kernels: each primitive is one compiled program, and a sample runs only its own order."""

from functools import partial

import jax
import jax.numpy as jnp

from ..._core.arrays import Array
from ..._core.dtypes import name_of, saturate
from ...functional.primitives import color
from ...functional.primitives.image_filters import SMOOTHING_TOTAL
from ...functional.primitives.lookup import LEVELS
from ...functional.primitives.pixel_statistics import bin_numbers
from ..registry import register
from .control import map_samples


@register("sharpen", "jax")
@jax.jit
def sharpen(images: Array, factors: Array) -> Array:
    height, width, channels = images.shape[-3:]
    rows = jax.lax.collapse(images, images.ndim - 2)  # Long rows vectorise; three channels do not.
    framed = jnp.pad(rows, [*[(0, 0)] * (rows.ndim - 2), (1, 1), (channels, channels)])
    box = sum(
        color.as_float(framed[..., i : i + height, j * channels : (j + width) * channels])
        for i in range(3)
        for j in range(3)
    )
    centre = color.as_float(rows)
    gain = (color.by_sample(factors, centre, centre.dtype) - 1) * (1 / SMOOTHING_TOTAL)
    inner = saturate(centre + (9 * centre - box) * gain, name_of(images.dtype))
    inside = _inside(height, 1)[:, None] & _inside(width * channels, channels)
    return jnp.where(inside, inner, rows).reshape(images.shape)


def _inside(length: int, margin: int) -> Array:
    positions = jnp.arange(length)
    return (positions >= margin) & (positions < length - margin)


@register("project", "jax")
def project(rows: Array, matrix: Array) -> Array:
    return jnp.matmul(rows, matrix, precision=jax.lax.Precision.HIGHEST)


@register("histogram", "jax")
@jax.jit
def histogram(images: Array) -> Array:
    if images.ndim > 3:
        return map_samples(images, (), histogram)
    counts = jnp.zeros(images.shape[-1] * LEVELS, jnp.int32).at[bin_numbers(images)]
    return counts.add(1, mode="promise_in_bounds", wrap_negative_indices=False).reshape(-1, LEVELS)


@register("adjust_colors", "jax")
@partial(jax.jit, static_argnums=1)
def adjust_colors(images: Array, kinds: tuple[int, ...], factors: Array, order: Array) -> Array:
    if len(kinds) == 1:
        return color.adjust(images, kinds[0], factors[:, 0])
    branches = [lambda image, factor, kind=kind: color.adjust(image, kind, factor[None]) for kind in kinds]

    def one(image: Array, own: Array, columns: Array) -> Array:
        def take_turn(image: Array, column: Array) -> tuple[Array, None]:
            return jax.lax.switch(column, branches, image, own[column]), None

        return jax.lax.scan(take_turn, image, columns)[0]

    if len(factors) == 1:
        return one(images, factors[0], order[0])
    return map_samples(images, (factors, order), one)
