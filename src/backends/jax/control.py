"""Keep loops and branches inside the compiled program."""

from collections.abc import Callable, Sequence
from typing import Any

import jax

from ..._core.arrays import Array
from ...functional.primitives.control import Arrays
from ..registry import register


@register("switch", "jax")
def switch(index: Array, branches: Sequence[Callable[[], Arrays]]) -> Any:
    return jax.lax.switch(index, branches)


@register("map_samples", "jax")
def map_samples(first: Array, others: Arrays, function: Callable[..., Any]) -> Any:
    # On a CPU, one sample at a time stays in the cache and takes only its own branch.
    if jax.default_backend() == "cpu":
        return jax.lax.map(lambda sample: function(*sample), (first, *others))
    return jax.vmap(function)(first, *others)
