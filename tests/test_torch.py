"""Tensors on our kernels, ops as modules, and `torch.compile`. The table of cases also runs on torch."""

import copy
import gc
import io
import weakref
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from harness import cuda_on_host
from harness.backends import CUDA_ON_HOST, kernels_that_ran

import arrayprep as ap
from arrayprep import functional as F, ops

torch = pytest.importorskip("torch")

LAST = np.random.default_rng(0).integers(0, 256, (4, 20, 30, 3), np.uint8)
FIRST = np.ascontiguousarray(np.moveaxis(LAST, -1, 1))
STEPS = [ops.RandomResizedCrop(8), ops.RandomHorizontalFlip(), ops.Normalize([120], [60])]


def recipe(*more, seed=None):
    return ops.Compose([*STEPS, *more], channels_first=True, seed=seed)


def assert_same(tensor, array):
    assert type(tensor) is torch.Tensor
    np.testing.assert_array_equal(tensor.detach().numpy(), array, strict=True)


def test_cpu_tensors_run_on_the_numpy_kernels_where_they_lie():
    images = torch.from_numpy(FIRST.copy())
    assert_same(recipe().batch(images, key=0), recipe().batch(FIRST, key=0))
    assert_same(recipe().batch(list(images), key=0), recipe().batch(FIRST, key=0))
    with kernels_that_ran("numpy") as ran:
        F.resize(torch.from_numpy(LAST), 5)
    assert "resample" in ran
    F.erase(images[0, 0], 0, 0, 2, 2, 7, inplace=True)
    assert (images[0, 0, :2, :2] == 7).all()


def test_each_entry_comes_back_in_its_own_library():
    labels, boxes = torch.tensor([3]), np.float32([[1, 2, 5, 6]])
    out = ops.HorizontalFlip()(image=torch.from_numpy(LAST[0]), boxes=boxes, labels=labels, name="cat")
    assert [type(x) for x in out.values()] == [torch.Tensor, np.ndarray, torch.Tensor, str, np.ndarray]
    assert out["labels"] is labels


def test_functions_among_the_steps_get_tensors():
    op = ops.Compose([ops.VerticalFlip(), torch.Tensor.float, ops.RandomApply([torch.neg, ops.Resize(9)], 1)])
    assert_same(op(torch.from_numpy(LAST[0])), F.resize(-LAST[0, ::-1].astype("float32"), 9))
    assert type(ops.Compose([ops.VerticalFlip(), ops.ToNumpy()])(torch.from_numpy(LAST[0]))) is np.ndarray


def test_gradients_reach_images_and_arguments():
    image, factor = torch.ones(4, 5, 3, requires_grad=True), torch.tensor(2.0, requires_grad=True)
    F.horizontal_flip(image).sum().backward()
    ops.Compose([ops.HorizontalFlip(), ops.AdjustBrightness(factor)])(image.detach()).sum().backward()
    assert (image.grad.unique().tolist(), factor.grad.item()) == ([1], 60)
    flipped = torch.vmap(F.vertical_flip)(torch.from_numpy(LAST))
    assert_same(flipped, LAST[:, ::-1])
    assert F.resize(torch.empty(4, 6, 3, device="meta"), 2).is_meta


@pytest.mark.parametrize("ending", [ops.ToType(torch.bfloat16), ops.ToTensor("bfloat16")], ids=repr)
def test_bfloat16_comes_from_the_kernels(ending):
    steps, images = [ops.RandomResizedCrop(8), ending], torch.from_numpy(LAST)
    with kernels_that_ran("numpy") as ran:
        result = ops.Compose(steps).batch(images, key=0)
    wide = ops.Compose([steps[0], type(ending)("float32")]).batch(images, key=0)
    assert "resample" in ran
    assert torch.equal(result, wide.to(torch.bfloat16))
    assert F.to_numpy(result).dtype.name == F.to_numpy(F.horizontal_flip(result)).dtype.name == "bfloat16"
    assert ops.Compose([ops.ToTensor("bfloat16"), ops.RandomErasing(1)]).batch(images).dtype is torch.bfloat16


def test_tensors_reach_the_host_for_what_needs_their_values():
    image, boxes = torch.from_numpy(LAST[0]), torch.tensor([[1.0, 1, 5, 5], [2, 2, 2, 2]], requires_grad=True)
    np.testing.assert_array_equal(F.to_numpy(image), LAST[0])
    assert len(F.drop_invalid_boxes({"boxes": boxes})["boxes"]) == 1
    assert ap.preview(ops.RandomCrop(9), image).size == ap.preview(recipe(), image.movedim(-1, 0)).size


class OnCuda(torch.Tensor):
    """It claims to be on a GPU."""

    is_cuda = True


