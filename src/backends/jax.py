"""JAX: how its arrays differ, and kernels that keep loops and branches inside the compiled program."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .._core.arrays import Array
from .._core.enums import Inter
from .._core.finish import Finish
from .._core.geometry import Window
from ..functional.primitives.control import Arrays
from ..functional.primitives.resample import resample as portable_resample, weighted_tap
from .registry import register

_MOST_TAPS_UNROLLED = 4


@register("is_traced", "jax")
def is_traced(x: Any) -> bool:
    return isinstance(x, jax.core.Tracer)


@register("is_in_trace", "jax")
def is_in_trace(x: Any) -> bool:
    return is_traced(x) or is_traced(jnp.logical_not(True))


@register("is_readable", "jax")
def is_readable(x: Array) -> bool:
    return not is_in_trace(x) and all(device.platform == "cpu" for device in x.devices())


@register("device_of", "jax")
def device_of(x: Array) -> None:
    """None: an array that is not tied to a device follows the one it is combined with."""


@register("native_dtype", "jax")
def native_dtype(x: Array, name: str) -> Any:
    return jax.dtypes.canonicalize_dtype(getattr(jnp, name))


@register("key_data", "jax")
def key_data(key: Any) -> Array:
    data = jax.random.key_data(key) if jnp.issubdtype(key.dtype, jax.dtypes.prng_key) else key
    return data if is_traced(data) else np.asarray(data)


@register("threefry", "jax")
def threefry(k0: Array, k1: Array, x0: Array, x1: Array) -> Any:
    """JAX's own implementation, which compiles in a fraction of the time of the unrolled rounds."""
    from jax.extend.random import threefry2x32_p

    primitive: Any = threefry2x32_p
    return tuple(primitive.bind(*jnp.broadcast_arrays(k0, k1, x0, x1)))


@register("switch", "jax")
def switch(index: Array, branches: Sequence[Callable[[], Arrays]]) -> Any:
    return jax.lax.switch(index, branches)


@register("map_samples", "jax")
def map_samples(first: Array, others: Arrays, function: Callable[..., Any]) -> Any:
    # On a CPU, one sample at a time stays in the cache and takes only its own branch.
    if jax.default_backend() == "cpu":
        return jax.lax.map(lambda sample: function(*sample), (first, *others))
    return jax.vmap(function)(first, *others)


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
    images: Array, drawn: Arrays, fixed: tuple[int | None, ...], interpolation: Inter | None, finish: Finish
) -> Array:
    def one(image: Array, *values: Array) -> Array:
        remaining = iter(values)
        window = Window.from_numbers([next(remaining) if n is None else n for n in fixed], interpolation)
        return portable_resample.body(image, window, finish)

    return map_samples(images, drawn, one) if drawn[0].ndim else one(images, *drawn)
