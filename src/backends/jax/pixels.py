"""Padding and table lookup, each as one program."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from ..._core.arrays import Array
from ..._core.enums import Border
from ..._core.geometry import Padding
from ...functional.primitives.lookup import LEVELS
from ...functional.primitives.pad import pad as portable_pad
from ..registry import register
from .devices import sharded_like


def in_bounds(x: Array, index: Any) -> Array:
    """`x[index]`, without the checks and the wrapping that would cost more than the read itself."""
    return x.at[index].get(mode="promise_in_bounds", wrap_negative_indices=False)


@register("pad", "jax")
@partial(jax.jit, static_argnums=1)
def pad(images: Array, padding: Padding) -> Array:
    if padding.mode is not Border.CONSTANT:
        return portable_pad.body(images, padding)
    fill = jnp.asarray(padding.fill, images.dtype)
    widths = [(padding.top, padding.bottom, 0), (padding.left, padding.right, 0)]
    padded = jax.lax.pad(images, fill[0], [*[(0, 0, 0)] * (images.ndim - 3), *widths, (0, 0, 0)])
    if len(set(padding.fill)) == 1:
        return padded
    return jnp.where(jax.lax.pad(jnp.ones(padding.inner, bool), False, widths)[..., None], padded, fill)


@register("lookup", "jax")
@jax.jit
def lookup(images: Array, table: Array, out: None = None) -> Array:
    def one(pixels: Array, own: Array) -> Array:
        return in_bounds(own.ravel(), pixels + jnp.arange(len(own), dtype=jnp.int32) * LEVELS)

    return sharded_like(images, one if table.ndim == 2 else jax.vmap(one))(images, table)
