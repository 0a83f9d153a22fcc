"""What can be known of the CUDA kernel without a GPU. The table's cases run it as `cuda-on-host`."""

import ctypes
import itertools
import sysconfig
from pathlib import Path

import numpy as np
import pytest
from cases.vision import IMAGENET
from harness import cuda_on_host
from harness.backends import CUDA_ON_HOST, PORTABLE
from harness.images import ONE_LEVEL, PHOTO

from arrayprep import ops
from arrayprep.backends.cupy import launch


@pytest.fixture(scope="module")
def nvrtc():
    folder = Path(sysconfig.get_path("purelib"), "nvidia")
    paths = sorted(folder.glob("*/lib/libnvrtc-builtins.so.*")) + sorted(folder.glob("*/lib/libnvrtc.so.*"))
    if not paths:
        pytest.skip("nvidia-cuda-nvrtc is not installed")
    return [ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL) for path in paths][-1]


@pytest.mark.parametrize(
    ("pixel", "taps"), list(itertools.product(["uint8", "uint16", "int16", "float32"], [1, 2, 4]))
)
def test_nvrtc_compiles_the_kernel_for_sm_90(nvrtc, pixel, taps):
    scales = int(taps == 2)
    macros = {"PIXEL": pixel, "RESULT": "float32" if scales else pixel, "TAPS": taps, "CHANNELS": 3}
    options = [*launch.compile_options(macros | {"SCALES": scales, "CHANNELS_FIRST": scales}), "-arch=sm_90"]
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    source = launch.kernel_source("resample").encode()
    assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"resample.cu", 0, None, None) == 0
    status = nvrtc.nvrtcCompileProgram(
        program, len(options), (ctypes.c_char_p * len(options))(*map(str.encode, options))
    )
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcGetCUBINSize(program, ctypes.byref(size))
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    assert (status, log.value.decode()) == (0, "")
    assert size.value > 0


@pytest.mark.parametrize("shape", [(7,), (3, 2)], ids=["images", "clips"])
def test_the_chain_is_one_launch_for_the_whole_batch(shape):
    images = np.random.default_rng(0).integers(0, 256, (*shape, *PHOTO.shape), np.uint8)
    chain = ops.Compose([ops.RandomResizedCrop((23, 31)), *IMAGENET[1:]])
    [result] = CUDA_ON_HOST.call(chain.batch, images, key=0)
    assert cuda_on_host.launches == ["resample"]
    np.testing.assert_allclose(result, PORTABLE.call(chain.batch, images, key=0)[0], atol=ONE_LEVEL)
