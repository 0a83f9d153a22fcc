"""Colour kernels: each primitive is one compiled program, and a sample runs only its own order."""

from functools import partial

import jax
import jax.numpy as jnp

from ..._core.arrays import Array
from ...functional.primitives import color, image_filters
from ...functional.primitives.lookup import LEVELS
from ...functional.primitives.pixel_statistics import bin_numbers
from ..registry import register
from .control import map_samples

register("sharpen", "jax")(jax.jit(image_filters.sharpen.body))


@register("project", "jax")
def project(rows: Array, matrix: Array) -> Array:
    return jnp.matmul(rows, matrix, precision=jax.lax.Precision.HIGHEST)


@register("histogram", "jax")
@jax.jit
def histogram(images: Array) -> Array:
    counts = jnp.zeros((*images.shape[:-3], images.shape[-1], LEVELS), jnp.int32)
    return counts.ravel().at[bin_numbers(images)].add(1, mode="promise_in_bounds").reshape(counts.shape)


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
