"""Where a program will run, and how a batch that spans devices stays where it is."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import jax
import numpy as np
from jax.sharding import NamedSharding

from ..._core.arrays import Array, upload
from ..._core.keys import Key
from ...functional.stages.columns import are_alike, is_numeric, sample_at, sample_count
from ..registry import register
from .traits import is_in_trace, is_traced

Batch: TypeAlias = Callable[[Any, Any], Any]

# JAX gives these no types.
PartitionSpec: Any = jax.sharding.PartitionSpec
auto_axes: Any = jax.sharding.auto_axes
reshard: Any = jax.sharding.reshard


def on_cpu() -> bool:
    chosen = jax.config.jax_default_device or jax.default_backend()  # type: ignore[attr-defined]
    return getattr(chosen, "platform", chosen) == "cpu"


def may_be_split(x: Array) -> bool:
    """Whether the compiler may yet shard `x` in a way that a trace cannot see, as for `in_shardings`."""
    return is_traced(x) and jax.device_count() > 1 and _mesh_of(x).empty


def sharded_like(x: Array, function: Callable[..., Array]) -> Callable[..., Array]:
    """`function`, for a result that is laid out as `x` is. On an explicit mesh, JAX must be told so."""
    sharding = jax.typeof(x).sharding
    if not sharding.mesh.explicit_axes:
        return function
    return partial(auto_axes(function, axes=sharding.mesh.explicit_axes), out_sharding=sharding)


@register("by_shard", "jax")
def by_shard(main: Array, function: Batch, columns: Any, keys: Key | None) -> Any:
    """Left to itself, XLA gathers the whole batch for a loop, an FFT or an indexed read."""
    count = main.shape[0]
    if not count or not isinstance(main, jax.Array):
        return NotImplemented
    if not is_in_trace(main):
        on_mesh = isinstance(main.sharding, NamedSharding)
        return _on_each_device(main.sharding, count, function, columns, keys) if on_mesh else NotImplemented
    mesh = _mesh_of(main)
    if mesh.manual_axes or (mesh.empty and not may_be_split(main)):
        return NotImplemented
    if not all(map(is_numeric, _leaves(columns))):
        return NotImplemented
    operands = jax.tree.map(lambda x: upload(x, main), (columns, keys))
    if mesh.empty:
        return _in_groups(math.gcd(count, jax.device_count()), function, operands)
    return _on_mesh(mesh, _batch_axes(mesh, main), function, operands)


def _mesh_of(x: Array) -> Any:
    ambient = jax.sharding.get_abstract_mesh()
    return jax.typeof(x).sharding.mesh if ambient.empty else ambient


def _batch_axes(mesh: Any, x: Array) -> tuple[str, ...]:
    """The explicit axes that split the samples, and then all the automatic ones that can."""
    stated = jax.typeof(x).sharding.spec[0] or ()
    axes = stated if isinstance(stated, tuple) else (stated,)
    for name in mesh.auto_axes:
        if x.shape[0] % math.prod(mesh.shape[axis] for axis in (*axes, name)) == 0:
            axes += (name,)
    return axes


def _on_mesh(mesh: Any, axes: tuple[str, ...], function: Batch, operands: Any) -> Any:
    if mesh.explicit_axes:
        stated = PartitionSpec(tuple(axis for axis in axes if axis in mesh.explicit_axes))
        operands = reshard(operands, NamedSharding(mesh, stated))
    spec = PartitionSpec(axes)
    return jax.shard_map(function, mesh=mesh, in_specs=spec, out_specs=spec, check_vma=False)(*operands)


def _in_groups(groups: int, function: Batch, operands: Any) -> Any:
    """Under `vmap` the groups stay apart, so however they are dealt out, none needs another's samples."""
    split = jax.tree.map(lambda x: x.reshape(groups, len(x) // groups, *x.shape[1:]), operands)
    return jax.tree.map(lambda y: jax.lax.collapse(y, 0, 2), jax.vmap(function)(*split))


def _on_each_device(given: Any, count: int, function: Batch, columns: Any, keys: Key | None) -> Any:
    """Outside a trace, each share is an ordinary batch, with all that an eager call allows."""
    sharding: Any = NamedSharding(given.mesh, PartitionSpec(*given.spec[:1]))
    columns = _map(lambda x: jax.device_put(x, sharding) if isinstance(x, jax.Array) else x, columns)
    shares = {
        device: index[0].indices(count)[:2]
        for device, index in sharding.addressable_devices_indices_map((count,)).items()
    }

    def run(device: Any, rows: slice) -> Any:
        def share(column: Any) -> Any:
            if not isinstance(column, jax.Array):
                return column[rows]
            return next(shard.data for shard in column.addressable_shards if shard.device == device)

        with jax.set_mesh(None), jax.default_device(device):
            return function(_map(share, columns), keys and keys.at(rows))

    owners = {rows: device for device, rows in sorted(shares.items(), key=lambda entry: entry[1])}
    results = [run(device, slice(*rows)) for rows, device in owners.items()]

    def join(*parts: Any) -> Any:
        if not are_alike(parts):
            return [sample_at(part, i) for part in parts for i in range(sample_count(part))]
        if not isinstance(parts[0], jax.Array):
            return np.concatenate(parts)
        part_of = dict(zip(owners, parts, strict=True))
        placed = [jax.device_put(part_of[rows], device) for device, rows in shares.items()]
        return jax.make_array_from_single_device_arrays((count, *parts[0].shape[1:]), sharding, placed)

    return _map(join, *results)


def _map(function: Callable[..., Any], *trees: Any) -> Any:
    return jax.tree.map(function, *trees, is_leaf=_is_list)


def _leaves(tree: Any) -> list[Any]:
    return jax.tree.leaves(tree, is_leaf=_is_list)


def _is_list(node: Any) -> bool:
    """A list is a column of samples, not a container of columns."""
    return isinstance(node, list)
