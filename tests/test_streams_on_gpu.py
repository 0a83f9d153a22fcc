"""CUDA tensors, and consumers on streams of their own. These need a GPU, and `make gpu` runs them."""

import numpy as np
import pytest
from cases import CASES
from harness.backends import CUPY, NUMPY, kernels_that_ran
from harness.case import assert_close

from arrayprep import ops
from arrayprep.dataset import NumpySlicesDataset
from arrayprep.functional.stages.base import wrap

torch, cupy = pytest.importorskip("torch"), pytest.importorskip("cupy")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")

IMAGES = np.random.default_rng(0).integers(0, 256, (64, 3, 40, 50), np.uint8)
STEPS = [ops.RandomResizedCrop(24, interpolation=ops.Inter.NEAREST), ops.RandomApply([ops.Invert()])]
RECIPE = ops.Compose([*STEPS, ops.ToTensor()], channels_first=True)
SPIN = 'extern "C" __global__ void spin() { for (auto t = clock64(); clock64() - t < 100000000;) {} }'


@pytest.mark.parametrize(
    "case", [c for c in CASES if c.runs_on(CUPY) and "torch" not in c.skip], ids=lambda case: case.id
)
def test_every_case_on_gpu_tensors(case):
    results = wrap(case.op(*(torch.from_numpy(x.copy()).cuda() for x in case.inputs), key=0))
    for got, want in zip(results, NUMPY.call(case.op, *case.inputs, key=0), strict=True):
        assert got.is_cuda
        assert_close(got.cpu().numpy(), want, case.atol)


def test_tensors_on_gpu_use_the_kernels_and_the_memory_of_torch():
    images, pool = torch.from_numpy(IMAGES).cuda(), cupy.get_default_memory_pool()
    in_cupy, in_torch = pool.used_bytes(), torch.cuda.memory_allocated()
    with kernels_that_ran("cupy") as ran:
        result = RECIPE.batch(images, key=0)
    assert "resample" in ran
    assert pool.used_bytes() <= in_cupy
    assert torch.cuda.memory_allocated() >= in_torch + result.nbytes
    narrow = ops.Compose([*STEPS, ops.ToTensor("bfloat16")], channels_first=True).batch(images, key=0)
    assert torch.equal(narrow, result.bfloat16())


def test_a_call_on_gpu_tensors_joins_a_busy_stream_and_returns():
    source, stream = torch.from_numpy(IMAGES).cuda(), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(2):  # The first compiles, and fills the memory pools.
            stream.synchronize()
            images = torch.zeros_like(source)
            torch.cuda._sleep(10**9)
            result = RECIPE.batch(images.copy_(source), key=0)  # Any other stream would still find zeros.
            waited, result = stream.query(), result.cpu()
    assert not waited
    np.testing.assert_allclose(result, RECIPE.batch(IMAGES, key=0), atol=1e-6)


@pytest.mark.parametrize("library", ["cupy", "torch"])
@pytest.mark.parametrize("augments", [False, True])
def test_a_slow_consumer_on_gpu_reads_whole_batches_on_its_own_stream(library, augments):
    """Each batch is dropped long before it is read, so its memory must not be used again too soon."""
    data = NumpySlicesDataset({"image": IMAGES}, shuffle=False, num_parallel_workers=2).batch(2)
    data = data.to_device(library, 0)
    data, copies = data.map(ops.TypeCast("int32")) if augments else data, []
    stream = cupy.cuda.Stream(non_blocking=True)
    with stream, torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
        for [images] in data:
            cupy.RawKernel(SPIN, "spin")((1,), (1,), ())
            copies.append(images * 1)
        stream.synchronize()
    np.testing.assert_array_equal(np.concatenate([np.from_dlpack(x, device="cpu") for x in copies]), IMAGES)