@pytest.fixture
def as_if_on_cuda(monkeypatch):
    """The stand-in for CuPy, with the calls that a loan makes. It gives the streams that were entered."""
    from arrayprep.backends.torch import loans

    CUDA_ON_HOST.require()
    allocators, streams = [], []

    @contextmanager
    def pushing(stack, value):
        stack.append(value)
        yield
        stack.append(None)

    def empty(shape, dtype):
        memory = allocators[-1](int(np.prod(shape)) * np.dtype(dtype).itemsize)
        array = cuda_on_host.ndarray(memory.owner.numpy().view(dtype).reshape(shape))
        array.data, array.flags = SimpleNamespace(ptr=memory.ptr, mem=memory), array._values.flags
        array.nbytes = array._values.nbytes
        return array

    cuda = SimpleNamespace(
        Device=lambda index: cuda_on_host.Device(0),
        Stream=SimpleNamespace(from_external=lambda stream: pushing(streams, stream.__cuda_stream__())),
        using_allocator=lambda allocator: pushing(allocators, allocator),
        UnownedMemory=lambda ptr, size, owner, device: SimpleNamespace(ptr=ptr, owner=owner),
        MemoryPointer=lambda memory, offset: memory,
    )
    cupy = SimpleNamespace(
        cuda=cuda, from_dlpack=lambda x: cuda_on_host.ndarray(torch.from_dlpack(x).numpy())
    )
    monkeypatch.setattr(loans, "_cupy", lambda: cupy)
    monkeypatch.setattr(cuda_on_host, "empty", empty)
    monkeypatch.setattr(torch.cuda, "current_stream", lambda device: SimpleNamespace(cuda_stream=77))
    cuda_on_host.launches.clear()
    return streams


def test_cuda_tensors_run_on_the_cuda_kernels_on_their_stream_and_in_their_memory(as_if_on_cuda):
    result = recipe().batch(torch.from_numpy(FIRST).as_subclass(OnCuda), key=0)
    assert (cuda_on_host.launches, as_if_on_cuda) == (["resample"], [(0, 77), None])
    np.testing.assert_allclose(result.numpy(), recipe().batch(FIRST, key=0), atol=1.01 / 60, strict=True)
    gc.disable()  # Memory must go back to torch at once, and not when a cycle is next collected.
    try:
        storage = weakref.ref(result.untyped_storage())
        del result
        assert storage() is None
    finally:
        gc.enable()


def test_without_cupy_one_warning_says_what_to_install(monkeypatch):
    from arrayprep.backends.torch import loans

    monkeypatch.setattr(loans, "import_module", lambda name: __import__(f"no_{name}"))
    monkeypatch.setattr(loans, "_cupy", loans.cache(loans._cupy.__wrapped__))
    image = torch.from_numpy(LAST[0]).as_subclass(OnCuda)
    with pytest.warns(RuntimeWarning, match=r"cannot import CuPy.*\[cuda1\d\]") as seen:
        results = [F.vertical_flip(image) for _ in range(2)]
    assert len(seen) == 1
    np.testing.assert_array_equal(results[1].numpy(), LAST[0, ::-1])


@pytest.mark.parametrize("seed", [None, 3])
def test_a_module_resumes_its_draws_from_a_checkpoint(seed):
    def model():
        return torch.nn.Sequential(ap.nn.Module(recipe(seed=seed)), torch.nn.Flatten())

    first, second, images, file = model(), model(), torch.from_numpy(FIRST), io.BytesIO()
    earlier = first(images)
    torch.save(first.state_dict(), file)
    twin, expected = copy.deepcopy(first), first(images)
    second.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    assert not torch.equal(earlier, expected)
    assert torch.equal(second(images), expected)
    assert torch.equal(twin(images), expected)


def test_a_module_draws_as_its_op_does_and_owns_its_parameters():
    images = torch.from_numpy(FIRST)
    assert torch.equal(ap.nn.Module(recipe(seed=1))(images), recipe(seed=1).batch(images))
    assert torch.equal(ap.nn.Module(recipe(seed=1), batch=False)(images), recipe(seed=1)(images))
    gain = torch.nn.Parameter(torch.tensor(3.0))
    assert list(ap.nn.Module(ops.Compose([ops.Gain(gain)])).parameters()) == [gain]
    with pytest.raises(ValueError, match="not random"):
        ap.nn.Module(recipe()).load_state_dict(ap.nn.Module(ops.Resize(2)).state_dict())


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "build",
    [
        lambda op: op.batch,
        lambda op: op,
        lambda op: lambda x: op.batch(x + 1) * 2,
        lambda op: torch.nn.Sequential(ap.nn.Module(op), torch.nn.ReLU()),
        lambda op: lambda x: F.rescale(op(x), 2, 1).relu(),
    ],
    ids=["batch", "op", "inside", "module", "function"],
)
def test_compiled_code_gives_the_eager_result_and_draws_anew(build):
    torch.compiler.reset()
    images, eager = torch.from_numpy(FIRST), build(recipe(seed=0))
    compiled = torch.compile(build(recipe(seed=0)), backend="eager")
    results = [compiled(images)]
    with torch.compiler.set_stance("fail_on_recompile"):
        results += [compiled(images) for _ in range(3)]
    assert all(torch.equal(result, eager(images)) for result in results)
    assert not torch.equal(*results[:2])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_new_key_compiles_nothing():
    images, compiled = torch.from_numpy(FIRST), torch.compile(recipe().batch, backend="eager")
    compiled(images, key=0)
    with torch.compiler.set_stance("fail_on_recompile"):
        assert torch.equal(compiled(images, key=1), recipe().batch(images, key=1))
