"""Do long work a block at a time, so that its intermediate arrays stay small beside the result."""

import math
from collections.abc import Callable, Iterable

from .arrays import Array, is_in_trace, namespace

_VALUES_IN_A_BLOCK = 2**22
_MOST_BLOCKS = 16  # Each costs launches on a GPU, and compilation under `jit`.


def blocks_of(steps: int, values: int) -> list[slice]:
    """Cut one or more `steps` into runs, for work on arrays that would hold so many `values` in all."""
    size = -(-steps // min(values // _VALUES_IN_A_BLOCK + 1, _MOST_BLOCKS))
    return [slice(start, min(start + size, steps)) for start in range(0, steps, size)]


def joined(pieces: Iterable[Array], axis: int = -1) -> Array:
    """`concat`, but a lone piece is not copied."""
    first, *others = pieces
    return namespace(first).concat([first, *others], axis=axis) if others else first


def in_blocks(work: Callable[[slice], Array], like: Array, shape: tuple[int, ...], axis: int) -> Array:
    """The array of `shape` whose runs along `axis` come from `work`, which treats each place by itself."""
    if math.prod(shape) < _VALUES_IN_A_BLOCK or is_in_trace(like):  # A compiler fuses such work.
        return work(slice(None))
    return joined(map(work, blocks_of(shape[axis], math.prod(shape))), axis)
