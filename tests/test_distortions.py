"""Dense warps, borders and quarter turns, against OpenCV and NumPy."""

import cv2
import numpy as np
import pytest
from harness.backends import NUMPY, PORTABLE
from harness.images import GREY, PHOTO, coordinates

from arrayprep import Border, Inter, extend, functional as F, ops

OPENCV = {
    Border.EDGE: cv2.BORDER_REPLICATE,
    Border.REFLECT: cv2.BORDER_REFLECT_101,
    Border.SYMMETRIC: cv2.BORDER_REFLECT,
}


def field_of(op, size, samples=1):
    """(down, across) for each sample, read off a warped image of coordinates."""
    grid = coordinates(*size)
    return op.batch(np.stack([grid] * samples), key=0) - grid


@pytest.mark.parametrize("mode", OPENCV)
@pytest.mark.parametrize("resample", [Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC])
@pytest.mark.parametrize("image", [PHOTO, GREY, PHOTO[:1, :2]], ids=["rgb", "grey", "tiny"])
def test_a_border_is_the_padded_image(mode, resample, image):
    options = {"degrees": 33, "translate": (0, 0), "scale": 0.41, "shear": 5, "resample": resample}
    want = F.affine(np.pad(image, [(60, 60)] * 2 + [(0, 0)] * (image.ndim - 2), mode.value), **options)
    for backend in (NUMPY, PORTABLE):
        [got] = backend.call(ops.Affine(**options, padding_mode=mode), image)
        np.testing.assert_allclose(got * 1.0, want[60:-60, 60:-60], atol=resample is not Inter.NEAREST)


@pytest.mark.parametrize("shift", [3.5, 45.5])
def test_a_cubic_field_mirrors_as_often_as_it_must(shift):
    moved = extend.warp_by_field(
        lambda grid: (0 * sum(grid), 0 * sum(grid) + shift),
        interpolation=Inter.BICUBIC,
        padding_mode=Border.REFLECT,
    )
    want = F.affine(np.pad(GREY, 60, "reflect"), 0, (0, -shift), 1, 0, Inter.BICUBIC, in_pixels=True)
    np.testing.assert_allclose(moved(GREY) * 1.0, want[60:-60, 60:-60], atol=1)


@pytest.mark.parametrize("size", [(1, 7), (6, 6), (131, 9), (134, 263)])
@pytest.mark.parametrize(("channels", "dtype"), [(3, "uint8"), (1, "int64"), (3, "float32")])
def test_quarter_turns_of_any_size(size, channels, dtype):
    clip = np.random.default_rng(0).integers(0, 256, (2, *size, channels)).astype(dtype)
    for turns in (1, 3):
        np.testing.assert_array_equal(F.quarter_turn(clip, turns), np.rot90(clip, turns, (1, 2)))
    np.testing.assert_array_equal(F.transpose(clip), clip.swapaxes(1, 2))


def test_the_symmetry_that_draws_shows_is_the_one_used():
    op = ops.RandomSymmetry()
    for key in range(30):
        drawn = op.draws(GREY, key=key)[0].values
        np.testing.assert_array_equal(
            op(GREY, key=key), np.rot90(GREY[:, ::-1] if drawn["mirrored"] else GREY, drawn["turns"])
        )


def test_a_lens_is_opencvs():
    camera = np.float32([[60, 0, 29.5], [0, 40, 19.5], [0, 0, 1]])
    x, y = cv2.initUndistortRectifyMap(
        camera, np.float32([-0.3, -0.3, 0, 0]), None, camera, (60, 40), cv2.CV_32FC1
    )
    np.testing.assert_allclose(F.lens_distortion(coordinates(40, 60), -0.3), np.dstack([y, x]), atol=0.04)


@pytest.mark.parametrize(("sigma", "convention"), [(1.5, None), (6, None), (6, "albumentations")])
def test_an_elastic_field_is_blurred_noise(sigma, convention):
    size, border = (80, 72), cv2.BORDER_REPLICATE if convention else cv2.BORDER_REFLECT_101
    got = field_of(ops.RandomElastic(2 * sigma, sigma, convention=convention), size, 60)[:, 3:-3, 3:-3]
    noise = np.random.default_rng(0).uniform(-2 * sigma, 2 * sigma, (120, *size))
    want = np.stack([cv2.GaussianBlur(x, (0, 0), sigma, borderType=border) for x in noise])[:, 3:-3, 3:-3]
    for measure in (
        lambda x: x[:, 20:-20, 20:-20],
        lambda x: x[:, :2],
        lambda x: np.diff(x, axis=1),
        lambda x: np.diff(x, axis=2),
    ):
        assert measure(got).std() == pytest.approx(measure(want).std(), rel=0.1)
    assert abs(np.corrcoef(got[..., 0].ravel(), got[..., 1].ravel())[0, 1]) < 0.1


def test_each_cell_of_a_grid_is_stretched_evenly_and_the_whole_is_shown():
    op = ops.RandomGridDistortion((2, 4), padding_mode=Border.EDGE)
    [field] = field_of(op, (20, 80))
    slopes = 1 + np.diff(field[0, :, 1].reshape(4, 20)[:, 1:-1])
    assert np.ptp(slopes, axis=1).max() < 0.05 < np.ptp(slopes[:, 0])
    assert slopes.mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    "op", [ops.RandomElastic(60, 8), ops.RandomGridDistortion(), ops.LensDistortion(0.6)], ids=repr
)
def test_points_and_masks_follow_a_dense_warp(op):
    labels, point = np.arange(60 * 80).reshape(60, 80), np.float32([20.5, 41.5])
    out = op(image=coordinates(60, 80), mask=labels, keypoints=[point], key=1)
    np.testing.assert_allclose(
        cv2.getRectSubPix(out["image"][..., 1].copy(), (1, 1), (out["keypoints"][0] - 0.5).tolist()),
        20,
        atol=0.06,
    )
    found = np.dstack(divmod(out["mask"], 80)) - out["image"]
    assert np.abs(found[15:-15, 15:-15]).max() < 0.54
