"""Reuse the memory of large results, once nothing refers to them.

The system clears each new page at its first use. For a batch of images that takes longer than augmenting it.
"""

import math
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_LEAST_BYTES = 2**22  # Below this, the C library reuses memory by itself.
_MOST_BLOCKS = 4

# Oldest first. A block may come back at any point in any thread, so a lock could wait for its own holder.
_spare: dict[int, NDArray[np.uint8]] = {}
_most_bytes = 2**28


def empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """`np.empty`, for a result that is likely to be dropped before the next one of its size is made."""
    kind = np.dtype(dtype)
    size = math.prod(shape) * kind.itemsize
    if not _LEAST_BYTES <= size <= _most_bytes or kind.hasobject:
        return np.empty(shape, kind)
    block = _take(size)
    # Behind a memoryview, the block is hidden from NumPy, so every view of the result keeps `lease` alive.
    lease = np.frombuffer(block.data, np.uint8)
    weakref.finalize(lease, _give_back, block).atexit = False
    return lease.view(kind).reshape(shape)


def max_spare_bytes() -> int:
    return _most_bytes


def keep_at_most(spare_bytes: int) -> None:
    global _most_bytes
    _most_bytes = spare_bytes
    _trim()


def _trim() -> None:
    kept = 0
    for count, (identity, block) in enumerate(reversed(_spare.copy().items()), 1):
        kept += block.size
        if count > _MOST_BLOCKS or kept > _most_bytes:
            _spare.pop(identity, None)


def _take(size: int) -> NDArray[np.uint8]:
    for identity, block in reversed(_spare.copy().items()):
        if block.size == size and _spare.pop(identity, None) is not None:
            return block
    return np.empty(size, np.uint8)


def _give_back(block: NDArray[np.uint8]) -> None:
    _spare[id(block)] = block
    _trim()
