"""Lend tensors to NumPy on the CPU, and to CuPy on a CUDA device. No data is copied either way."""

import warnings
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ..._core.arrays import Array
from ..._core.dispatch import library_of
from ..._core.dtypes import name_of
from ..._core.extras import install_hint
from ..._core.forks import LOADING
from ..registry import register
from .traits import from_host

_KINDS_OF_TENSOR = "biufcV"


@register("open_loan", "torch", requires=["ml_dtypes"], extra="cpu")  # It gives both borrowers bfloat16.
def open_loan(x: Array) -> Any:
    import torch

    if torch.jit.is_tracing():
        return None
    if x.is_cuda:
        return _CudaLoan(torch, cupy, x.device) if (cupy := _cupy()) else None
    return _HostLoan(torch) if x.is_cpu else None


class _HostLoan:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        # By its view's identity, so that what only rides along comes back as the very tensor that it was.
        self._lent: dict[int, Array] = {}

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass

    def lend(self, value: Any) -> Any:
        torch = self._torch
        if not isinstance(value, torch.Tensor):
            return value
        is_learned = value.requires_grad and torch.is_grad_enabled()
        has_tangent = torch.autograd.forward_ad.unpack_dual(value).tangent is not None
        if is_learned or has_tangent or value.dtype is torch.bfloat16:
            raise BufferError
        try:
            view = self._view(value)
        except (RuntimeError, TypeError) as error:  # It is sparse, say, or stands for others under vmap.
            raise BufferError from error
        self._lent[id(view)] = value
        return view

    def take_back(self, value: Any) -> Any:
        lent = self._lent.get(id(value))
        return self._tensor(value) if lent is None else lent

    def _view(self, x: Array) -> Array:
        return x.numpy()

    def _tensor(self, value: Any) -> Any:
        is_numeric = isinstance(value, np.ndarray | np.generic) and value.dtype.kind in _KINDS_OF_TENSOR
        return from_host(value) if is_numeric else value


class _CudaLoan(_HostLoan):
    """CuPy works on torch's current stream, so nothing need be synchronised, and in torch's memory."""

    def __init__(self, torch: Any, cupy: Any, device: Any) -> None:
        super().__init__(torch)
        self._cupy, self._device, self._contexts = cupy, device, ExitStack()
        self._blocks: WeakValueDictionary[int, Array] = WeakValueDictionary()

    def __enter__(self) -> None:
        cuda, handle = self._cupy.cuda, self._torch.cuda.current_stream(self._device).cuda_stream
        stream = SimpleNamespace(__cuda_stream__=lambda: (0, handle))  # Older torch lacks this protocol.
        self._contexts.enter_context(cuda.Device(self._device.index))
        self._contexts.enter_context(cuda.Stream.from_external(stream))
        self._contexts.enter_context(cuda.using_allocator(self._allocate))

    def __exit__(self, *error: object) -> None:
        self._contexts.close()

    def _allocate(self, size: int) -> Any:
        cuda, block = self._cupy.cuda, self._torch.empty(size, dtype=self._torch.uint8, device=self._device)
        self._blocks[block.data_ptr()] = block
        return cuda.MemoryPointer(cuda.UnownedMemory(block.data_ptr(), size, block, self._device.index), 0)

    def _view(self, x: Array) -> Array:
        if not x.is_cuda:
            return x.numpy()
        if x.device != self._device or x.is_conj() or x.is_neg():
            raise BufferError
        x.data_ptr()  # It raises for a tensor that has no memory of its own.
        capsule = self._torch.utils.dlpack.to_dlpack(x)  # Bare, it skips the exchange of streams.
        return self._cupy.from_dlpack(capsule)

    def _tensor(self, value: Any) -> Any:
        """A view of the block itself, since `record_stream` ignores a tensor that came through DLPack."""
        if library_of(value) != "cupy":
            return super()._tensor(value)
        dtype = getattr(self._torch, name_of(value.dtype))
        if not value.size:
            return self._torch.empty(value.shape, dtype=dtype, device=self._device)
        block = self._blocks.get(value.data.mem.ptr)
        if block is None or not value.flags.c_contiguous:
            with self:
                value = value.copy()
            block = self._blocks[value.data.mem.ptr]
        start = value.data.ptr - block.data_ptr()
        return block[start : start + value.nbytes].view(dtype).view(value.shape)


@cache
def _cupy() -> Any:
    import torch

    if torch.version.hip:  # torch calls AMD's GPUs "cuda" too.
        return None
    try:
        with LOADING:
            return import_module("cupy")
    except ImportError:
        extra = f"cuda{(torch.version.cuda or '13').partition('.')[0]}"
        warnings.warn(
            "arrayprep cannot import CuPy, so on CUDA tensors it runs code that is correct but many times "
            f"slower. {install_hint(extra)}",
            RuntimeWarning,
            stacklevel=2,
        )
        return None
