"""Control flow over traced values, which Python's own `if` and `for` cannot see."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from ..._core.arrays import Array, namespace
from ..._core.dispatch import primitive

Arrays: TypeAlias = tuple[Array, ...]


@primitive
def switch(index: Array, branches: Sequence[Callable[[], Arrays]]) -> Arrays:
    """The result of `branches[index]`. All branches give the same shapes and dtypes."""
    xp = namespace(index)
    chosen = branches[0]()
    for number, branch in enumerate(branches[1:], start=1):
        chosen = tuple(xp.where(index == number, new, old) for new, old in zip(branch(), chosen, strict=True))
    return chosen


@primitive
def map_samples(first: Array, others: Arrays, function: Callable[..., Arrays]) -> Arrays:
    """Call `function` on each entry along the first axis of all the arrays, and stack its results."""
    results = [function(*(x[i, ...] for x in (first, *others))) for i in range(first.shape[0])]
    return tuple(namespace(first).stack(column) for column in zip(*results, strict=True))
