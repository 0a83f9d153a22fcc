"""Resample in a form that XLA compiles well."""

from functools import partial
from itertools import compress

import jax
import jax.numpy as jnp

from ..._core.arrays import Array
from ..._core.finish import Finish
from ..._core.geometry import Axis, Filter, Placement, Window
from ...functional.primitives.control import Arrays
from ...functional.primitives.resample import (
    place as portable_place,
    resample as portable_resample,
    weighted_tap,
)
from ..registry import register
from .control import map_samples
from .devices import on_cpu
from .traits import is_in_trace

_MOST_TAPS_UNROLLED = 4


@register("take_lines", "jax")
def take_lines(images: Array, indices: Array, axis: int) -> Array:
    """Without the tests of each index, which take a quarter of a resize's time."""
    place = (*[slice(None)] * (axis % images.ndim), indices)
    return images.at[place].get(mode="promise_in_bounds", wrap_negative_indices=False)


@register("sum_taps", "jax")
def sum_taps(images: Array, indices: Array, weights: Array, axis: int) -> Array:
    """A real loop. On a CPU, two unrolled passes would fuse into scalar code, so only that over rows is."""
    if (not on_cpu() or (images.ndim, axis) == (3, -3)) and weights.shape[-2] <= _MOST_TAPS_UNROLLED:
        return NotImplemented
    return _sum_taps(images, indices, weights, axis)


@partial(jax.jit, static_argnums=3)
def _sum_taps(images: Array, indices: Array, weights: Array, axis: int) -> Array:
    def add_tap(total: Array, tap: Arrays) -> tuple[Array, None]:
        return total + weighted_tap(images, tap[0], tap[1], axis), None

    shape = list(images.shape)
    shape[axis] = weights.shape[-1]
    taps = jnp.moveaxis(indices, -2, 0), jnp.moveaxis(weights, -2, 0)
    return jax.lax.scan(add_tap, jnp.zeros_like(images, weights.dtype, shape), taps)[0]


@register("resample", "jax")
def resample(images: Array, window: Window, finish: Finish, out: Array | None = None) -> Array:
    """Compile the portable body for one sample, with the drawn numbers as arguments, and map it."""
    numbers = window.numbers
    is_drawn = [type(n) is not int for n in numbers]
    if not any(is_drawn) and _may_be_a_draw(images, window):
        is_drawn = [True, True, window.interpolation is not None, False, True, True, False] * 2
    fixed = tuple(None if drawn else n for n, drawn in zip(numbers, is_drawn, strict=True))
    return _resample(images, tuple(compress(numbers, is_drawn)), fixed, window.interpolation, finish)


def _may_be_a_draw(images: Array, window: Window) -> bool:
    """Whether plain numbers can be arguments too, so that the next draw on the host needs no compilation."""
    size = images.shape[-3:-1]
    fits_int32 = (max(size) + 4) * (max(window.rows.resized, window.columns.resized) + 4) < 2**30
    return fits_int32 and not is_in_trace(images) and window != Window.crop(0, 0, size)


@partial(jax.jit, static_argnums=(2, 3, 4))
def _resample(
    images: Array, drawn: Arrays, fixed: tuple[int | None, ...], interpolation: Filter | None, finish: Finish
) -> Array:
    def one(image: Array, *values: Array) -> Array:
        remaining = iter(values)
        window = Window.from_numbers([next(remaining) if n is None else n for n in fixed], interpolation)
        if interpolation is None:
            image = _copy(_copy(image, window.rows, image.ndim - 3), window.columns, image.ndim - 2)
            window = Window.crop(0, 0, window.size)
        return portable_resample.body(image, window, finish)

    return map_samples(images, drawn, one) if drawn and drawn[0].ndim else one(images, *drawn)


def _copy(image: Array, along: Axis, axis: int) -> Array:
    """A slice and a flip, where the portable body would read pixel by pixel."""
    start, step, length = along.source.select(along.kept)
    part = jax.lax.dynamic_slice_in_dim(image, start - (step < 0) * (length - 1), length, axis)
    if type(step) is int:
        return part if step > 0 else jnp.flip(part, axis)
    return jnp.where(step > 0, part, jnp.flip(part, axis))


@register("place", "jax")
def place(images: Array, placement: Placement) -> Array:
    """As `resample`."""
    numbers = jnp.broadcast_arrays(*placement.resized, placement.top, placement.left)
    return _place(images, tuple(numbers), placement._replace(resized=(0, 0), top=0, left=0))


@partial(jax.jit, static_argnums=2)
def _place(images: Array, numbers: Arrays, fixed: Placement) -> Array:
    def one(image: Array, height: Array, width: Array, top: Array, left: Array) -> Array:
        return portable_place.body(image, fixed._replace(resized=(height, width), top=top, left=left))

    return map_samples(images, numbers, one) if numbers[0].ndim else one(images, *numbers)
