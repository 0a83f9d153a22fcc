"""On a device, choices and lists are planned for the whole batch, and each sample gets its own result."""

import numpy as np
import pytest
from harness import cuda_on_host
from harness.backends import CUDA_ON_HOST, PORTABLE, to_host

import arrayprep as ap
from arrayprep import extend, ops
from arrayprep.functional.stages import choice
from arrayprep.ops import Inter
from arrayprep.random import Uniform

RNG = np.random.default_rng(0)
STACK = RNG.integers(0, 256, (24, 12, 14, 3), np.uint8)
PHOTOS = [RNG.integers(0, 256, (12 + i % 5, 20 - i, 3), np.uint8) for i in range(7)]
JITTER, BLUR = ops.RandomColorAdjust(0.4, 0.4, 0.4, 0.1), ops.GaussianBlur(5, Uniform(0.1, 2))
CONTRASTIVE = [
    ops.RandomResizedCrop(9, interpolation=Inter.NEAREST),
    ops.RandomHorizontalFlip(),
    ops.RandomApply([JITTER], 0.8),
    ops.RandomGrayscale(0.2),
    ops.RandomApply([BLUR], 0.5),
    ops.Normalize([0], [1]),
]


@extend.transform
def halve(image):
    return extend.map_pixels(lambda x: x / 2)(image)


class Halve(ops.Transform, function=halve):
    pass


@pytest.fixture(autouse=True)
def gathered(monkeypatch):
    """The columns from which the samples of a branch were copied."""
    CUDA_ON_HOST.require()
    cuda_on_host.launches.clear()
    cuda_on_host.waits.clear()
    columns, select = [], choice._select
    monkeypatch.setattr(choice, "_select", lambda x, members: columns.append(x) or select(x, members))
    return columns


def on_device(column):
    return list(map(CUDA_ON_HOST.put, column)) if isinstance(column, list) else CUDA_ON_HOST.put(column)


def assert_equals_single_calls(op, images, atol=0):
    given = on_device(images)
    batch = op.batch(given, key=5)
    assert not cuda_on_host.waits
    for i, image in enumerate(images):
        [single] = PORTABLE.call(op, image, key=ap.random.fold_in(5, i))
        np.testing.assert_allclose(to_host(batch[i]), single, atol=atol, strict=True)
        np.testing.assert_array_equal(to_host(given[i]), image)


@pytest.mark.parametrize("planar", [False, True], ids=["last", "first"])
@pytest.mark.parametrize("images", [STACK, PHOTOS], ids=["stack", "list"])
def test_the_contrastive_recipe_copies_no_samples(images, planar, gathered):
    if planar:
        images = [np.moveaxis(x, -1, 0) for x in images] if images is PHOTOS else np.moveaxis(images, -1, 1)
    assert_equals_single_calls(ops.Compose(CONTRASTIVE, channels_first=planar), images, atol=2)
    assert cuda_on_host.launches == ["resample", *["adjust_colors"] * 3, "blur", "blur", "resample"]
    assert not gathered


@pytest.mark.parametrize("policy", [ops.RandAugment(), ops.AutoAugment(), ops.TrivialAugmentWide()], ids=repr)
def test_a_round_of_a_policy_takes_five_launches(policy, gathered):
    assert_equals_single_calls(policy, np.concatenate([STACK] * 3), atol=2)
    assert len(cuda_on_host.launches) <= (5 if isinstance(policy, ops.TrivialAugmentWide) else 10)
    assert not gathered


@pytest.mark.parametrize("planar", [False, True], ids=["last", "first"])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize(
    "steps",
    [
        [ops.RandomResizedCrop(STACK.shape[1:3], interpolation=Inter.NEAREST), ops.VerticalFlip()],
        [ops.RandomRotation(40), ops.Invert()],
        [ops.RandomChoice([ops.Solarize(99), ops.HorizontalFlip()])],
        [ops.RandomApply([ops.AdjustSharpness(2)]), Halve()],
        [ops.Erase(1, 1, 3, 3, inplace=False), ops.Pad(1), ops.CenterCrop(STACK.shape[1:3])],
    ],
    ids=["windows", "warp", "choice", "nested", "other sizes between"],
)
def test_any_steps_may_be_skipped(steps, dtype, planar, gathered):
    images = (np.moveaxis(STACK, -1, 1) if planar else STACK).astype(dtype)
    assert_equals_single_calls(ops.Compose([ops.RandomApply(steps)], channels_first=planar), images, atol=1)
    assert not gathered


