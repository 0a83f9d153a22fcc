"""What people write who come from torchvision or Albumentations."""

import array_api_strict
import numpy as np
import pytest
from cases import CASES
from harness.backends import NUMPY, to_host

from arrayprep import functional as F, ops
from arrayprep.functional.stages.base import wrap

LAST = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
FIRST = np.ascontiguousarray(np.moveaxis(LAST, -1, 0))
LABELS = LAST[..., 0] % 3 * 100
BOXES = np.float32([[2, 3, 12, 9], [20, 1, 29, 19]])
MIRRORED = [[18, 3, 28, 9], [1, 1, 10, 19]]


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def tv():
    return pytest.importorskip("torchvision.tv_tensors")


@pytest.fixture
def v2():
    return pytest.importorskip("torchvision.transforms.v2")


@pytest.mark.parametrize("form", ["XYXY", "XYWH", "CXCYWH", "CXCYWHR", "XYXYXYXY"])
@pytest.mark.parametrize("image", ["typed", "planes", "array"])
def test_torchvision_boxes_move_as_their_type_says(image, form, torch, tv, v2):
    image = {"typed": tv.Image(FIRST), "planes": torch.from_numpy(FIRST), "array": LAST}[image]
    upright = form in ("XYXY", "XYWH", "CXCYWH")
    rows, source = (BOXES, "XYXY") if upright else ([[12.0, 9, 8, 4, 30]], "CXCYWHR")
    boxes = v2.ConvertBoundingBoxFormat(form)(tv.BoundingBoxes(rows, format=source, canvas_size=(20, 30)))
    op = ops.Compose([ops.HorizontalFlip(), ops.Resize((40, 60))])
    want = [[36, 6, 56, 18], [2, 2, 20, 38]] if upright else [[36, 18, 16, 8, -30]]
    for moved in op(image, boxes)[1], op(image=image, boxes=boxes)["boxes"], op.batch([image], [boxes])[1][0]:
        assert (moved.format, moved.canvas_size) == (boxes.format, (40, 60))
        np.testing.assert_allclose(v2.ConvertBoundingBoxFormat(source)(moved), want, atol=1e-3)
    assert type(op(image, boxes)[0]) is type(image)


@pytest.mark.parametrize("mask", [LABELS, LABELS[None], np.stack([LABELS] * 2)], ids=np.shape)
def test_torchvision_masks_are_not_blended(mask, tv, v2):
    op, mask = ops.Compose([ops.Resize((31, 47)), ops.Invert()]), tv.Mask(mask)
    want = v2.Resize((31, 47), v2.InterpolationMode.NEAREST_EXACT)(tv.Image(mask)).reshape(
        *mask.shape[:-2], 31, 47
    )
    stacks = op.batch(tv.Image(FIRST[None]), tv.Mask(mask[None]))
    for moved in op(tv.Image(FIRST), mask)[1], op(LAST, mask)[1], op(mask), tv.Mask(stacks[1][0]):
        assert type(moved) is tv.Mask
        np.testing.assert_array_equal(moved, want, strict=True)


def test_a_torchvision_detection_sample(torch, tv, v2):
    target = {
        "boxes": tv.BoundingBoxes(BOXES, format="XYXY", canvas_size=(20, 30)),
        "labels": torch.tensor([7, 8]),
        "points": tv.KeyPoints([[3.0, 4]], canvas_size=(20, 30)),
        "image_id": 5,
    }
    op = ops.Compose([ops.HorizontalFlip(), ops.Crop((0, 15), (20, 15)), ops.DropInvalidBoxes()])
    image, moved = op(tv.Image(FIRST), target)
    np.testing.assert_array_equal(image, FIRST[..., 14::-1])
    assert list(moved) == list(target)
    assert [np.asarray(x).tolist() for x in moved.values()] == [[[3, 3, 13, 9]], [7], [[11, 4]], 5]
    assert type(F.horizontal_flip(tv.Image(FIRST))) is tv.Image
    np.testing.assert_array_equal(F.horizontal_flip(tv.Image(FIRST)), FIRST[..., ::-1])


def test_boxes_in_a_dict_are_said_to_stay():
    with pytest.warns(UserWarning, match=r"target\['boxes'\].*op\(image=image, \*\*target\)"):
        ops.HorizontalFlip()(image=LAST, target={"boxes": BOXES})
    assert ops.HorizontalFlip()(image=LAST, info={"id": 3})["info"] == {"id": 3}


def test_a_torchvision_member_gets_a_tensor_with_the_channels_first(v2):
    normalizing = ops.Compose([ops.ToTensor(), v2.Normalize([0.5] * 3, [0.25] * 3)])
    np.testing.assert_allclose(normalizing(LAST), (FIRST / 255 - 0.5) / 0.25, atol=1e-6)
    flip = v2.RandomHorizontalFlip(1)
    np.testing.assert_array_equal(ops.Compose([flip]).batch(LAST[None]), LAST[None, :, ::-1], strict=True)
    nested = ops.Compose([ops.HWC2CHW(), ops.RandomApply([flip], 1)])
    np.testing.assert_array_equal(nested(LAST), FIRST[..., ::-1], strict=True)
    np.testing.assert_array_equal(ops.Compose([v2.Compose([v2.ToImage(), flip])])(LAST), FIRST[..., ::-1])


