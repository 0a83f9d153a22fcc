"""Limits on what is left of a box, flags and pairs of points, and the filters of masks."""

import pickle

import numpy as np
import pytest
from harness.backends import CUDA_ON_HOST, to_host
from harness.images import GREY

import arrayprep as ap
from arrayprep import Inter, functional as F, ops
from arrayprep.targets import Boxes, Keypoints, Mask, Masks

IMAGE = np.zeros((20, 30, 3), np.uint8)
# A nose, and a left and a right eye.
FACE = np.float32([[10, 8, 2], [12, 5, 1], [3, 5, 2]])
EYES = {"keypoints": Keypoints([(1, 2)])}


@pytest.mark.parametrize(
    ("rule", "valid"),
    [
        (Boxes(), [1, 1, 1, 1]),
        (Boxes(min_visibility=0.5), [1, 1, 0, 1]),
        (Boxes(min_visibility=1), [1, 0, 0, 1]),
        (Boxes(min_size=2), [1, 1, 0, 0]),
        (Boxes(min_size=(1, 3)), [1, 0, 0, 1]),
        (Boxes(min_area=8), [1, 1, 0, 0]),
        (Boxes(max_aspect=4), [1, 1, 1, 0]),
    ],
    ids=repr,
)
def test_a_box_that_just_meets_a_limit_stays(rule, valid):
    boxes = [[0, 0, 4, 4], [8, 0, 12, 4], [9, 0, 13, 4], [0, 0, 6, 1]]
    out = ops.Compose([ops.Crop((0, 0), 10), ops.HorizontalFlip()], targets={"boxes": rule})(
        image=IMAGE, boxes=boxes
    )
    assert out["valid"].tolist() == list(map(bool, valid))


def test_a_box_that_was_once_too_small_stays_lost():
    steps = [ops.Resize(10), ops.Resize(40), ops.DropInvalidBoxes()]
    out = ops.Compose(steps, targets={"gt": Boxes(min_size=3)})(
        image=IMAGE, gt=[[0, 0, 4, 4], [0, 0, 8, 8]], labels=[1, 2]
    )
    assert (out["gt"].tolist(), out["labels"].tolist()) == ([[0, 0, 16, 16]], [2])


@pytest.mark.parametrize(
    ("steps", "swaps"),
    [
        ([ops.HorizontalFlip()], True),
        ([ops.VerticalFlip()], True),
        ([ops.Transpose()], True),
        ([ops.Perspective([(0, 0), (29, 0), (29, 19), (0, 19)], [(27, 1), (2, 0), (0, 19), (29, 17)])], True),
        ([ops.HorizontalFlip(), ops.Resize(9), ops.VerticalFlip()], False),
        ([ops.QuarterTurn(2)], False),
        ([ops.QuarterTurn(), ops.LensDistortion(0.1)], False),
    ],
)
def test_pairs_swap_under_any_mirroring(steps, swaps):
    plain = ops.Compose(steps)(image=IMAGE, keypoints=FACE[:, :2])["keypoints"]
    out = ops.Compose(steps, targets=EYES)(image=IMAGE, keypoints=FACE[None])["keypoints"][0]
    order = [0, 2, 1] if swaps else [0, 1, 2]
    np.testing.assert_allclose(out, np.column_stack([plain, FACE[:, 2]])[order], atol=1e-4)


def test_each_sample_of_a_batch_swaps_and_loses_its_own_points(backend):
    chain = ops.Compose([ops.Crop((0, 5), 20), ops.RandomHorizontalFlip(), ops.Pad(9)], targets=EYES)

    def call(image, keypoints, key):
        out = chain.batch(image=image, keypoints=keypoints, key=key)
        return out["keypoints"], out["keypoints_valid"]

    points, valid = backend.call(call, np.stack([IMAGE] * 8), np.stack([FACE] * 8), key=0)
    kept = [[14, 17, 2], [16, 14, 1], [7, 14, 0]], [True, True, False]
    flipped = [[24, 17, 2], [31, 14, 0], [22, 14, 1]], [True, False, True]
    results = list(zip(points.tolist(), valid.tolist(), strict=True))
    assert 0 < results.count(kept) == 8 - results.count(flipped) < 8


