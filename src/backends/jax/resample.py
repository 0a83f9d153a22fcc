"""Resample in a form that XLA compiles well."""

from functools import partial

import jax
import jax.numpy as jnp

from ..._core.arrays import Array
from ..._core.finish import Finish
from ..._core.geometry import Filter, Window
from ...functional.primitives.control import Arrays
from ...functional.primitives.resample import resample as portable_resample, weighted_tap
from ..registry import register
from .control import map_samples

_MOST_TAPS_UNROLLED = 4


@register("sum_taps", "jax")
def sum_taps(images: Array, indices: Array, weights: Array, axis: int) -> Array:
    """A real loop. Unrolled, a resize's two passes fuse into scalar code, 4 times slower on a CPU."""
    if jax.default_backend() != "cpu" and weights.shape[-2] <= _MOST_TAPS_UNROLLED:
        return NotImplemented
    return _sum_taps(images, indices, weights, axis)


@partial(jax.jit, static_argnums=3)
def _sum_taps(images: Array, indices: Array, weights: Array, axis: int) -> Array:
    def add_tap(total: Array, tap: Arrays) -> tuple[Array, None]:
        return total + weighted_tap(images, tap[0], tap[1], axis), None

    shape = list(images.shape)
    shape[axis] = weights.shape[-1]
    taps = jnp.moveaxis(indices, -2, 0), jnp.moveaxis(weights, -2, 0)
    return jax.lax.scan(add_tap, jnp.zeros(shape, weights.dtype), taps)[0]


@register("resample", "jax")
def resample(images: Array, window: Window, finish: Finish, out: Array | None = None) -> Array:
    """Compile the portable body for one sample, with the drawn numbers as arguments, and map it."""
    fixed = tuple(n if type(n) is int else None for n in window.numbers)
    drawn = tuple(n for n in window.numbers if type(n) is not int)
    if not drawn:  # The numbers may be a host draw, which must not cost a compilation each time.
        return NotImplemented
    return _resample(images, drawn, fixed, window.interpolation, finish)


@partial(jax.jit, static_argnums=(2, 3, 4))
def _resample(
    images: Array, drawn: Arrays, fixed: tuple[int | None, ...], interpolation: Filter | None, finish: Finish
) -> Array:
    def one(image: Array, *values: Array) -> Array:
        remaining = iter(values)
        window = Window.from_numbers([next(remaining) if n is None else n for n in fixed], interpolation)
        return portable_resample.body(image, window, finish)

    return map_samples(images, drawn, one) if drawn[0].ndim else one(images, *drawn)
