"""Mosaic, mixup and copy-paste keep every object under its box, mask and label."""

import numpy as np
import pytest
from harness.backends import BACKENDS, JAX

import arrayprep as ap
from arrayprep import Inter, ops


def sample(label, size=(12, 16), box=(2, 3, 10, 9)):
    """One object, whose pixels hold its label."""
    masks = np.zeros((1, *size), bool)
    masks[0, box[1] : box[3], box[0] : box[2]] = True
    mask = masks[0] * np.uint8(label)
    return {
        "image": np.dstack([mask] * 3),
        "mask": mask,
        "masks": masks,
        "boxes": np.float32([box]),
        "labels": np.int32([label]),
    }


def group(*samples):
    return {name: [one[name] for one in samples] for name in samples[0]}


def bounds(mask):
    rows, columns = np.nonzero(mask)
    return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]


def test_a_mosaic_of_images_of_any_size():
    empty = {**sample(0), "masks": [], "boxes": [], "labels": []}
    given = group(sample(10), sample(20, (24, 20), (4, 4, 18, 20)), empty, sample(30, (10, 32)))
    op = ops.Mosaic(64, interpolation=Inter.NEAREST_EXACT, fill_value=114, mask_fill=114, keep=["size"])
    for key in range(12):
        out = op(**given, names=[["a"], ["b"], [], ["c"]], path=list("wxyz"), size=[(1, 2)] * 4, key=key)
        assert (out["labels"].tolist(), out["names"], out["path"], out["size"]) == (
            [10, 20, 30],
            ["a", "b", "c"],
            "w",
            (1, 2),
        )
        np.testing.assert_array_equal(out["image"][..., 0], out["mask"])
        for label, mask, box, valid in zip(
            out["labels"], out["masks"], out["boxes"], out["valid"], strict=True
        ):
            np.testing.assert_array_equal(mask, out["mask"] == label)
            assert valid or not mask.any()
            if mask.any():
                np.testing.assert_allclose(bounds(mask), box, atol=0.5)


def test_a_pair_is_padded_and_blended():
    given = group(sample(100), sample(200, (14, 12)))
    out = ops.MixUpPair(None, fill_value=50, mask_fill=7)(**given, key=0)
    assert out["image"][[4, 13, 0, 13], [4, 0, 15, 15], 0].tolist() == [150, 25, 25, 50]
    assert (out["mask"][4, 4], out["mask"][13, 0], out["masks"].shape) == (100, 7, (2, 14, 16))
    assert out["valid"].tolist() == [True, True]
    skipped = ops.MixUpPair(prob=0)(**given, key=0)
    assert (skipped["image"][4, 4, 0], skipped["valid"].tolist(), skipped["masks"][1].any()) == (
        100,
        [True, False],
        False,
    )


@pytest.mark.parametrize(
    ("box", "prob", "left", "valid"),
    [
        ((6, 0, 16, 12), 1, [2, 3, 6, 9], [True, True]),
        ((0, 0, 16, 12), 1, [0, 0, 0, 0], [False, True]),
        ((6, 0, 16, 12), 0, [2, 3, 10, 9], [True, False]),
    ],
)
def test_a_pasted_object_covers_the_others(box, prob, left, valid):
    out = ops.CopyPaste(prob)(**group(sample(10), sample(20, box=box)), key=0)
    assert (out["boxes"].tolist(), out["valid"].tolist()) == ([left, list(box)], valid)
    np.testing.assert_array_equal(out["image"][..., 1], out["mask"])
    np.testing.assert_array_equal(out["masks"], [out["mask"] == 10, out["mask"] == 20])


@pytest.mark.parametrize("op", [ops.Mosaic(20), ops.MixUpPair(prob=0.6), ops.CopyPaste()], ids=repr)
@pytest.mark.parametrize(
    "backend", [b for b in BACKENDS if b is not JAX], ids=lambda b: b.name, indirect=True
)
def test_a_batch_of_groups_equals_single_calls(op, backend):
    given = group(*(sample(10 + i, box=(2 * i, 3, 9 + i, 9)) for i in range(op.group_size)))
    chain, names = ops.Compose([op, ops.HorizontalFlip()]), [*given, "valid"]

    def call(*columns, key):
        out = chain.batch(**dict(zip(given, columns, strict=True)), key=key)
        return tuple(out[name] for name in names)

    got = backend.call(call, *(np.stack([np.stack(items)] * 3) for items in given.values()), key=1)
    listed = chain.batch(**{name: [items] * 3 for name, items in given.items()}, key=1)
    for i in range(3):
        want = chain(**given, key=ap.random.fold_in(1, i))
        for name, column in zip(names, got, strict=True):
            np.testing.assert_allclose(column[i] * 1.0, want[name] * 1.0, atol=1 if name == "image" else 1e-4)
            np.testing.assert_array_equal(listed[name][i], want[name])


@pytest.mark.parametrize(
    "op", [ops.Mosaic(20), ops.CopyPaste(), ops.Tiles(14), ops.RandomBoxSafeCrop()], ids=repr
)
def test_channels_may_come_first(op):
    given = group(*(sample(10 + i) for i in range(op.group_size))) if hasattr(op, "group_size") else sample(9)
    want = ops.Compose([op])(**given, key=0)
    got = ops.Compose([op], channels_first=True)(
        **given | {"image": np.moveaxis(given["image"], -1, -3)}, key=0
    )
    for name, value in (want | {"image": np.moveaxis(want["image"], -1, -3)}).items():
        np.testing.assert_array_equal(got[name], value, strict=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ops.Mosaic(9)(**sample(1)), "group of 4 samples"),
        (lambda: ops.Mosaic(9)(**group(sample(1), sample(2))), "got 2 items"),
        (lambda: ops.MixUpPair()([np.zeros((4, 4)), np.zeros((4, 4, 3))]), "same form"),
        (lambda: ops.MixUpPair()(image=np.zeros((2, 4, 4)), labels=[1, 2]), "one value for each image"),
        (lambda: ops.MixUpPair()(image=np.zeros((2, 4, 4)), matrix=[np.eye(3)] * 2), "matrix"),
        (lambda: ops.CopyPaste()(**group(sample(1), sample(2, (20, 20)))), "one size"),
        (lambda: ops.CopyPaste()(image=np.zeros((2, 4, 4))), "'masks'"),
        (lambda: ops.CopyPaste()(**group(sample(1), {**sample(2), "boxes": []})), "row for each"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
