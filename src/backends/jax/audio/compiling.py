"""The portable bodies suit XLA. They need only real loops, full precision, and to be compiled whole."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ...._core.arrays import Array
from ...._core.dispatch import PRIMITIVES
from ....functional.primitives.control import Arrays
from ...registry import register
from ..traits import is_in_trace

# Each takes one array, and then arguments that can be hashed.
_COMPILED_WHOLE = {
    "band_powers": 4,
    "direction": 0,
    "frame_spectra": 2,
    "lag_products": 1,
    "linear_filter": 3,
    "overlap_add": 2,
    "polyphase": 2,
    "swept_delay": 3,
    "unmix": 2,
}

for _name, _count in _COMPILED_WHOLE.items():
    register(_name, "jax")(jax.jit(PRIMITIVES[_name].body, static_argnums=range(1, _count + 1)))


register("kaldi_bands", "jax")(jax.jit(PRIMITIVES["kaldi_bands"].body, static_argnums=1))
register("convolved", "jax")(jax.jit(PRIMITIVES["convolved"].body, static_argnums=(2, 3)))
for _name in ("resample_rows", "stretch_rows"):
    register(_name, "jax")(jax.jit(PRIMITIVES[_name].body, static_argnums=(3, 4)))


@register("segments", "jax")
def segments(rows: Array, starts: range | Array, length: int) -> Array:
    """Gather whole slices rather than single samples."""
    slices: Any = jax.vmap(lambda start: jax.lax.dynamic_slice_in_dim(rows, start, length, 1), out_axes=1)
    return slices(jnp.asarray(np.asarray(starts)))


@register("iterate", "jax")
def iterate(
    like: Array,
    state: Arrays,
    step: Callable[..., Arrays],
    count: int,
    settled: Callable[..., Array] | None = None,
) -> Any:
    if not is_in_trace(like):  # `step` is a new function each time, so it would be compiled each time.
        return NotImplemented
    if settled is None:
        return jax.lax.fori_loop(0, count, lambda _, state: step(*state), state)
    return jax.lax.while_loop(
        lambda loop: (loop[0] < count) & ~settled(*loop[1]),
        lambda loop: (loop[0] + 1, step(*loop[1])),
        (0, state),
    )[1]
