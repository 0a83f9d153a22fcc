"""What the colour ops mean, across dtypes, channels, frames and draws."""

import itertools

import cv2
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness.backends import JIT, NUMPY, PORTABLE
from harness.images import FLOATS, GREY, MEAN, PHOTO, STD
from PIL import Image, ImageOps

import arrayprep as ap
from arrayprep import ConvertMode, functional as F, ops
from arrayprep._core.notes import listening

DULL = PHOTO // 2 + 40
JITTER = ops.RandomColorAdjust(0.4, 0.4, 0.4, 0.1)


def channel_by_channel(white=None):
    """The ops that treat each channel as a picture of its own."""
    return [
        ops.AdjustBrightness(1.2),
        ops.AdjustGamma(0.7, max_value=white),
        ops.AdjustSharpness(1.8),
        ops.AutoContrast(max_value=white),
        ops.AutoContrast(4.0, [90, 91], max_value=white),
        ops.Equalize(max_value=white),
        ops.GaussianBlur((5, 3)),
        ops.Invert(max_value=white),
        ops.Posterize(3, max_value=white),
        ops.RandomSolarize((60, 140), max_value=white),
    ]


def keeping_scale(white=None):
    """One op of each kind whose result is an image on the scale of its input."""
    return [
        *channel_by_channel(white),
        ops.AdjustContrast(1.3),
        ops.AdjustSaturation(1.3),
        ops.AdjustHue(0.2),
        ops.Grayscale(),
        ops.RandomLighting(0.2, max_value=white),
        ops.RandomColorAdjust(0.2, 0.2, 0.2, 0.1),
    ]


def name(op):
    return type(op).__name__


@pytest.mark.parametrize(
    ("dtype", "white"), [("uint16", 65535), ("float16", 1), ("float32", 1), ("float64", 255), ("int32", 255)]
)
def test_every_dtype_shows_the_picture_that_uint8_does(dtype, white):
    image = (DULL * (white / 255)).astype(dtype)
    given = white if dtype.startswith("float") else None
    for op, for_bytes in zip(keeping_scale(given), keeping_scale(), strict=True):
        if dtype == "float16" and name(op) == "RandomSolarize":
            continue  # It is too coarse to tell which side of a threshold a level is on.
        result = op(image, key=1)
        assert result.dtype == dtype
        levels = np.clip(result.astype(float) * (255 / white), 0, 255)
        assert np.abs(levels - for_bytes(DULL, key=1)).max() <= (2.5 if name(op) == name(JITTER) else 1), op


@pytest.mark.parametrize("channels", [1, 2, 5])
@pytest.mark.parametrize("scale", [np.uint8(1), np.float32(1 / 255)], ids=["uint8", "float32"])
def test_any_number_of_channels(channels, scale):
    image = np.concatenate([PHOTO, DULL], axis=-1)[..., :channels] * scale
    for op in channel_by_channel():
        apart = np.stack([op(image[..., c], key=0) for c in range(channels)], axis=-1)
        np.testing.assert_array_equal(op(image, key=0), apart, err_msg=repr(op))


