"""A stand-in for CuPy, as array-api-compat presents it, that needs no GPU.

Its arrays are dispatched as CuPy's are, so the real launch code drives the real `.cu` sources, built for the
host. NumPy does the rest of the arithmetic, under CuPy's rules: host arrays do not mix with device arrays,
and work happens on the current device. `launches` and `waits` record what a GPU would have seen.
"""

import ctypes
import operator
import sys
import threading
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace

import array_api_strict
import numpy as np

from . import cuda_build

_DLPACK_CUDA = 2
_BEYOND_THE_STANDARD = {"ascontiguousarray", "float16"}
_READS_VALUES = {"clip", "nonzero", "unique_all", "unique_counts", "unique_inverse", "unique_values"}
_MAKES_VIEWS = {
    "broadcast_to",
    "flip",
    "imag",
    "matrix_transpose",
    "moveaxis",
    "permute_dims",
    "real",
    "reshape",
}

launches = []  # The names of the kernels, in order.
waits = []  # What made the host wait for the device.
variants = set()  # The (source, name, options) of every kernel that has run.
only_last_blocks = None  # If a number, launches skip the other blocks, so that a huge result costs little.


class _Devices(threading.local):
    def __init__(self):
        self.stack = [Device(0)]


@dataclass(frozen=True)
class Device:
    id: int

    def __enter__(self):
        _devices.stack.append(self)

    def __exit__(self, *error):
        _devices.stack.pop()


_devices = _Devices()


cuda = SimpleNamespace(get_current_stream=lambda: SimpleNamespace(ptr=0))


class ndarray:  # noqa: N801 (CuPy's name)
    __module__ = "cupy"
    __array_ufunc__ = None
    __hash__ = None

    def __init__(self, values, device=None):
        self._values, self.device = values, device or _devices.stack[-1]
        for name in ("shape", "ndim", "size", "dtype", "itemsize", "strides"):
            setattr(self, name, getattr(values, name))

    @cached_property  # In CuPy it is a field.
    def data(self):
        return SimpleNamespace(ptr=self._values.ctypes.data)

    @property
    def mT(self):  # noqa: N802
        return ndarray(self._values.mT, self.device)

    def __array_namespace__(self, api_version=None):
        return sys.modules[__name__]

    def __array__(self, *args, **kwargs):
        raise TypeError("Implicit conversion to a NumPy array is not allowed. Please use `.get()`")

    def __dlpack_device__(self):
        return _DLPACK_CUDA, self.device.id

    def __dlpack__(self, **options):
        if options.get("dl_device") is None:
            raise BufferError("the array is not on the host")
        return self.get().__dlpack__(**options)

    def __len__(self):
        return len(self._values)

    def __repr__(self):
        return repr(self._values)

    def __getitem__(self, index):
        parts = index if isinstance(index, tuple) else (index,)
        if not any(isinstance(part, ndarray | np.ndarray | list) for part in parts):
            return ndarray(self._values[parts if ... in parts else (*parts, ...)], self.device)
        if any(getattr(part, "dtype", None) == np.bool_ for part in parts):
            waits.append("a boolean index")
        return _apply(
            operator.getitem, self, tuple(asarray(p) if isinstance(p, np.ndarray) else p for p in parts)
        )

    def __setitem__(self, index, value):
        _apply(operator.setitem, self, index, value)

    def reshape(self, *shape):
        return _apply(np.ndarray.reshape, self, *shape, may_be_view=True)

    def astype(self, dtype, copy=True):
        return _apply(np.ndarray.astype, self, dtype, copy=copy, may_be_view=True)

    def get(self):
        waits.append("get")
        return self._values.copy()


def _reading(name):
    def read(self):
        waits.append(name)
        return getattr(self._values, name)()

    return read


def _operator(name):
    return lambda *operands: _apply(getattr(np.ndarray, name), *operands)


for _name in ("__bool__", "__int__", "__float__", "__complex__", "item", "tolist"):
    setattr(ndarray, _name, _reading(_name))
for _name in (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
):
    for _form in ("", "r", "i"):
        setattr(ndarray, f"__{_form}{_name}__", _operator(f"__{_form}{_name}__"))
for _name in ("eq", "ne", "lt", "le", "gt", "ge", "neg", "pos", "abs", "invert"):
    setattr(ndarray, f"__{_name}__", _operator(f"__{_name}__"))


