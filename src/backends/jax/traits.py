"""How JAX's arrays and keys differ from the standard's."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..._core.arrays import Array, namespace
from ..._core.keys import DRAW, Key
from ..._core.threefry import threefry as any_threefry
from ..registry import register


@register("is_traced", "jax")
def is_traced(x: Any) -> bool:
    return isinstance(x, jax.core.Tracer)


@register("is_in_trace", "jax")
def is_in_trace(x: Any) -> bool:
    return is_traced(x) or is_traced(jnp.logical_not(True))


@register("is_readable", "jax")
def is_readable(x: Array) -> bool:
    return not is_in_trace(x) and all(device.platform == "cpu" for device in x.devices())


@register("compiles_each_shape", "jax")
def compiles_each_shape(x: Array) -> bool:
    return not is_in_trace(x)


@register("device_of", "jax")
def device_of(x: Array) -> None:
    """None: an array that is not tied to a device follows the one it is combined with."""


@register("has_float64", "jax")
def has_float64(x: Array) -> bool:
    """JAX narrows it by itself where it must."""
    return True


@register("to_host", "jax")
def to_host(x: Array) -> Array:
    """DLPack takes neither an array that spans devices nor bfloat16."""
    return np.asarray(x)


@register("native_dtype", "jax")
def native_dtype(x: Array, name: str) -> Any:
    return jax.dtypes.canonicalize_dtype(getattr(jnp, name))


@register("key_data", "jax")
def key_data(key: Any) -> Array:
    is_typed = jnp.issubdtype(key.dtype, jax.dtypes.prng_key)
    data = jax.random.key_data(key) if is_typed else key
    data = data if is_traced(data) else np.asarray(data)
    is_raw = data.ndim > 0 and data.dtype == np.uint32 and _default_generator() != "threefry2x32"
    if (is_typed or is_raw) and data.shape[-1] in (1, 4):  # Of another generator, such as rbg.
        words = (data[..., i % data.shape[-1], None] for i in range(4))
        return namespace(data).concat(any_threefry(*words), axis=-1)
    return data


def _default_generator() -> str:
    return str(jax.config.values["jax_default_prng_impl"])


@register("threefry", "jax")
def threefry(k0: Array, k1: Array, x0: Array, x1: Array) -> Any:
    """JAX's own implementation, which compiles in a fraction of the time of the unrolled rounds."""
    from jax.extend.random import threefry2x32_p

    primitive: Any = threefry2x32_p
    return tuple(primitive.bind(*jnp.broadcast_arrays(k0, k1, x0, x1)))


@register("random_words", "jax")
def random_words(like: Array, key: Key, count: int) -> Any:
    """Made on the device, rather than uploaded or compiled in as a constant."""
    high, low = (jnp.asarray(np.uint32(word) if key.is_single else word)[..., None] for word in key)
    return threefry(high, low, jnp.uint32(DRAW), jnp.arange(count, dtype=jnp.uint32))