@pytest.mark.parametrize("scale", [np.uint8(1), np.float32(1 / 255)], ids=["uint8", "float32"])
def test_statistics_cross_neither_frames_nor_samples(scale):
    clips = np.array([[PHOTO, DULL], [PHOTO // 5, ~DULL], [DULL, DULL // 2]]) * scale
    for op in keeping_scale():
        alone = [[op(frame, key=ap.random.fold_in(4, i)) for frame in clip] for i, clip in enumerate(clips)]
        together = op.batch(clips, key=4).reshape(np.shape(alone))
        np.testing.assert_allclose(together, alone, atol=1e-5, err_msg=repr(op))
        assert op.batch(clips[:0], key=4).shape[:4] == (0, *clips.shape[1:4])


def test_results_are_new_and_contiguous_whatever_the_input():
    for scale, op in itertools.product([np.uint8(1), np.float32(1 / 255), 1 / 255], keeping_scale()):
        awkward = np.asfortranarray(PHOTO * scale)[::-1, ::-1]
        awkward.flags.writeable = False
        result = op(awkward, key=0)
        assert (result.flags.c_contiguous, result.flags.writeable) == (True, True), op
        np.testing.assert_allclose(result, op(awkward.copy(), key=0), atol=1e-6)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
def test_kernels_match_the_portable_bodies_at_every_edge_of_a_vector(dtype):
    generator = np.random.default_rng(0)
    more = [ops.Grayscale(3), ops.GaussianBlur(31, 9), ops.GaussianBlur((1, 33), 9)]
    for size in [(1, 1), (1, 15), (2, 8), (3, 7), (1, 22), (4, 16), (5, 43), (300, 45)]:
        image = (generator.random((*size, 3)) * {"uint8": 256, "uint16": 65536}.get(dtype, 1)).astype(dtype)
        for op in [*keeping_scale(), *more]:
            [fast], [slow] = NUMPY.call(op, image, key=2), PORTABLE.call(op, image, key=2)
            atol = 1e-5 if dtype == "float32" else 2 if name(op) == name(JITTER) else 1
            np.testing.assert_allclose(np.float64(fast), slow, rtol=0, atol=atol, err_msg=f"{op} {size}")


@pytest.mark.parametrize("shape", [(3, 1, 256), (3, 2, 256), (3, 3, 256)])
def test_lookup_of_every_byte_in_every_lane(shape):
    from arrayprep.functional.primitives.lookup import lookup

    tables = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    images = np.broadcast_to(
        (np.arange(257 * 65) % 257).astype(np.uint8)[:, None], (3, 1, 257 * 65, shape[1])
    )
    expected = tables[np.arange(3)[:, None, None, None], np.arange(shape[1]), images]
    np.testing.assert_array_equal(lookup(images, tables), expected)


@pytest.mark.parametrize("level", [0, 1, 90, 255])
def test_a_flat_image_stays_as_it_is(level):
    flat = np.full((40, 30, 3), level, np.uint8)
    for op in [
        *(ops.AutoContrast(), ops.AutoContrast(10), ops.AutoContrast(ignore=level), ops.Equalize()),
        *(ops.AdjustContrast(9), ops.AdjustSaturation(9), ops.AdjustHue(0.3), ops.AdjustSharpness(9)),
        *(ops.GaussianBlur(size, 20) for size in (1, 3, 31, 99)),
    ]:
        np.testing.assert_array_equal(op(flat), flat, err_msg=repr(op))
        np.testing.assert_allclose(op(flat / 255), flat / 255, atol=1e-9, err_msg=repr(op))


def test_large_factors_clip_and_never_wrap():
    pixels = np.uint8([[[200, 10, 1]] * 3] * 3)
    assert F.adjust_brightness(pixels, 2**24).min() == 255
    assert F.adjust_saturation(pixels, 2**24)[0, 0].tolist() == [255, 0, 0]
    assert F.random_color_adjust(pixels, (2**24,) * 2, (2, 2), key=0)[0, 0, 0] == 255
    assert F.adjust_sharpness(np.pad(np.uint16([[9]]), 1), 2**24)[1, 1] == 65535


@pytest.mark.parametrize("mode", ConvertMode.__members__)
def test_convert_color_does_what_opencv_does_by_that_name(mode):
    source = mode.removeprefix("COLOR_").partition("2")[0]
    image = GREY if source == "GRAY" else np.dstack([PHOTO, GREY])[..., : len(source)]
    for way in (NUMPY, PORTABLE):
        [result] = way.call(ops.ConvertColor(ConvertMode[mode]), image)
        np.testing.assert_allclose(
            result, cv2.cvtColor(image, getattr(cv2, mode)), atol=mode.endswith("GRAY")
        )


@pytest.mark.parametrize("cutoff", [0, 3, 7, 29])
def test_auto_contrast_cuts_where_pillow_does(cutoff):
    ramp = np.arange(50, 150, dtype=np.uint8).reshape(10, 10)
    theirs = np.array(ImageOps.autocontrast(Image.fromarray(ramp), cutoff))  # It rounds down.
    np.testing.assert_allclose(F.auto_contrast(ramp, cutoff), theirs + 0.5, atol=0.5)
    np.testing.assert_allclose(F.auto_contrast(ramp / 255, cutoff) * 255, theirs + 0.5, atol=0.501)


def test_equalize_keeps_differences_finer_than_a_bin():
    assert np.all(np.diff(F.equalize(np.linspace(0, 1, 5000)[None])) > 0)


def test_hsv_there_and_back():
    np.testing.assert_allclose(F.hsv_to_rgb(F.rgb_to_hsv(PHOTO, True), True), PHOTO, atol=1e-3)
    np.testing.assert_allclose(F.hsv_to_rgb(np.array([[[-2 / 3, 1, 1]]]), True), [[[0, 1, 0]]], atol=1e-9)


def test_normalize_pad_of_other_layouts():
    grey = np.stack([(GREY - 4.0) / 2, np.zeros(GREY.shape)])
    np.testing.assert_array_equal(F.normalize_pad(GREY, [4], [2], is_hwc=False), grey)
    np.testing.assert_array_equal(F.normalize_pad(GREY, [4], [2]), grey.transpose(1, 2, 0))
    planes = ops.Compose([ops.HWC2CHW(), ops.NormalizePad(MEAN, STD, is_hwc=False)])(PHOTO)
    np.testing.assert_allclose(planes, F.normalize_pad(PHOTO, MEAN, STD).transpose(2, 0, 1), atol=1e-6)


def test_jitter_is_its_noted_adjustments_in_its_noted_order():
    orders = set()
    for key in range(150):
        with listening() as notes:
            result = JITTER(PHOTO, key=key)
        [(_, drawn)] = notes
        expected = PHOTO
        for kind in drawn["order"]:
            expected = getattr(F, f"adjust_{kind}")(expected, drawn[kind])
        np.testing.assert_allclose(result, np.int16(expected), atol=2)
        orders.add(tuple(drawn["order"]))
    assert len(orders) == 24


def test_two_views_with_one_key_get_the_same_jitter():
    first, second = JITTER(PHOTO, PHOTO[::-1], key=5)
    np.testing.assert_array_equal(first, second[::-1])
    np.testing.assert_array_equal(first, JITTER(PHOTO, key=5))
    assert not np.array_equal(first, JITTER(PHOTO, key=6))


def test_jitter_changes_only_the_tones_of_a_grey_image():
    np.testing.assert_allclose(
        JITTER(GREY, key=3), np.int16(JITTER(np.dstack([GREY] * 3), key=3)[..., 0]), atol=1
    )


def test_a_batch_draws_for_each_sample_and_notes_it():
    with listening() as notes:
        results = ops.RandomInvert().batch(np.zeros((64, 2, 2), np.uint8), key=0)
    assert notes == [("RandomInvert", {"applied": (results[:, 0, 0] == 255).tolist()})]
    assert set(results.flat) == {0, 255}


def test_a_run_of_pointwise_ops_is_one_lookup_with_the_stepwise_result(monkeypatch):
    from arrayprep.functional.stages import plan

    steps = [ops.AdjustBrightness(1.2), ops.RandomLighting(), ops.RandomInvert(), ops.RandomPosterize((2, 7))]
    batch, calls, lookup = np.stack([PHOTO, DULL, ~PHOTO]), [], plan.lookup
    stepwise = ops.Compose([member for step in steps for member in (step, np.copy)])
    fused = ops.Compose([member for step in steps for member in (step, ops.AdjustGamma(1))])
    expected = stepwise.batch(batch, key=2)
    np.testing.assert_allclose(JIT.call(fused.batch, batch, key=2)[0], expected)
    monkeypatch.setattr(plan, "lookup", lambda *arguments: calls.append(1) or lookup(*arguments))
    np.testing.assert_array_equal(fused.batch(batch, key=2), expected)
    assert len(calls) == 1


DIFFERENTIABLE = [
    *keeping_scale(1),
    ops.RgbToHsv(True),
    ops.HsvToRgb(True),
    ops.NormalizePad([0.5], [0.2]),
    ops.LinearTransformation(np.tri(48), np.ones(48)),
]


@pytest.mark.parametrize("op", DIFFERENTIABLE, ids=name)
def test_gradients_are_finite_and_right(op):
    generator = np.random.default_rng(3)
    photo, direction = generator.uniform(0.1, 0.9, (2, 4, 4, 3))
    weights = generator.random(op(photo, key=0).shape)
    gradient = jax.jit(jax.grad(lambda x: (op(x, key=0) * weights).sum()))
    greys = np.repeat(np.linspace(0, 1, 16).reshape(4, 4, 1), 3, axis=-1)
    for image in [greys, greys * 1e-30, *(np.full((4, 4, 3), level) for level in (0.0, 0.4, 1.0))]:
        assert np.isfinite(gradient(jnp.asarray(image))).all()
    step = 1e-3 if name(op) == "NormalizePad" else 1e-7  # Its result is float32.
    ahead, behind = ((op(photo + s * direction, key=0) * weights).sum() for s in (step, -step))
    slope = (gradient(jnp.asarray(photo)) * direction).sum()
    assert slope == pytest.approx((ahead - behind) / (2 * step), rel=2e-3, abs=1e-3)


def test_pil_in_gives_pil_out_where_mindspore_does():
    image = Image.fromarray(PHOTO)
    assert (JITTER(image).mode, F.grayscale(image).mode) == ("RGB", "L")
    assert F.grayscale(image.convert("RGBA"), 3).mode == F.grayscale(image.convert("L"), 3).mode == "RGB"
    assert isinstance(F.posterize(image, 3), np.ndarray)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ops.AutoContrast(50), ValueError, "cutoff must be .* below 50"),
        (lambda: ops.AutoContrast(ignore=[0, 256]), ValueError, r"ignore\[1\] must be from 0 to 255"),
        (lambda: ops.GaussianBlur((3, 4)), ValueError, r"kernel_size\[1\] must be odd"),
        (lambda: ops.GaussianBlur(2**30 + 1), ValueError, "kernel_size must be from 1 to"),
        (lambda: ops.Grayscale(2), ValueError, "num_output_channels must be 1 or 3"),
        (lambda: ops.Invert(max_value=0), ValueError, "max_value must be above 0"),
        (lambda: ops.RandomPosterize((5, 2)), ValueError, "bits .* min <= max"),
        (lambda: ops.RandomColorAdjust(hue=0.6), ValueError, "hue must be from 0 to 0.5"),
        (lambda: ops.NormalizePad([1], [1], "int8"), ValueError, "dtype must be one of"),
        (lambda: ops.LinearTransformation(np.eye(3), np.ones(2)), ValueError, r"mean_vector .* \(3,\)"),
        (lambda: ops.LinearTransformation([[np.nan]], [0]), ValueError, "must not hold NaN"),
        (lambda: F.linear_transformation(GREY, np.eye(3), np.ones(3)), ValueError, "holds 551 values"),
        (lambda: F.adjust_hue(PHOTO.transpose(2, 0, 1), 0.1), ValueError, r"3 channel.* \(3, 19, 29\)"),
        (lambda: F.random_invert(np.dstack([PHOTO, GREY]), 0.0, key=0), ValueError, "may be alpha"),
        (lambda: JITTER(PHOTO[..., :2]), ValueError, "1 or 3 channel"),
        (lambda: F.convert_color(PHOTO, ConvertMode.COLOR_GRAY2RGB), ValueError, "1 channel"),
        (lambda: F.rgb_to_hsv(FLOATS), TypeError, "is_hwc=False"),
        (lambda: F.hsv_to_rgb(PHOTO, True), TypeError, "expected floats"),
        (lambda: F.adjust_brightness(GREY > 9, 2), TypeError, "bool"),
        (lambda: F.adjust_brightness(Image.new("RGBA", (2, 2)), 2), TypeError, "PIL mode RGBA"),
        (lambda: F.grayscale(Image.new("CMYK", (2, 2))), TypeError, "PIL mode CMYK"),
        (lambda: F.gaussian_blur(Image.new("P", (2, 2)), 3), TypeError, "mode P"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
