"""Control flow over traced values, which Python's own `if` and `for` cannot see, and over devices."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from ..._core.arrays import Array, namespace
from ..._core.dispatch import primitive, trait
from ..._core.keys import Key

Arrays: TypeAlias = tuple[Array, ...]
Columns = TypeVar("Columns", tuple[Any, ...], dict[str, Any])


@primitive
def switch(index: Array, branches: Sequence[Callable[[], Arrays]]) -> Arrays:
    """The result of `branches[index]`. All branches give the same shapes and dtypes."""
    return _select(index, [branch() for branch in branches])


@primitive
def switch_samples(indices: Array, arrays: Arrays, branches: Sequence[Callable[..., Arrays]]) -> Arrays:
    """For each entry `i` along the first axis, that entry of `branches[indices[i]](*arrays)`.

    A branch takes any number of entries, and treats each by itself.
    """
    return _select(indices, [branch(*arrays) for branch in branches])


def chunk_size(samples: int, branches: int) -> int:
    """If each branch runs on whole chunks of this size, the padding adds less than half to the work."""
    return -(-samples // (2 * branches))


def most_chunks(samples: int, branches: int) -> int:
    """How many chunks suffice, whichever branches the samples take."""
    size = chunk_size(samples, branches)
    return (samples + branches * (size - 1)) // size


def _select(index: Array, results: list[Arrays]) -> Arrays:
    xp = namespace(index)
    chosen = results[0]
    for number, result in enumerate(results[1:], start=1):
        chosen = tuple(
            xp.where((index == number)[(..., *[None] * (new.ndim - index.ndim))], new, old)
            for new, old in zip(result, chosen, strict=True)
        )
    return chosen


@primitive
def map_samples(first: Array, others: Arrays, function: Callable[..., Arrays]) -> Arrays:
    """Call `function` on each entry along the first axis of all the arrays, and stack its results."""
    results = [function(*(x[i, ...] for x in (first, *others))) for i in range(first.shape[0])]
    return tuple(namespace(first).stack(column) for column in zip(*results, strict=True))


@trait
def by_shard(
    main: Any, function: Callable[[Columns, Any], Columns], columns: Columns, keys: Key | None
) -> Columns:
    """`function(columns, keys)`, which treats each sample by itself.

    A library whose arrays span devices may call it on each device's share of `main`, one of the columns.
    """
    return function(columns, keys)


@trait
def compiles_each_shape(x: Any) -> bool:
    """Whether work on `x` runs at once, but pays for a compilation whenever a shape is new."""
    return False