def test_a_torchvision_member_moves_the_targets(v2):
    out = ops.Compose([v2.RandomHorizontalFlip(1)])(image=LAST, mask=LABELS, boxes=BOXES, keypoints=[[3, 4]])
    np.testing.assert_array_equal(out["image"], LAST[:, ::-1], strict=True)
    np.testing.assert_array_equal(out["mask"], LABELS[:, ::-1], strict=True)
    assert (out["boxes"].tolist(), out["keypoints"].tolist()) == (MIRRORED, [[27, 4]])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_albumentations_member_moves_masks_and_points_to_convert_for_boxes(monkeypatch):
    monkeypatch.setenv("NO_ALBUMENTATIONS_UPDATE", "1")
    theirs = pytest.importorskip("albumentations")
    op = ops.Compose([theirs.Compose([theirs.HorizontalFlip(p=1)])])
    np.testing.assert_array_equal(op(LAST), LAST[:, ::-1])
    np.testing.assert_array_equal(op(image=LAST, mask=LABELS)["mask"], LABELS[:, ::-1])
    with pytest.warns(UserWarning, match="cannot move boxes.*convert"):
        op(image=LAST, boxes=BOXES)
    assert ops.Compose([theirs.InvertImg(p=1)])(image=LAST, boxes=BOXES)["boxes"].tolist() == BOXES.tolist()


@pytest.mark.parametrize("shape", [(21, 128, 128), (150, 64, 64), (13, 96, 128), (2, 21, 32, 32)])
def test_many_planes_are_doubted_as_three_are(shape):
    with pytest.warns(UserWarning, match="channels_first=True"):
        F.horizontal_flip(np.zeros(shape, np.uint8))


def test_statistics_and_floats_on_another_scale_are_doubted():
    with pytest.warns(UserWarning, match="multiply both by 255"):
        assert F.normalize(np.uint8([[255]]), [0.485], [0.224]).item() == pytest.approx(1136.2, 1e-4)
    with pytest.warns(UserWarning, match="Use HWC2CHW"):
        assert ops.Compose([ops.RandomCrop(9), ops.ToTensor()])(LAST / 255).max() < 0.004
    dark = np.full((40, 40), 0.5)
    dark[1, 1] = 255
    assert F.to_tensor(dark).max() == 1


def test_a_size_beside_two_boxes():
    sample = {"image": LAST, "boxes": [[0, 0, 0, 0], [1, 1, 5, 5]], "orig_size": (375, 500)}
    declared = ops.Compose([ops.DropInvalidBoxes()], targets={"orig_size": "info"})
    assert declared(**sample)["orig_size"] == (375, 500)
    with pytest.warns(UserWarning, match="keep=..orig_size"):
        ops.DropInvalidBoxes()(**sample)


@pytest.mark.parametrize(
    ("attempt", "advice"),
    [
        (lambda: ops.ColorJitter, "use RandomColorAdjust"),
        (lambda: ops.vision.RandomAutocontrast, "use RandomAutoContrast"),
        (lambda: F.color_jitter, "use random_color_adjust"),
        (lambda: ops.RandomHorizontalFlip(p=0.5), "write prob="),
        (lambda: F.random_horizontal_flip(LAST, p=0.5, key=0), "write prob="),
        (lambda: ops.HorizontalFlip(p=0.5), r"RandomApply\(\[HorizontalFlip"),
        (lambda: ops.Pad(1, fill=3), "write fill_value="),
        (lambda: ops.Resize(4, "bicubic"), "write Inter.BICUBIC"),
        (lambda: ops.Pad(1, padding_mode="reflect"), "write Border.REFLECT"),
    ],
)
def test_errors_name_our_spelling(attempt, advice):
    with pytest.raises((AttributeError, TypeError), match=advice):
        attempt()


def is_narrow(case):
    wide = ("float64", "complex128")
    return not case.host and "strict" not in case.skip and all(x.dtype.name not in wide for x in case.inputs)


WIDENING = (
    "Rotate",
    "RandomAffine",
    "RandomPerspective",
    "GaussianBlur",
    "AutoContrast",
    "SlidingWindowCmn",
    "OneHot",
)


@pytest.mark.parametrize(
    "case", [c for c in CASES if is_narrow(c) and type(c.op).__name__ in WIDENING], ids=lambda case: case.id
)
def test_a_device_without_float64(case):
    try:
        device = array_api_strict.Device("no_float64")
    except ValueError:
        pytest.skip("this array-api-strict has no such device")
    columns = case.columns(2)
    try:
        given = [array_api_strict.asarray(x, device=device) for x in columns]
    except TypeError:
        pytest.skip("the standard lacks this dtype")
    results = wrap(case.op.batch(*given, key=0))
    for got, want in zip(to_host(list(results)), NUMPY.call(case.op.batch, *columns, key=0), strict=True):
        for ours, theirs in zip(got, want, strict=True):
            np.testing.assert_allclose(ours * 1.0, theirs * 1.0, rtol=1e-4, atol=max(2 * case.atol, 1e-6))
