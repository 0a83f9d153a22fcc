"""What can be known of the CuPy path without a GPU. The table also runs as `cuda-on-host`."""

import os
import pickle
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from cases import CASES
from cases.vision import IMAGENET
from harness import cuda_build, cuda_on_host
from harness.backends import BACKENDS, CUDA_ON_HOST, CUPY, PORTABLE, to_host
from harness.images import ONE_LEVEL, PHOTO

import arrayprep as ap
from arrayprep import ops
from arrayprep.functional.primitives.audio.constants import Constant
from arrayprep.ops import Inter

TESTS = Path(__file__).parent
KERNELS = {path.stem for path in (TESTS.parent / "src/backends/cupy").glob("*.cu")} - {"common"}
MAY_WAIT = (
    # The shape of a result, or of a region on the way to it, depends on the data.
    *(ops.Unique, ops.Vad, ops.DropInvalidBoxes, ops.BoundingBoxAugment),
    *(ops.RandomCropWithBBox, ops.RandomResizedCropWithBBox, ops.DropInvalidKeypoints),
    # The window follows from the targets, and windows are planned on the host.
    *(ops.RandomIoUCrop, ops.RandomBoxSafeCrop, ops.RandomForegroundCrop, ops.RandomBalancedCrop),
)

JOINING = ("cuda-on-host", "cupy", "strict")  # The last runs the portable body.
CHAIN = [ops.RandomResizedCrop((23, 31)), *IMAGENET[1:]]
PHOTOS = [PHOTO[: 12 + i, i:] for i in range(5)]
# Keeps a stream busy for about a second.
SPIN = 'extern "C" __global__ void spin() { for (auto t = clock64(); clock64() - t < 2000000000;) {} }'

each_numeric_case = pytest.mark.parametrize(
    "case", [case for case in CASES if case.runs_on(CUDA_ON_HOST)], ids=lambda case: case.id
)


@pytest.fixture(autouse=True)
def _recording(request):
    if "device" not in request.fixturenames:  # A real GPU needs no C++ compiler.
        CUDA_ON_HOST.require()
    cuda_on_host.launches.clear()
    cuda_on_host.waits.clear()


def test_every_kernel_matches_its_body_under_the_sanitizers_and_compiles_for_sm_80_and_sm_90(tmp_path):
    environment = cuda_build.sanitizer_environment()
    if environment is None or cuda_build.nvrtc() is None:
        pytest.skip("needs the compiler's libasan, and nvidia-cuda-nvrtc")
    checked = subprocess.run(
        [sys.executable, "-m", "pytest", TESTS / "cuda_kernels.py", "-k", "on_host", "--capture=sys"],
        env=environment | {"CUDA_VARIANTS_FILE": str(tmp_path / "variants")},
        check=False,
    )
    assert checked.returncode == 0
    variants = pickle.loads((tmp_path / "variants").read_bytes())
    assert {name for _, name, _ in variants} == KERNELS
    for variant in variants:
        for architecture in ("sm_80", "sm_90"):
            code, remarks = cuda_build.for_gpu(*variant, architecture)
            assert (bool(code), remarks) == (True, ""), variant[1:]


@each_numeric_case
def test_no_op_waits_for_the_device_or_leaves_the_device_of_its_input(case):
    other = cuda_on_host.Device(1)
    for call, inputs in [(case.op, case.inputs), (case.op.batch, case.columns(3))]:
        results = call(*(cuda_on_host.asarray(x, device=other) for x in inputs), key=0)
        for result in results if isinstance(results, tuple) else [results]:
            assert all(y.device == other for y in (result if isinstance(result, list) else [result]))
    assert not cuda_on_host.waits or isinstance(case.op, MAY_WAIT)


def test_named_targets_do_not_wait():
    targets = {
        "image": np.stack([PHOTO] * 3),
        "mask": np.zeros((3, *PHOTO.shape[:2]), np.int64),
        "boxes": np.tile(np.float32([1, 2, 9, 8]), (3, 2, 1)),
        "keypoints": np.ones((3, 4, 2), np.float32),
    }
    chain = ops.Compose([ops.RandomRotation(30), *CHAIN])
    chain.batch(**{name: cuda_on_host.asarray(x) for name, x in targets.items()}, key=0)
    assert sorted(cuda_on_host.launches) == ["resample", "resample", "warp", "warp"]
    assert not cuda_on_host.waits


@pytest.mark.parametrize(
    ("steps", "launches"),
    [
        (CHAIN, ["resample"]),
        ([ops.RandomRotation(30, Inter.BILINEAR), *IMAGENET[2:]], ["warp"]),
        ([ops.RandomSolarize(), ops.RandomInvert(), ops.RandomPosterize()], ["lookup"]),
        ([ops.RandomColorAdjust(0.4, 0, 0.4, 0.1)], ["adjust_colors"]),
    ],
    ids=["resample", "warp", "lookup", "adjust_colors"],
)
@pytest.mark.parametrize("shape", [(7,), (3, 2)], ids=["images", "clips"])
def test_a_chain_is_one_launch_for_the_whole_batch(steps, launches, shape):
    images = np.random.default_rng(0).integers(0, 256, (*shape, *PHOTO.shape), np.uint8)
    chain = ops.Compose(steps)
    [result] = CUDA_ON_HOST.call(chain.batch, images, key=0)
    assert cuda_on_host.launches == launches
    np.testing.assert_allclose(result, PORTABLE.call(chain.batch, images, key=0)[0], atol=ONE_LEVEL)


