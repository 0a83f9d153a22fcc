"""Keep loops and branches inside the compiled program."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp

from ..._core.arrays import Array
from ...functional.primitives.control import Arrays, chunk_size, most_chunks
from ..registry import register
from .devices import may_be_split, on_cpu

# Up to this many, running each branch on the whole batch costs less than sorting the samples.
_MOST_BRANCHES_RUN_WHOLE = 2


@register("switch", "jax")
def switch(index: Array, branches: Sequence[Callable[[], Arrays]]) -> Any:
    return jax.lax.switch(index, branches)


@register("map_samples", "jax")
def map_samples(first: Array, others: Arrays, function: Callable[..., Any]) -> Any:
    # On a CPU, one sample at a time stays in the cache and takes only its own branch.
    if on_cpu():
        return jax.lax.map(lambda sample: function(*sample), (first, *others))
    return jax.vmap(function)(first, *others)


@register("switch_samples", "jax")
def switch_samples(indices: Array, arrays: Arrays, branches: Sequence[Callable[..., Arrays]]) -> Any:
    if not len(indices) or may_be_split(arrays[0]):
        return NotImplemented
    if on_cpu():
        results = _switch_chunks(indices, tuple(x[:, None] for x in arrays), branches)
        return tuple(y[:, 0] for y in results)
    if len(branches) <= _MOST_BRANCHES_RUN_WHOLE:
        return NotImplemented
    # An accelerator needs many samples at once, and under `vmap` each would take every branch.
    branch_of, members, places = _deal(indices, len(branches))
    results = _switch_chunks(branch_of, tuple(x[members] for x in arrays), branches)
    return tuple(jax.lax.collapse(y, 0, 2)[places] for y in results)


def _switch_chunks(indices: Array, chunks: Arrays, branches: Sequence[Callable[..., Arrays]]) -> Any:
    return jax.lax.map(lambda chunk: jax.lax.switch(chunk[0], branches, *chunk[1:]), (indices, *chunks))


def _deal(indices: Array, branches: int) -> Arrays:
    """Deal the samples into chunks of one size, each for one branch.

    Gives the branch of each chunk, the samples in each, and each sample's place in the flattened chunks.
    A place that is left over holds sample 0.
    """
    count = len(indices)
    size, chunks = chunk_size(count, branches), most_chunks(count, branches)
    so_far = jnp.cumsum(indices[:, None] == jnp.arange(branches), axis=0)
    needed = -(-so_far[-1] // size)
    ends = jnp.cumsum(needed)
    places = (ends - needed)[indices] * size + so_far[jnp.arange(count), indices] - 1
    members = jnp.zeros(chunks * size, int).at[places].set(jnp.arange(count), unique_indices=True)
    branch_of = jnp.sum(jnp.arange(chunks)[:, None] >= ends[:-1], axis=1)
    return branch_of, members.reshape(chunks, size), places