@pytest.mark.parametrize("shape", [(3, 3), (1, 3, 3)])
def test_rules_hold_for_a_list_of_images_on_a_device(shape):
    CUDA_ON_HOST.require()
    rules = {**EYES, "boxes": Boxes(0.9), "mask": Mask(Inter.NEAREST), "masks": Masks(Inter.NEAREST)}
    chain = ops.Compose(
        [ops.RandomHorizontalFlip(), ops.RandomResizedCrop(8), ops.Letterbox(12)], targets=rules
    )
    images = [GREY, GREY[:12, :14], GREY[:, :20]]
    given = {"image": images, "mask": images, "masks": [x[None] for x in images]}
    given |= {"keypoints": [FACE.reshape(shape)] * 3, "boxes": [np.float32([[4, 4, 9, 9]])] * 3}
    got = chain.batch(**{name: list(map(CUDA_ON_HOST.put, column)) for name, column in given.items()}, key=0)
    for name, want in chain.batch(**given, key=0).items():
        np.testing.assert_allclose(to_host(got[name]) * 1.0, want * 1.0, atol=2 if name == "image" else 1e-4)


def test_lost_points_are_dropped_with_their_names_and_not_with_boxes():
    steps = [ops.Crop((0, 5), 20), ops.DropInvalidBoxes(keep=["names"]), ops.DropInvalidKeypoints(["names"])]
    out = ops.Compose(steps, targets={"keypoints": Keypoints()})(
        image=IMAGE, keypoints=FACE[:, :2], names=["nose", "left", "right"], boxes=[[0, 0, 2, 2]]
    )
    assert (out["keypoints"].tolist(), out["names"], len(out["boxes"])) == (
        [[5, 8], [7, 5]],
        ["nose", "left"],
        0,
    )


def test_the_flags_of_an_objects_points_go_with_its_box():
    chain = ops.Compose([ops.Crop((0, 5), 20), ops.DropInvalidBoxes()], targets=EYES)
    out = chain(image=IMAGE, keypoints=[FACE, FACE], boxes=[[0, 0, 2, 2], [0, 0, 15, 15]])
    assert out["keypoints_valid"].tolist() == [[True, True, False]]
    assert chain(image=IMAGE, keypoints=[], boxes=[])["keypoints"].size == 0


def test_a_mask_takes_its_own_filter():
    row = np.float32([[0, 1, 2, 3]])
    rules = {"a": Mask(), "b": Mask(Inter.NEAREST), "c": Mask(Inter.BILINEAR), "d": Masks(Inter.NEAREST)}
    for op in (ops.Resize((1, 2)), ops.Letterbox((1, 2))):
        out = ops.Compose([op], targets=rules)(image=row, a=row, b=row, c=row, d=row[None])
        assert [out[name].ravel().tolist() for name in rules] == [[1, 3], [0, 2], [0.5, 2.5], [0, 2]]


def test_rules_print_pickle_and_save(tmp_path):
    rules = {"boxes": Boxes(0.3, (1, 2)), "mask": Mask(Inter.NEAREST), **EYES}
    chain = ops.Compose([ops.Compose([ops.HorizontalFlip()], targets=EYES)], targets=rules)
    ap.save(chain, tmp_path / "chain.json")
    for copy in (ap.load(tmp_path / "chain.json"), pickle.loads(pickle.dumps(chain))):
        assert copy.targets == rules
    assert [eval(repr(rule)) for rule in rules.values()] == list(rules.values())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Boxes(min_visibility=30), "min_visibility"),
        (lambda: Keypoints([(1, 2), (2, 3)]), "at most once"),
        (lambda: Mask(Inter.BICUBIC), "interpolation"),
        (lambda: ops.Compose([], targets={"boxes": Boxes}), "kind of 'boxes'|empty"),
        (lambda: ops.Compose([ops.Pad(1)], targets=EYES)(image=IMAGE, keypoints=FACE[:2]), "up to point 2"),
        (lambda: F.drop_invalid_keypoints({"keypoints": [[1, 2]]}), "declare them"),
        (lambda: ops.DropInvalidKeypoints(["names"])(keypoints=FACE, names=["a"]), "names has 1 rows"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
