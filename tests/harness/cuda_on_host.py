"""Run the CUDA kernels without a GPU.

The real launch code drives the real `.cu` source, built by the host's C++ compiler inside a loop over
block and thread indices. This module plays the few parts of CuPy that the launch code uses.
"""

import ctypes
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

from arrayprep._core.dispatch import PRIMITIVES, Kernel
from arrayprep.backends.cupy import launch
from arrayprep.backends.cupy.resample import resample

PRELUDE = """
#include <math.h>
#include <stddef.h>
#define __global__
#define __device__
static struct { unsigned x; } blockIdx, blockDim, threadIdx;
static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }
"""
DRIVER = """
#include <utility>
template <typename... A, size_t... I>
void call(void (*kernel)(A...), void** arguments, std::index_sequence<I...>) { kernel(*(A*)arguments[I]...); }
template <typename... A> int run_grid(void (*kernel)(A...), unsigned blocks, void** arguments, size_t count) {
    if (count != sizeof...(A)) return 1;
    for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)
        for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x)
            call(kernel, arguments, std::index_sequence_for<A...>());
    return 0;
}
extern "C" int run(unsigned blocks, unsigned threads, void** arguments, size_t count) {
    blockDim.x = threads;
    return run_grid(KERNEL, blocks, arguments, count);
}
"""

launches = []
_libraries = {}


class DeviceArray(np.ndarray):
    """Marks what has been "uploaded". A kernel refuses any other array, as CuPy's does."""

    device = nullcontext()


class RawKernel:
    def __init__(self, source, name, options):
        self.name = name
        if (source, options) not in _libraries:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                target = Path(folder, f"kernel{len(_libraries)}.so")
                command = [
                    "c++",
                    "-O1",
                    "-shared",
                    "-fPIC",
                    f"-DKERNEL={name}",
                    *options,
                    "-xc++",
                    "-",
                    "-o",
                    target,
                ]
                subprocess.run(command, input=PRELUDE + source + DRIVER, text=True, check=True)
                _libraries[source, options] = ctypes.CDLL(str(target))
        self.library = _libraries[source, options]

    def __call__(self, grid, block, arguments):
        assert all(isinstance(a, DeviceArray | np.int64) for a in arguments)
        values = [ctypes.c_void_p(a.ctypes.data) if a.ndim else ctypes.c_longlong(a) for a in arguments]
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        assert self.library.run(*grid, *block, pointers, ctypes.c_size_t(len(values))) == 0
        launches.append(self.name)


STAND_IN = SimpleNamespace(
    RawKernel=RawKernel,
    asarray=lambda x: np.array(x).view(DeviceArray),
    empty=lambda shape, dtype: np.full(shape, 77, dtype).view(DeviceArray),
)


def _serve(images, *arguments):
    # Only this entry is swapped: `patch.dict` would also drop the modules imported meanwhile.
    real = sys.modules.get("cupy")
    sys.modules["cupy"] = STAND_IN
    try:
        with mock.patch.object(launch, "_kernel", launch._kernel.__wrapped__):
            result = resample(images.view(DeviceArray), *arguments)
    finally:
        sys.modules.update(cupy=real) if real else sys.modules.pop("cupy")
    return result if result is NotImplemented else np.asarray(result)


@contextmanager
def serving_numpy():
    """Send NumPy arrays to the CUDA kernel."""
    if shutil.which("c++") is None:
        pytest.skip("no C++ compiler")
    launches.clear()
    PRIMITIVES["resample"].add("numpy", Kernel(_serve))
    try:
        yield
    finally:
        PRIMITIVES["resample"].remove("numpy", _serve)
