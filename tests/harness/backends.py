"""The array libraries, and ways of calling, on which every case runs."""

import shutil
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pytest

import arrayprep as ap
from arrayprep._core.dispatch import PRIMITIVES, library_of, load_backend

from . import cuda_on_host

NARROWED_BY_JAX = {"int64": "int32", "uint64": "uint32", "float64": "float32"}


@dataclass(frozen=True)
class Backend:
    name: str
    module: str
    context: object = nullcontext

    @property
    def is_numpy(self):
        return self.module == "numpy"

    def require(self):
        if self.name == "cupy" and not pytest.importorskip("cupy").is_available():
            pytest.skip("no CUDA device")
        if self.name == "cuda-on-host" and shutil.which("c++") is None:
            pytest.skip("no C++ compiler")
        if self.module == "torch":
            pytest.importorskip("torch")

    def put(self, value):
        """`value` in this library. On NumPy it is read-only, so that a write to it fails."""
        if not isinstance(value, np.ndarray):
            return value
        if self.is_numpy:
            view = value.view()
            view.flags.writeable = False
            return view
        xp = import_module(self.module)
        if self.name == "strict":  # Arrays there refuse to become NumPy's, or to mix with a default array.
            return xp.asarray(value.copy(), device=xp.Device("device1"))
        return xp.asarray(value.copy())

    def call(self, function, *inputs, key=None):
        """The results of `function`, on the host, after checking their library and the inputs."""
        given = [self.put(x) for x in inputs]
        with self.context():
            if self.name == "jit":
                import jax

                result = jax.jit(function)(*given, key=jax.random.key(key or 0))
            else:
                result = function(*given, key=key)
        outputs = result if isinstance(result, tuple) else (result,)
        if not self.is_numpy:
            arrays = [y for out in outputs for y in (out if isinstance(out, list) else [out])]
            assert {library_of(y) for y in arrays} == {library_of(given[0])}
            assert {str(y.device) for y in arrays} == {str(given[0].device)}
            for before, after in zip(inputs, map(to_host, given), strict=True):
                np.testing.assert_array_equal(after, before.astype(after.dtype))
        return [to_host(out) for out in outputs]

    def dtype_for(self, dtype):
        return np.dtype(NARROWED_BY_JAX.get(dtype.name, dtype)) if self.module == "jax.numpy" else dtype


NUMPY = Backend("numpy", "numpy")
PORTABLE = Backend("portable", "numpy", ap.backends.portable)
CUDA_ON_HOST = Backend("cuda-on-host", cuda_on_host.__name__)
JAX = Backend("jax", "jax.numpy")
JIT = Backend("jit", "jax.numpy")
CUPY = Backend("cupy", "cupy")
BACKENDS = [
    NUMPY,
    PORTABLE,
    CUDA_ON_HOST,
    Backend("strict", "array_api_strict"),
    JAX,
    JIT,
    CUPY,
    Backend("torch", "torch"),
    Backend("portable-torch", "torch", ap.backends.portable),  # As tensors that need gradients run.
]


def to_host(value):
    if isinstance(value, list):
        return [to_host(item) for item in value]
    if library_of(value) == "array_api_strict":
        value = value.to_device(import_module("array_api_strict").Device("CPU_DEVICE"))
    return np.asarray(value.get() if library_of(value) == "cupy" else value)


@contextmanager
def kernels_that_ran(library):
    """Collect the names of the primitives that a kernel served, rather than declined."""
    load_backend(library)
    ran, spies = set(), []

    def spy_on(name, kernel):
        def spy(*args):
            result = kernel.function(*args)
            if result is not NotImplemented:
                ran.add(name)
            return result

        return kernel._replace(function=spy)

    for name, primitive in PRIMITIVES.items():
        for kernel in primitive.kernels.get(library, [])[::-1]:
            spies.append((primitive, spy_on(name, kernel)))
            primitive.add(library, spies[-1][1])
    try:
        yield ran
    finally:
        for primitive, spy in spies:
            primitive.remove(library, spy.function)
