"""Move rows to the device of another array library."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from .._core.arrays import Array, as_array, namespace, to_host
from .._core.dispatch import library_of
from .._core.dtypes import INTEGERS, name_of
from .._core.extras import require
from ..functional.stages.pil import is_pil
from .nodes import Epoch, Node, RowNode
from .rows import Job, Names, Row, failure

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
    return cupy.asarray(x)


def _torch(device: Any) -> Callable[[Array], Array]:
    torch = import_module("torch")
    return partial(_to_torch, torch.get_default_device() if device is None else torch.device(device))


def _to_torch(device: Any, x: Array) -> Array:
    return import_module("torch").as_tensor(x, device=device)


_LIBRARIES = {"cupy": _cupy, "jax": _jax, "torch": _torch}
