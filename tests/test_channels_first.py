"""`Compose(channels_first=True)` gives what the same steps give with the channels last, transposed."""

import numpy as np
import pytest
from cases import CASES
from harness import cuda_on_host
from harness.backends import CUDA_ON_HOST, NUMPY, PORTABLE
from harness.images import PHOTO
from PIL import Image

from arrayprep import functional as F, ops
from arrayprep.functional.stages import ImageStage
from arrayprep.ops import Inter
from arrayprep.random import Integers

RNG = np.random.default_rng(0)
LAST = RNG.integers(0, 256, (5, 21, 37, 3), np.uint8)
MEAN, STD = (120, 110, 100), (60, 50, 40)


def first(x):
    return np.ascontiguousarray(np.moveaxis(x, -1, -3))


def reads_channels_last(case):
    stage, [image, *others] = case.op._stage, case.inputs
    if not isinstance(stage, ImageStage) or others or getattr(image, "ndim", 0) < 3:
        return False
    return not (stage.parts[0].planar or isinstance(case.op, ops.ToTensor | ops.HWC2CHW))


@pytest.mark.parametrize("case", [*filter(reads_channels_last, CASES)], ids=lambda case: case.id)
def test_every_image_op(case):
    [got] = NUMPY.call(ops.Compose([case.op], channels_first=True), first(case.inputs[0]), key=0)
    [want] = PORTABLE.call(ops.Compose([case.op]), *case.inputs, key=0)
    assert got.flags.c_contiguous
    np.testing.assert_allclose(got, first(np.atleast_3d(want)), atol=case.atol, strict=True)


def test_a_recipe_on_each_backend(backend):
    steps = [
        ops.RandomResizedCrop((18, 20)),
        ops.RandomHorizontalFlip(),
        ops.RandomApply([ops.RandomInvert()]),
        ops.Normalize(MEAN, STD),
    ]
    [got] = backend.call(ops.Compose(steps, channels_first=True).batch, first(LAST), key=1)
    [want] = PORTABLE.call(ops.Compose(steps).batch, LAST, key=1)
    np.testing.assert_allclose(got, first(want), atol=1.01 / min(STD), strict=True)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("ending", [[], [ops.Normalize(MEAN, STD)], [ops.ToType("float16")]], ids=repr)
@pytest.mark.parametrize(
    "move",
    [
        ops.RandomHorizontalFlip(),
        ops.RandomResizedCrop((9, 35)),
        ops.RandomResizedCrop(7, antialias=True),
        ops.Resize((30, 50), Inter.NEAREST),
        ops.RandomCrop(19, padding=2),
    ],
    ids=repr,
)
def test_the_kernels_read_planes(move, ending, dtype):
    planar, plain = (ops.Compose([move, *ending], channels_first=flag) for flag in (True, False))
    images = LAST.astype(dtype)
    want = first(plain.batch(images, key=2))
    np.testing.assert_allclose(planar.batch(first(images), key=2), want, atol=0.13, strict=True)
    np.testing.assert_allclose(planar.batch(list(first(images)), key=2), want, atol=0.13, strict=True)


@pytest.mark.parametrize(
    ("steps", "plain"),
    [
        ([ops.ToTensor(), ops.Normalize(MEAN, STD, is_hwc=False)], None),
        ([ops.HWC2CHW()], None),
        ([ops.ToTensor(), ops.Normalize(MEAN, STD)], [ops.ToTensor(), ops.Normalize(MEAN, STD, False)]),
        ([ops.ToTensor(), ops.HorizontalFlip()], [ops.HorizontalFlip(), ops.ToTensor()]),
        ([ops.RandomErasing(1.0)], [ops.HWC2CHW(), ops.RandomErasing(1.0)]),
        ([ops.RandomErasing(1.0, is_hwc=True)], [ops.HWC2CHW(), ops.RandomErasing(1.0)]),
        ([ops.Grayscale(), ops.ToTensor()], None),
        ([ops.ToPIL(), ops.Resize(9), ops.ToTensor()], None),
        ([lambda x: x[:1]], [lambda x: x[..., :1], ops.HWC2CHW()]),
        ([ops.RandAugment()], [ops.RandAugment(), ops.HWC2CHW()]),
        ([ops.CenterCrop(Integers(9, 10)), ops.Resize((4, 4)), ops.ToTensor()], None),
    ],
)
def test_steps_that_know_of_layouts(steps, plain):
    got = ops.Compose(steps, channels_first=True).batch(first(LAST), key=3)
    np.testing.assert_allclose(got, ops.Compose(plain or steps).batch(LAST, key=3), atol=1e-6, strict=True)


def test_views_files_and_pil_images():
    crops = ops.Compose([ops.FiveCrop(4)], channels_first=True)(first(LAST[0]))
    np.testing.assert_array_equal(crops, first(np.array(F.five_crop(LAST[0], 4))))
    decoding = ops.Compose([ops.Decode(), ops.VerticalFlip()], channels_first=True)
    np.testing.assert_array_equal(decoding(F.encode_png(PHOTO)), first(PHOTO[::-1]))
    flip = ops.Compose([ops.VerticalFlip()], channels_first=True)
    np.testing.assert_array_equal(flip(Image.fromarray(PHOTO)), first(PHOTO[::-1]))
    np.testing.assert_array_equal(flip(PHOTO[..., 0]), PHOTO[::-1, :, 0])


@pytest.mark.parametrize("mask", [LAST[..., 0], LAST[..., :1]], ids=["flat", "with a channel"])
def test_targets_follow(mask):
    steps, boxes = [ops.RandomResizedCrop(9), ops.RandomHorizontalFlip()], np.float32([[[2, 3, 30, 19]]] * 5)
    turn = first if mask.ndim == 4 else np.asarray
    want = ops.Compose(steps).batch(image=LAST, mask=mask, boxes=boxes, key=4)
    got = ops.Compose(steps, channels_first=True).batch(
        image=first(LAST), mask=turn(mask), boxes=boxes, key=4
    )
    np.testing.assert_array_equal(got["image"], first(want["image"]))
    np.testing.assert_array_equal(got["mask"], turn(want["mask"]))
    np.testing.assert_array_equal(got["boxes"], want["boxes"])


def test_boxes_by_position():
    op, boxes = ops.ResizeWithBBox((7, 9)), np.float32([[2, 3, 4, 5]])
    image, moved = ops.Compose([op], channels_first=True)(first(LAST[0]), boxes)
    np.testing.assert_array_equal(image, first(op(LAST[0], boxes)[0]))
    np.testing.assert_array_equal(moved, op(LAST[0], boxes)[1])


def test_a_gpu_reads_the_planes_where_they_lie():
    CUDA_ON_HOST.require()
    cuda_on_host.launches.clear()
    steps = [ops.RandomResizedCrop(9), ops.RandomHorizontalFlip(), ops.Normalize(MEAN, STD)]
    CUDA_ON_HOST.call(ops.Compose(steps, channels_first=True).batch, first(LAST), key=0)
    assert cuda_on_host.launches == ["resample"]


def test_an_image_with_its_channels_last_is_doubted():
    with pytest.warns(UserWarning, match="channels_first=True reads"):
        ops.Compose([ops.VerticalFlip()], channels_first=True)(LAST[0])
