"""The one way in which kernels are compiled and started."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

THREADS_PER_BLOCK = 256
_MOST_BLOCKS = 2**31 - 1


def kernel_source(name: str) -> str:
    return files(__name__.rpartition(".")[0]).joinpath(f"{name}.cu").read_text(encoding="utf-8")


def compile_options(macros: dict[str, Any]) -> tuple[str, ...]:
    return ("--std=c++17", *(f"-D{name}={value}" for name, value in macros.items()))


def launch(name: str, macros: dict[str, Any], blocks: int, arguments: Sequence[Any]) -> None:
    """Queue the kernel `name`, from the file of that name, on the current stream, and return at once.

    Python ints are passed as `long long`.
    """
    if blocks > _MOST_BLOCKS:
        raise ValueError(f"the batch needs {blocks:,} CUDA blocks, more than one launch can have; split it")
    if blocks:
        typed = tuple(np.int64(argument) if isinstance(argument, int) else argument for argument in arguments)
        _kernel(name, compile_options(macros))((blocks,), (THREADS_PER_BLOCK,), typed)


@cache
def _kernel(name: str, options: tuple[str, ...]) -> Any:
    import cupy

    return cupy.RawKernel(kernel_source(name), name, options=options)