@pytest.mark.parametrize("step", [JITTER, BLUR, ops.RandomRotation(9, Inter.BICUBIC)], ids=repr)
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_a_skipped_sample_keeps_every_bit(step, dtype):
    images, op = STACK.astype(dtype), ops.RandomApply([step])
    if dtype == "float32":
        images[:, 3, 4, 1] = np.nan
    skipped = [not op.draws(x, key=ap.random.fold_in(5, i))[0].values["applied"] for i, x in enumerate(STACK)]
    assert any(skipped)
    np.testing.assert_array_equal(op.batch(on_device(images), key=5).get()[skipped], images[skipped])


def test_a_step_that_writes_to_its_input_spares_the_skipped_samples():
    op = ops.RandomApply([ops.Erase(0, 0, 4, 4, inplace=True)])
    np.testing.assert_array_equal(op.batch(on_device(STACK), key=5).get(), op.batch(STACK.copy(), key=5))


@pytest.mark.parametrize(
    ("op", "dtype"),
    [
        (ops.RandomApply([ops.CenterCrop(5)]), "uint8"),
        (ops.RandomApply([ops.ToTensor()]), "uint8"),
        (ops.RandomChoice([Halve(), Halve(), ops.Invert()]), "float32"),
    ],
    ids=["size", "dtype", "passes"],
)
def test_other_choices_deal_the_samples_to_their_branches(op, dtype, gathered):
    assert_equals_single_calls(op, STACK.astype(dtype), atol=1e-6)
    assert gathered


def test_boxes_of_a_skipped_sample_are_not_clipped():
    op, boxes = ops.RandomApply([ops.HorizontalFlip()]), np.float32([[[-3, 1, 5, 99]]] * len(STACK))
    got = op.batch(image=on_device(STACK), boxes=on_device(boxes), key=5)
    np.testing.assert_array_equal(got["boxes"].get(), op.batch(image=STACK, boxes=boxes, key=5)["boxes"])


def test_many_sizes_draw_what_each_draws_alone():
    """Slivers take the box of last resort, and so many keys take their first attempt apart from the rest."""
    photos = [RNG.integers(0, 256, size, np.uint8) for size in RNG.integers(1, 30, (260, 2))]
    assert_equals_single_calls(ops.RandomResizedCrop(3, interpolation=Inter.NEAREST, max_attempts=3), photos)
    assert cuda_on_host.launches == ["resample"]


def detections(boxes_on_device):
    counts = [2, 0, 3, 1, 2, 4, 0]
    targets = {
        "image": PHOTOS,
        "mask": [RNG.integers(0, 9, x.shape[:2], np.uint8) for x in PHOTOS],
        "masks": [RNG.random((n, *x.shape[:2])) < 0.5 for n, x in zip(counts, PHOTOS, strict=True)],
        "boxes": [np.sort(RNG.uniform(-2, 18, (n, 2, 2)), 1).reshape(n, 4).astype("float32") for n in counts],
        "keypoints": [RNG.uniform(0, 12, (n, 3, 2)) for n in counts],
        "labels": [np.arange(n) for n in counts],
    }
    moved = targets if boxes_on_device else ["image", "mask", "masks"]
    return targets, targets | {name: on_device(targets[name]) for name in moved}


@pytest.mark.parametrize("boxes_on_device", [False, True])
@pytest.mark.parametrize(
    ("steps", "launches"),
    [
        ([ops.RandomHorizontalFlip(), ops.RandomResizedCrop(8), ops.ToTensor()], 3),
        ([ops.Resize(10), ops.RandomCrop(8), ops.RandomRotation(20), ops.DropInvalidBoxes()], 6),
        ([ops.Resize((8, 8)), ops.RandomApply([ops.Invert()]), ops.RandomVerticalFlip()], 5),
        ([ops.Pad(1), ops.CenterCrop(9)], None),
        ([ops.Resize(9)], None),
    ],
    ids=["crop", "warp", "choice", "padding first", "sizes stay apart"],
)
def test_a_list_with_boxes_and_masks_is_planned_together(steps, launches, boxes_on_device):
    (targets, given), op = detections(boxes_on_device), ops.Compose(steps)
    got = op.batch(**given, key=5)
    assert launches is None or len(cuda_on_host.launches) == launches
    want = op.batch(**targets, key=5)
    assert list(got) == list(want)
    for name, column in want.items():
        assert isinstance(got[name], list) == isinstance(column, list), name
        for ours, theirs in zip(to_host(got[name]), column, strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1 if name == "image" else 1e-4, strict=True)


@pytest.mark.parametrize(
    ("name", "wrong", "message"),
    [("mask", np.zeros((3, 3), np.uint8), "mask must have shape"), ("boxes", np.zeros((2, 3)), "4 values")],
)
def test_a_faulty_target_in_a_list_is_named(name, wrong, message):
    _, given = detections(True)
    given[name][4] = CUDA_ON_HOST.put(wrong)
    with pytest.raises(ValueError, match=f"sample 4 of the batch: .*{message}"):
        ops.RandomResizedCrop(8).batch(**given, key=0)
