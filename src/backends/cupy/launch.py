"""The one way in which kernels are registered, compiled and started."""

import math
from collections.abc import Callable, Iterator
from functools import cache, wraps
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ..._core.arrays import Array, Namespace, Shape, namespace
from ..._core.keys import DRAW
from ..registry import register

THREADS = 256
_MOST_BLOCKS = 2**31 - 1
_ALIGNMENT = 16


class Strided(NamedTuple):
    """An array that a kernel reads where it lies, through a struct of its address, shape and strides."""

    array: Array

    def by_value(self) -> Array:
        fields = np.array([self.array.data.ptr, *self.array.shape, *element_strides(self.array)], np.int64)
        return fields.view(f"V{fields.nbytes}")  # CuPy passes a host array of one element by value.


def serves(primitive: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Register a kernel, which then runs with the device of its first argument as the current one."""

    def add(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def on_its_device(first: Array, *others: Any, **named: Any) -> Any:
            with first.device:
                return function(first, *others, **named)

        return register(primitive, "cupy")(on_its_device)

    return add


def launch(name: str, macros: dict[str, Any], blocks: int, result: Array, *arguments: Any) -> Array:
    """Queue the kernel `name`, from the file of that name, on the current stream; return `result` at once.

    The kernel gets `result`, which is contiguous, and then the arguments. An int arrives as `long long`, a
    float as `double`, None as a null pointer, and any array that is not `Strided` as a pointer to contiguous
    device memory.
    """
    if blocks > _MOST_BLOCKS:
        raise ValueError(f"the batch needs {blocks:,} CUDA blocks, more than one launch can have; split it")
    if blocks:
        xp = namespace(result)
        # The tables are held until the launch is queued. Their memory is then reused in the stream's order.
        _tables, addresses = _upload(xp, [value for value in arguments if isinstance(value, np.ndarray)])
        passed = [
            next(addresses) if isinstance(value, np.ndarray) else _typed(xp, value) for value in arguments
        ]
        _kernel(xp, name, tuple(macros.items()))((blocks,), (THREADS,), (result, *passed))
    return result


def blocks_for(threads: int) -> int:
    return -(-threads // THREADS)


def empty(shape: Shape, dtype: Any, like: Array) -> Array:
    return namespace(like).empty(shape, dtype=dtype)


def noise_macros(levels: Array) -> dict[str, int]:
    """What `noise_level` needs in order to pick from a table as `draws.pick` does."""
    return {"DRAW": DRAW, "NOISE_BITS": len(levels).bit_length() - 1}


def element_strides(x: Array) -> list[int]:
    return [stride // x.itemsize for stride in x.strides]


def with_one_leading_axis(x: Array, kept: int) -> Array:
    """`x` with all but its last `kept` axes merged into one. It is a view if the strides allow."""
    return x if x.ndim == kept + 1 else x.reshape(math.prod(x.shape[:-kept]), *x.shape[-kept:])


def _typed(xp: Namespace, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(value, Strided):
        return value.by_value()
    if isinstance(value, int | np.integer):
        return np.int64(value)
    return np.float64(value) if isinstance(value, float) else xp.ascontiguousarray(value)


def _upload(xp: Namespace, tables: list[Array]) -> tuple[Array, Iterator[np.uintp]]:
    """One copy for all of a launch's tables. CuPy stages it in pinned memory, so the host does not wait."""
    if not tables:
        return None, iter(())
    packed, starts = bytearray(), []
    for table in tables:
        starts.append(len(packed))
        packed += table.tobytes()
        packed += bytes(-len(packed) % _ALIGNMENT)
    on_device = xp.asarray(np.frombuffer(packed, np.uint8))
    address = on_device.data.ptr
    return on_device, iter([np.uintp(address + start) for start in starts])


@cache
def _kernel(xp: Namespace, name: str, macros: tuple[tuple[str, Any], ...]) -> Any:
    folder = files(__name__.rpartition(".")[0])
    source = "".join(folder.joinpath(f"{part}.cu").read_text(encoding="utf-8") for part in ("common", name))
    # Products and sums fuse only where the source says so, and so round as they do on other backends.
    options = ("--std=c++17", "--fmad=false", f"-DTHREADS={THREADS}", *(f"-D{k}={v}" for k, v in macros))
    return xp.RawKernel(source, name, options=options)
