"""Take in arrays of any library, and find the namespace that works on them."""

import math
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

import numpy as np

from .dispatch import library_of, trait

# The standard has no static type that every library's array satisfies.
Array: TypeAlias = Any
Namespace: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]

_DLPACK_CPU = 1
NARROWED = {"float64": "float32", "complex128": "complex64"}
_has_float64: dict[tuple[Namespace, str], bool] = {}
_ANY_DEVICE = nullcontext()
_namespaces: dict[type, Namespace | None] = {np.ndarray: np}


def namespace(x: Any) -> Namespace:
    """The array API namespace of `x`, or None if it is not an array."""
    kind = type(x)
    if kind not in _namespaces:
        _namespaces[kind] = _find_namespace(x)
    return _namespaces[kind]


def _find_namespace(x: Any) -> Namespace | None:
    if isinstance(x, np.ndarray | np.generic):
        return np  # NumPy follows the standard by itself, and the wrapper is slow to import.
    import array_api_compat

    return array_api_compat.array_namespace(x) if array_api_compat.is_array_api_obj(x) else None


def as_array(x: Any) -> Array:
    """An array as it is; a list, a scalar or a PIL image as a NumPy array."""
    if type(x) is np.ndarray or namespace(x) not in (np, None):
        return x
    array = np.asarray(x)
    if array.dtype == object and not isinstance(x, np.ndarray):
        if all(isinstance(item, str) for item in array.flat):
            return array
        raise TypeError(f"expected an array, or numbers or strings that make one, got {x!r:.80}")
    return array


@trait
def device_of(x: Array) -> Any:
    """Where to create the arrays that will be combined with `x`."""
    return x.device


@trait
def has_float64(x: Array) -> bool:
    """False if the device of `x` refuses it, as Apple's GPUs do."""
    xp, device = namespace(x), device_of(x)
    if (place := (xp, str(device))) not in _has_float64:
        try:
            _has_float64[place] = xp.empty((0,), dtype=xp.float64, device=device) is not None
        except (TypeError, ValueError, RuntimeError):
            _has_float64[place] = False
    return _has_float64[place]


def on_device_of(value: Any) -> AbstractContextManager[Any]:
    """The context in which to work on an input, or a list of them. CuPy computes on the current device."""
    first = value[0] if type(value) in (list, tuple) and value else value
    return first.device if library_of(first) == "cupy" else _ANY_DEVICE


def beside(values: Any, x: Array, dtype: Any = None) -> Array:
    """Host `values` as an array of the library, and on the device, of `x`."""
    xp = namespace(x)
    if getattr(values, "requires_grad", False):  # torch's `asarray` would drop the gradient, or warn.
        return values.to(device=device_of(x), dtype=dtype)
    if xp is np:
        return np.asarray(values, dtype)
    if dtype is None and not has_float64(x) and namespace(values) in (np, None):
        narrowed = NARROWED.get(np.asarray(values).dtype.name)
        dtype = narrowed and getattr(xp, narrowed)
    if type(values) is np.ndarray and not values.flags.writeable and library_of(x) == "torch":
        values = values.copy()  # It would share the memory, and warn.
    return xp.asarray(values, dtype=dtype, device=device_of(x))


def upload(values: Array, x: Array, what: str = "the input") -> Array:
    """`beside` for a user's data, which must not lose bits where the library lacks 64-bit integers."""
    result = beside(values, x)
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu" and values.size:
        held = namespace(x).iinfo(result.dtype)
        narrowed = held.bits < 8 * values.itemsize
        if narrowed and (values.min() < held.min or values.max() > held.max):
            raise ValueError(f"{what} holds values that do not fit {result.dtype}; enable jax_enable_x64")
    return result


@trait
def to_host(x: Array) -> Array:
    """`x` as a NumPy array. It waits for a device, so use it only where a shape depends on values."""
    return x if isinstance(x, np.ndarray) else np.from_dlpack(x, device="cpu")


def fresh_copy(x: Array) -> Array:
    """A contiguous, writable copy, which any other library can take over."""
    return namespace(x).reshape(x, x.shape, copy=True)


def take(x: Array, indices: Array, axis: int) -> Array:
    """`xp.take`, for indices that are known to be in range and may still be on the host."""
    return namespace(x).take(x, beside(indices, x), axis=axis)


@trait
def is_traced(x: Any) -> bool:
    """Whether `x` stands for values that do not exist yet, as under `jax.jit`."""
    return False


@trait
def is_in_trace(x: Any) -> bool:
    """Whether work on `x` is being recorded, as it is even for a constant under `jax.jit`."""
    return False


@trait
def is_readable(x: Array) -> bool:
    """Whether the values of `x` can be looked at without waiting for a device."""
    return isinstance(x, np.ndarray) or x.__dlpack_device__()[0] == _DLPACK_CPU


def contiguous(x: Array) -> Array:
    """NumPy and its like lay a result out as the input was."""
    xp = namespace(x)
    return xp.reshape(xp.reshape(x, (math.prod(x.shape),)), x.shape)
