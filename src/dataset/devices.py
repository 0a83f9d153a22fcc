"""Move rows to the device of another array library."""

import weakref
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from typing import Any, TypeVar

import numpy as np

from .._core.arrays import Array, as_array, namespace, to_host
from .._core.dispatch import library_of
from .._core.dtypes import INTEGERS, name_of
from .._core.extras import require
from .._core.varying import leaves
from ..functional.stages.pil import is_pil
from .nodes import Epoch, Node, RowNode
from .rows import Job, Names, Row, failure

T = TypeVar("T")

_HOST_ONLY_KINDS = "USTOMm"  # Strings, objects and times.


class ToDevice(RowNode):
    """It runs on the workers like any step, so the copies are under way before their rows are asked for."""

    label = "to_device"

    def __init__(self, parent: Node, library: str, device: Any, columns: Names) -> None:
        super().__init__(parent)
        if not isinstance(library, str) or library not in _LIBRARIES:
            raise ValueError(f"library must be one of {', '.join(map(repr, _LIBRARIES))}, got {library!r}")
        self._library, self._move = library, _LIBRARIES[library](device)
        self._moved = [name in columns for name in parent.columns]

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        return self.each(epoch, start, self._run)

    def _run(self, job: Job) -> Row:
        row = list(job.run())
        for i, name in enumerate(self.columns):
            try:
                row[i] = self._sent(row[i]) if self._moved[i] else row[i]
            except Exception as error:
                raise failure(f"to_device (on {name})", job.origin(), error) from error
        return tuple(row)

    def _sent(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._sent(item) for key, item in value.items()}
        if library_of(value) == self._library:
            return self._move(value)
        if namespace(value) is None and not is_pil(value):
            return value
        x = to_host(as_array(value))
        if x.dtype.kind in _HOST_ONLY_KINDS:
            return x
        return self._move(np.require(x, x.dtype.newbyteorder("="), ["C", "W"]))


def _jax(device: Any) -> Callable[[Array], Array]:
    jax = require("jax", "jax")
    return partial(_to_jax, jax.devices(device)[0] if isinstance(device, str) else device)


def _to_jax(device: Any, x: Array) -> Array:
    jax = import_module("jax")
    held = name_of(jax.dtypes.canonicalize_dtype(x.dtype))
    if held in INTEGERS and held != x.dtype.name and x.size:
        low, high = INTEGERS[held]
        if x.min() < low or x.max() > high:
            raise ValueError(
                f"its values do not fit {held}; enable jax_enable_x64, or leave it out of columns"
            )
    return jax.device_put(x, device)


def _cupy(device: Any) -> Callable[[Array], Array]:
    cuda = require("cupy", "cuda13").cuda
    return partial(_to_cupy, (device if isinstance(device, cuda.Device) else cuda.Device(device)).id)


def _to_cupy(device: int, x: Array) -> Array:
    cupy = import_module("cupy")
    cupy.cuda.Device(device).use()  # For this worker, and so for the steps that follow.
    if library_of(x) == "cupy":
        return cupy.asarray(x)
    with _cupy_stream(device):
        moved = cupy.asarray(x, blocking=True)  # CuPy stages it in pinned memory. Only this worker waits.
    _keep_for(cupy.cuda.get_current_stream(), moved, [_cupy_stream(device)])
    return moved


@cache
def _cupy_stream(device: int) -> Any:
    """The stream of the copies to that device, which must be the current one."""
    return import_module("cupy").cuda.Stream(non_blocking=True)


def _cupy_for_consumer(x: Array) -> None:
    cuda = import_module("cupy").cuda
    with x.device:
        stream, workers = cuda.get_current_stream(), cuda.Stream.null
        if stream.ptr != workers.ptr:
            stream.wait_event(workers.record())
            _keep_for(stream, x, [workers, _cupy_stream(x.device.id)])


def _keep_for(user: Any, x: Array, owners: list[Any]) -> None:
    """A dropped array's memory goes back to the stream that made it, which must then wait for `user`."""

    def order(memory: Any) -> None:  # Held here, so that it is not freed sooner.
        with memory.device:
            event = user.record()
            for owner in owners:
                owner.wait_event(event)

    weakref.finalize(x if x.base is None else x.base, order, x.data).atexit = False


def _torch(device: Any) -> Callable[[Array], Array]:
    torch = import_module("torch")
    device = torch.get_default_device() if device is None else torch.device(device)
    if device.type == "cuda" and device.index is None:  # A worker's current device is not its maker's.
        device = torch.device("cuda", torch.cuda.current_device())
    return partial(_to_torch, device)


def _to_torch(device: Any, x: Array) -> Array:
    torch = import_module("torch")
    tensor = torch.from_numpy(x) if isinstance(x, np.ndarray) else x
    if device.type != "cuda" or not tensor.is_cpu:
        return tensor.to(device)
    stream = _torch_stream(device)
    with torch.cuda.stream(stream):
        moved = tensor.pin_memory().to(device, non_blocking=True)
    stream.synchronize()  # Only this worker waits.
    moved.record_stream(torch.cuda.current_stream(device))
    return moved


@cache
def _torch_stream(device: Any) -> Any:
    return import_module("torch").cuda.Stream(device)


def _torch_for_consumer(x: Array) -> None:
    if x.is_cuda:
        cuda = import_module("torch").cuda
        stream, workers = cuda.current_stream(x.device), cuda.default_stream(x.device)
        if stream != workers:
            stream.wait_stream(workers)
            x.record_stream(stream)


def handing_over(node: Node, present: Callable[[Row], T]) -> Callable[[Row], T]:
    """`present`, once the caller's stream waits for the workers' steps on a row, and keeps its memory."""
    if not any(isinstance(earlier, ToDevice) for earlier in node.upstream()):
        return present

    def hand_over(row: Row) -> T:
        for value in leaves(row):
            if namespace(value) and (prepare := _FOR_CONSUMER.get(library_of(value))):
                prepare(value)
        return present(row)

    return hand_over


_LIBRARIES = {"cupy": _cupy, "jax": _jax, "torch": _torch}
_FOR_CONSUMER = {"cupy": _cupy_for_consumer, "torch": _torch_for_consumer}
