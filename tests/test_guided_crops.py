"""Each crop that looks at its targets keeps its promise, for every key."""

import jax
import numpy as np
import pytest

import arrayprep as ap
from arrayprep import ops

IMAGE = np.zeros((40, 60, 3), np.uint8)
BOXES = np.float32([[5, 4, 30, 26], [41.5, 20, 52.5, 33.25], [0, 0, 60, 40]])
VALID = np.array([True, True, False])
KEYS = range(150)


def crop_of(op, key, **targets):
    [draw] = op.draws(image=IMAGE, key=key, **targets)
    top, left, height, width = (draw.values[name] for name in ("top", "left", "height", "width"))
    return np.array([left, top, left + width, top + height])


def iou(box, other):
    shared = np.prod(np.maximum(np.minimum(box[2:], other[2:]) - np.maximum(box[:2], other[:2]), 0))
    return shared / (np.prod(box[2:] - box[:2]) + np.prod(other[2:] - other[:2]) - shared)


def test_an_iou_crop_overlaps_a_valid_box_and_loses_those_whose_centres_it_misses():
    op, seen = ops.RandomIoUCrop(min_ious=[0.3]), set()
    for key in KEYS:
        crop, out = (
            crop_of(op, key, boxes=BOXES, valid=VALID),
            op(image=IMAGE, boxes=BOXES, valid=VALID, key=key),
        )
        centres = (BOXES[:, :2] + BOXES[:, 2:]) / 2
        inside = ((centres > crop[:2]) & (centres < crop[2:])).all(axis=1) & VALID
        assert out["valid"].tolist() == inside.tolist()
        assert max(iou(box, crop) for box in BOXES[inside]) >= 0.3
        assert 0.5 <= out["image"].shape[1] / out["image"].shape[0] <= 2
        seen.add(tuple(inside))
    assert len(seen) > 1


def test_without_boxes_an_iou_crop_keeps_the_image():
    assert ops.RandomIoUCrop(min_ious=[0.5])(image=IMAGE, boxes=[], key=0)["image"].shape == IMAGE.shape


def test_a_box_safe_crop_reaches_from_the_boxes_to_the_edges():
    crops = np.stack([crop_of(ops.RandomBoxSafeCrop(), key, boxes=BOXES, valid=VALID) for key in KEYS])
    assert (crops.min(axis=0).tolist(), crops.max(axis=0).tolist()) == ([0, 0, 53, 34], [4, 3, 59, 39])
    empty = np.stack([crop_of(ops.RandomBoxSafeCrop(erosion=0.25), key, boxes=[]) for key in KEYS])
    assert set(empty[:, 3] - empty[:, 1]) == set(range(30, 41))


@pytest.mark.parametrize("name", ["mask", "masks"])
def test_a_foreground_crop_picks_pixels_alike(name):
    mask = np.zeros((40, 60), np.uint8)
    mask[3, 4], mask[30, 50:53], mask[20] = 1, 2, 255
    masks = np.stack([mask if name == "mask" else mask[None]] * 400)
    out = ops.RandomForegroundCrop(6, (0, 255)).batch(image=np.stack([IMAGE] * 400), **{name: masks}, key=0)
    found = out[name].reshape(400, -1).max(axis=1)
    assert set(found) == {1, 2}
    assert np.mean(found == 2) == pytest.approx(0.75, abs=0.07)


def test_a_balanced_crop_caps_each_class_and_ignores_a_label():
    mask = np.zeros((40, 60), np.int64)
    mask[:, 30:], mask[::2] = 1000, 255
    out = ops.RandomBalancedCrop(20, 0.7, max_attempts=60).batch(
        image=[IMAGE] * 100, mask=[mask] * 100, key=0
    )
    assert set((out["mask"] == 0).sum(axis=(1, 2)) // 10) == set(range(7, 14))


def test_zooming_out_keeps_the_pixels_under_their_box():
    for key in range(10):
        out = ops.RandomZoomOut()(image=IMAGE + 1, boxes=BOXES[2:], key=key)
        left, top, right, bottom = out["boxes"][0].astype(int)
        assert out["image"][top:bottom, left:right].sum() == out["image"].sum() == IMAGE.size


def test_a_fixed_key_serves_traced_boxes():
    op = ops.RandomBoxSafeCrop(16)
    got = jax.jit(lambda boxes: op(image=IMAGE, boxes=boxes, key=ap.random.key(3))["boxes"])(BOXES[:2])
    np.testing.assert_allclose(got, op(IMAGE, BOXES[:2], key=3)[1], atol=1e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ops.RandomIoUCrop()(IMAGE), r"takes \(image, boxes\)"),
        (lambda: ops.RandomIoUCrop()(image=IMAGE), "needs the target 'boxes'"),
        (lambda: ops.RandomForegroundCrop(50)(IMAGE, IMAGE), "PadIfSmaller"),
        (lambda: ops.RandomBalancedCrop(5)(IMAGE, IMAGE), "one whole number"),
        (lambda: ops.RandomBalancedCrop(5)(IMAGE, IMAGE[1:, :, 0]), "must have shape"),
        (lambda: jax.jit(ops.RandomBoxSafeCrop())(IMAGE, BOXES, key=jax.random.key(0)), "needs a size"),
        (lambda: jax.jit(ops.RandomZoomOut())(IMAGE, key=jax.random.key(0)), "ScaleJitter"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