@pytest.mark.parametrize(
    ("steps", "launches"),
    [
        (CHAIN, ["resample"]),
        ([ops.Resize(12, antialias=True), ops.CenterCrop(9), *IMAGENET[1:]], ["resample"]),
        ([ops.RandomHorizontalFlip(), ops.Resize(PHOTOS[2].shape[:2], Inter.NEAREST)], ["resample"]),
        ([ops.ToTensor(), ops.Rescale(2, 0)], ["resample"] * 5),
        ([ops.RandomCrop(7), ops.RandomInvert(), ops.ToTensor()], ["resample", "lookup", "resample"]),
        ([ops.RandomCrop(7), ops.Pad(1), ops.RandomRotation(9)], ["resample", "pad", "warp"]),
        ([ops.RandomInvert(), ops.RandomCrop(7)], ["resample", "lookup"]),
        ([ops.Normalize([9], [60]), ops.RandomCrop(7)], ["resample"]),
        ([ops.Pad(1), ops.RandomCrop(7), ops.ToTensor()], [*["pad"] * 5, "resample"]),
        ([ops.RandomRotation(30), ops.Normalize([9], [60]), ops.RandomCrop(7)], None),
    ],
)
@pytest.mark.parametrize(
    "device", [b for b in BACKENDS if b.name in JOINING], ids=lambda backend: backend.name
)
def test_images_of_different_sizes_become_one_batch(steps, launches, device):
    device.require()
    chain = ops.Compose(steps)
    batch = to_host(chain.batch([device.put(x) for x in PHOTOS], key=4))
    if launches and device is CUDA_ON_HOST:
        assert cuda_on_host.launches == launches
    for i, photo in enumerate(PHOTOS):
        [single] = PORTABLE.call(chain, photo, key=ap.random.fold_in(4, i))
        np.testing.assert_allclose(batch[i], single, atol=ONE_LEVEL, strict=True)
    assert isinstance(batch, list) == (len({x.shape for x in batch}) > 1)


@pytest.mark.parametrize("device", [CUPY], ids=["cupy"])
@pytest.mark.parametrize(
    "op",
    [ops.Compose(CHAIN), ops.Equalize(), ops.RandomColorAdjust(0.4, 0.4)],
    ids=["chain", "table", "mean"],
)
def test_a_call_joins_a_busy_stream_and_returns(op, device):
    device.require()
    cupy, photos = pytest.importorskip("cupy"), np.stack([PHOTO] * 3)

    def behind_other_work(stream):
        source, images = cupy.asarray(photos), cupy.zeros(photos.shape, photos.dtype)
        cupy.RawKernel(SPIN, "spin")((1,), (1,), ())
        images[...] = source  # Work on any other stream would still find zeros.
        result = op.batch(images, key=0)
        return stream.done, result.get()

    with cupy.cuda.Stream(non_blocking=True) as stream:
        behind_other_work(stream)  # Compiling and filling the memory pools may wait.
        waited, result = behind_other_work(stream)
    assert not waited
    np.testing.assert_array_equal(result, op.batch(cupy.asarray(photos), key=0).get())


def test_an_error_in_a_list_names_the_sample():
    with pytest.raises(ValueError, match="sample 1 of the batch: the crop size"):
        ops.RandomCrop(13).batch([CUDA_ON_HOST.put(x) for x in (PHOTOS[3], PHOTOS[0])])


def test_a_table_is_uploaded_once_for_each_stream(monkeypatch):
    table, x = Constant(np.ones(3)), cuda_on_host.asarray(np.ones(1))
    first = table.like(x)
    assert table.like(x) is first
    monkeypatch.setattr(cuda_on_host.cuda, "get_current_stream", lambda: SimpleNamespace(ptr=7))
    assert table.like(x) is not first


def test_threads_with_default_streams_of_their_own_do_not_share_a_table(monkeypatch):
    table, x = Constant(np.ones(3)), cuda_on_host.asarray(np.ones(1))
    monkeypatch.setattr(cuda_on_host.cuda, "get_current_stream", lambda: SimpleNamespace(ptr=2))
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(table.like, x).result() is not table.like(x)


def test_the_example_hands_a_batch_from_cupy_to_torch(capsys):
    pytest.importorskip("torch")
    runpy.run_path(str(TESTS.parent / "examples" / "cupy_to_torch.py"), run_name="__main__")
    assert "(5, 3, 224, 224) -> torch" in capsys.readouterr().out


def test_the_command_for_a_gpu_says_when_there_is_none():
    command = [sys.executable, TESTS.parent / "benchmarks" / "gpu.py"]
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    result = subprocess.run(command, env=hidden, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert result.stderr.startswith("No CUDA GPU")


def test_what_no_kernel_takes_runs_as_portable_code():
    for image in (np.arange(20 * 40, dtype=np.uint8).reshape(4, 5, 40), PHOTO.astype(np.int64)):
        [result] = CUDA_ON_HOST.call(ops.Resize((3, 7)), image)
        np.testing.assert_array_equal(result, PORTABLE.call(ops.Resize((3, 7)), image)[0])
    assert not cuda_on_host.launches