def _apply(function, *args, may_be_view=False, **kwargs):
    operands = []

    def unwrap(value):
        if isinstance(value, np.ndarray):
            raise TypeError(f"Unsupported type {type(value)}: {function.__name__} got a host array")
        if isinstance(value, ndarray):
            operands.append(value)
            return value._values
        return type(value)(map(unwrap, value)) if type(value) in (list, tuple) else value

    def wrap(value):
        if isinstance(value, list | tuple):
            return tuple(map(wrap, value))
        if not isinstance(value, np.ndarray | np.generic):
            return value
        if may_be_view and (value.size == 0 or np.may_share_memory(value, operands[0]._values)):
            return ndarray(np.asarray(value), operands[0].device)
        _check_current(operands)
        return ndarray(np.asarray(value))

    with np.errstate(all="ignore"):
        return wrap(function(*unwrap(args), **{key: unwrap(value) for key, value in kwargs.items()}))


def _check_current(arrays):
    if any(x.device != _devices.stack[-1] for x in arrays):
        raise ValueError("The device where the array resides is different from the current device")


def __getattr__(name):
    """The standard's functions. Like array-api-compat's for CuPy, all but `asarray` ignore `device=`."""
    if name.startswith("_") or not (hasattr(array_api_strict, name) or name in _BEYOND_THE_STANDARD):
        raise AttributeError(name)
    found = getattr(np, name)
    if name == "fft":
        return SimpleNamespace(rfft=_function("rfft", found.rfft), irfft=_function("irfft", _irfft))
    return _function(name, found) if callable(found) and not isinstance(found, type) else found


def _irfft(spectra, n):
    """NumPy ignores the imaginary parts at 0 and at half the rate. With them, cuFFT's result is undefined."""
    ends = spectra[..., [0] if n % 2 else [0, n // 2]]
    assert not ends.imag.any(), "cuFFT needs the spectrum of a real signal"
    return np.fft.irfft(spectra, n)


def _function(name, function):
    def call(*args, device=None, **kwargs):
        if name in _READS_VALUES or (name == "repeat" and isinstance(args[1], ndarray)):
            waits.append(name)
        return _apply(function, *args, may_be_view=name in _MAKES_VIEWS, **kwargs)

    return call


def asarray(values, dtype=None, device=None):
    with device or _devices.stack[-1]:
        if isinstance(values, ndarray):
            return ndarray(np.asarray(values._values, dtype))
        array = np.array(values, dtype)
        if array.dtype.kind not in "biufc":
            raise ValueError(f"Unsupported dtype {array.dtype}")
        return ndarray(array)


def astype(x, dtype, copy=True):
    return x.astype(dtype, copy)


def empty(shape, dtype=float, device=None):
    """Filled with a pattern, so that a value that a kernel fails to write shows."""
    values = np.empty(shape, dtype)
    if only_last_blocks is None:
        values.reshape(-1).view(np.uint8)[:] = 77
    return ndarray(values)


class RawKernel:
    def __init__(self, code, name, options):
        self._variant = code, name, options

    def __call__(self, grid, block, args):
        _check_current([x for x in args if isinstance(x, ndarray)])
        assert f"-DTHREADS={block[0]}" in self._variant[2]
        values = [_by_value(x) for x in args]
        kinds = "".join("p" if value.dtype == np.uintp else value.dtype.kind for value in values)
        pointers = (ctypes.c_void_p * len(values))(*(value.ctypes.data for value in values))
        sizes = (ctypes.c_int * len(values))(*(value.nbytes for value in values))
        [blocks] = grid
        assert blocks > 0
        first = max(blocks - (only_last_blocks or blocks), 0)
        status = cuda_build.for_host(*self._variant)(first, blocks, pointers, kinds.encode(), sizes)
        assert status != 1, f"the arguments, of kinds {kinds}, do not match the kernel's parameters"
        assert status != 2, "some threads of a block missed a barrier"
        launches.append(self._variant[1])
        variants.add(self._variant)


def _by_value(argument):
    if argument is None or isinstance(argument, ndarray):
        assert argument is None or argument._values.flags.c_contiguous
        return np.array(0 if argument is None else argument.data.ptr, np.uintp)
    assert isinstance(argument, np.generic | np.ndarray)
    assert argument.size == 1, "only host arrays of one element can be passed, by value"
    return np.array(argument)
