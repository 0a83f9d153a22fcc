"""Windows, filter banks and other tables that are built once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._core.arrays import Array, beside, device_of, is_in_trace, namespace
from ...._core.dispatch import trait
from ...._core.dtypes import name_of


@trait
def queue_of(x: Array) -> Any:
    """What orders the work on `x`, if a device has several such. One queue may outrun another's upload."""
    return None


class Constant:
    """A table on the host, with a copy for each device, queue and dtype on which it has been used."""

    def __init__(self, values: NDArray[Any]) -> None:
        self.values = values
        self._copies: dict[Any, Array] = {}

    def like(self, x: Array) -> Array:
        """The table in the library, on the device and of the dtype of `x`. Do not write to it."""
        if is_in_trace(x):  # A copy made now would be a tracer, which must not outlive its trace.
            return self._upload(x)
        place = namespace(x), name_of(x.dtype), str(device_of(x)), queue_of(x)
        if place not in self._copies:
            self._copies[place] = self._upload(x)
        return self._copies[place]

    def _upload(self, x: Array) -> Array:
        return beside(np.ascontiguousarray(self.values, name_of(x.dtype)), x)
