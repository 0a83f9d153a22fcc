"""Arrays in JSON: small ones and strings as lists, large ones as their little-endian bytes."""

import base64
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import checks, limits
from .._core.dtypes import NUMBERS, TEXT, dtype_name
from .names import look_up

_MOST_LISTED_NUMBERS = 1024
_DTYPES = {name: np.dtype(name) for name in (NUMBERS | TEXT) - {"bfloat16"}}


def write_array(array: NDArray[Any], write: Callable[[Any], Any]) -> dict[str, Any]:
    name = dtype_name(array)
    if name not in _DTYPES:
        raise TypeError(f"an array of {name} cannot be saved")
    head = {"dtype": name, "shape": list(array.shape)}
    if name in TEXT or array.size <= _MOST_LISTED_NUMBERS:
        return head | {"values": write(array.ravel().tolist())}
    return head | {"base64": write_bytes(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes())}


def read_array(entry: Any, read: Callable[[Any], Any]) -> NDArray[Any]:
    if not isinstance(entry, dict) or set(entry) - {"dtype", "shape"} not in ({"values"}, {"base64"}):
        raise ValueError(f"an array needs dtype, shape, and values or base64, got {entry!r:.80}")
    dtype, shape = look_up("dtype", entry.get("dtype"), _DTYPES), entry.get("shape")
    shape = () if shape == [] else checks.sequence("shape", shape, checks.integer)
    if "base64" in entry:
        flat = np.frombuffer(read_bytes(entry["base64"]), dtype.newbyteorder("<")).astype(dtype)
    else:
        flat = _from_list(read(entry["values"]), dtype)
    if flat.size != math.prod(shape):
        raise ValueError(f"an array of shape {shape} holds {flat.size} values")
    # Empty rows take no room in the file, but an op that goes through them makes an object for each.
    if 0 in shape and math.prod(shape[: shape.index(0)]) > _MOST_LISTED_NUMBERS:
        raise ValueError(f"an array of shape {shape} has too many empty rows")
    return flat.reshape(shape)


def write_bytes(data: bytes) -> str:
    return base64.b64encode(data).decode()


def read_bytes(text: Any) -> bytes:
    return base64.b64decode(checks.text("base64", text), validate=True)


def _from_list(values: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    kinds = {"U": str, "S": bytes, "b": bool, "f": int | float, "c": int | float | complex}
    kind: Any = kinds.get(dtype.kind, int)
    if not isinstance(values, list) or not all(isinstance(value, kind) for value in values):
        raise ValueError(f"the values of an array must be a flat list of {dtype.name}, got {values!r:.80}")
    if dtype.kind in "US":  # Each string takes the room of the longest.
        limits.check_output([len(values)], 4 * max(map(len, values), default=0))
    return np.array(values, dtype)
