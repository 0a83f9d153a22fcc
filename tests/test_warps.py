"""Warps against SciPy and OpenCV, and their kernel against the portable body."""

import cv2
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness.images import FLOATS, GREY, PHOTO
from PIL import Image
from scipy import ndimage

import arrayprep as ap
from arrayprep import Inter, functional as F, ops

FRAME = np.float32([[0, 0], [28, 0], [28, 18], [0, 18]])


@pytest.mark.parametrize("degrees", [7.5, -100, 200])
def test_rotation_matches_scipy(degrees):
    image = FLOATS.astype(float)
    expected = ndimage.rotate(image, degrees, reshape=False, order=1, mode="grid-constant", cval=0.5)
    np.testing.assert_allclose(F.rotate(image, degrees, Inter.BILINEAR, fill_value=0.5), expected, atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_perspective_through_four_points_matches_opencv(seed):
    start, end = FRAME + np.random.default_rng(seed).uniform(-5, 5, (2, 4, 2)).astype(np.float32)
    out = ops.Perspective(start, end)(image=FLOATS, keypoints=start + 0.5)
    np.testing.assert_allclose(out["keypoints"], end + 0.5, atol=1e-4)
    expected = cv2.warpPerspective(FLOATS, cv2.getPerspectiveTransform(start, end), (29, 19))
    atol = 1e-3 if cv2.getVersionMajor() >= 5 else 0.1  # OpenCV 4 rounds positions to 1/32 of a pixel.
    np.testing.assert_allclose(out["image"], expected, atol=atol)


@pytest.mark.parametrize("interpolation", [Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC])
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int64", "float16", "float32", "float64"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4, 7])
def test_the_kernel_matches_the_portable_body(interpolation, dtype, channels):
    rng = np.random.default_rng(channels)
    fill = tuple(range(100, 100 + channels))
    warps = [
        ops.RandomAffine(180, (-0.5, 0.5), (0.3, 3), 30, interpolation, fill),
        ops.RandomPerspective(1.0, 1.0, interpolation, fill_value=fill),
    ]
    for key in range(12):
        images = rng.integers(0, 256, (2, *rng.integers(1, 24, 2), channels)).astype(dtype)[:, ::-1]
        with ap.backends.portable():
            expected = warps[key % 2].batch(images, key=key)
        result = warps[key % 2].batch(images, key=key)
        assert (result.dtype, result.flags.c_contiguous) == (dtype, True)
        wrong = np.abs(result.astype(float) - expected).max(axis=-1) > 1
        assert wrong.sum() <= (interpolation is Inter.NEAREST)


def test_a_position_half_way_between_pixels_goes_one_way_everywhere(backend):
    [result] = backend.call(ops.Affine(0, (0.125, 0), 1, 0), np.uint8([[1, 2, 3, 4]]))
    assert result.tolist() == [[1, 2, 3, 4]]


@pytest.mark.parametrize("interpolation", [Inter.BILINEAR, Inter.BICUBIC])
def test_a_nan_stays_in_its_pixel_under_a_quarter_turn(interpolation):
    image = FLOATS.copy()
    image[3, 4] = np.nan
    np.testing.assert_array_equal(F.rotate(image, 90, interpolation, True), np.rot90(image))


@pytest.mark.parametrize(
    "op",
    [
        ops.RandomAffine(30, scale=(0.5, 2), resample=Inter.BILINEAR),
        ops.RandomPerspective(prob=1),
        ops.Compose([ops.Pad(2), ops.RandomResizedCrop(5, antialias=True)]),
        ops.TrivialAugmentWide(interpolation=Inter.BILINEAR),
    ],
    ids=lambda op: type(op).__name__,
)
def test_gradients_are_finite_and_match_a_difference(op):
    def loss(image, key):
        return (op(image, key=key) ** 2).sum()

    image, key = jnp.asarray(FLOATS[:8, :8] * 0.5), jax.random.key(0)
    value_and_grad = jax.jit(jax.value_and_grad(loss))
    assert all(np.isfinite(value_and_grad(image, jax.random.key(k))[1]).all() for k in range(40))
    if not isinstance(op, ops.TrivialAugmentWide):  # Some of its operations are steps.
        difference = (value_and_grad(image + 0.01, key)[0] - value_and_grad(image - 0.01, key)[0]) / 0.02
        assert float(value_and_grad(image, key)[1].sum()) == pytest.approx(float(difference), rel=1e-3)


def test_a_palette_image_is_warped_without_blending():
    labels = Image.fromarray((GREY > 100).astype(np.uint8) * 9).convert("P")
    result = F.random_rotation(labels, 30, Inter.BICUBIC, key=0)
    assert (result.mode, set(np.unique(result))) == ("P", {0, 9})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ops.Rotate(5, Inter.PILCUBIC), ValueError, "resample must be one of .* in a warp"),
        (lambda: ops.Affine(0, (0, 0), 1, 90), ValueError, "shear .* right angle"),
        (lambda: ops.Affine(0, (0, 0), 0, 0), ValueError, "scale"),
        (lambda: ops.RandomAffine(0, (0.1, -0.1)), ValueError, "translate .* min <= max"),
        (
            lambda: ops.Perspective(FRAME, [(0, 0), (1, 1), (5, 0), (2, 2)]),
            ValueError,
            "end_points .* one line",
        ),
        (lambda: ops.Pad((1, 2, 3)), ValueError, "padding"),
        (lambda: F.pad(PHOTO, 10**6), ValueError, "the limit is"),
        (lambda: F.pad_to_size(PHOTO, 30, (0, 2)), ValueError, r"at offset \(0, 2\) does not fit"),
        (lambda: F.rotate(PHOTO, 5, fill_value=(1, 2)), ValueError, "fill_value holds 2 values"),
        (lambda: F.rotate(GREY > 0, 5, Inter.BILINEAR), TypeError, "bool image"),
        (lambda: F.slice_patches(PHOTO, 20), ValueError, "too small for num_height=20"),
        (lambda: jax.jit(ops.RandomRotation(9, expand=True))(GREY, key=0), TypeError, "cannot run under jit"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()
