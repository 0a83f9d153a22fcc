"""Where the erasing ops paint, and whether mixed labels tell the truth about mixed images."""

import pickle

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness.backends import JAX, JIT, NUMPY, PORTABLE
from harness.images import CLIP, FLOATS, MEAN, PHOTO, STD
from scipy import stats

from arrayprep import ImageBatchFormat, functional as F, ops
from arrayprep._core import draws
from arrayprep._core.notes import listening
from arrayprep.functional.vision.occlusion.beta import beta_quantiles

NHWC, NCHW = ImageBatchFormat
ERASERS = [
    ops.Erase(2, 3, 5, 7, 9),
    ops.CutOut(15, 4),
    ops.RandomErasing(1.0, value=9, is_hwc=True),
    ops.RandomErasing(1.0, value="random", is_hwc=True),
]
MIXERS = [ops.MixUpBatch(2.0), ops.MixUp(6, 2.0), ops.CutMixBatch(NHWC)]
# Image i is filled with its own label, so that the mean of a mixed image is its mixed label.
LABELS = np.eye(6, dtype=np.float32)
IMAGES = np.broadcast_to(LABELS[:, None, None], (6, 9, 14, 6)).copy()

each_mixer = pytest.mark.parametrize("op", MIXERS, ids=repr)
each_host_path = pytest.mark.parametrize("path", [NUMPY, PORTABLE], ids=["kernels", "portable"])


def drawn(op, *inputs, key):
    with listening() as notes:
        result = op(*inputs, key=key)
    return result, notes[0].values


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float16", "float32", "float64"])
@pytest.mark.parametrize("shape", [(11, 13), (11, 13, 1), (11, 13, 5), (2, 11, 13, 2)], ids=str)
def test_any_dtype_and_channels(dtype, shape):
    image = np.random.default_rng(0).integers(10, 200, shape).astype(dtype)
    for op in ERASERS:
        [fast], [slow] = (path.call(op, image, key=1) for path in (NUMPY, PORTABLE))
        np.testing.assert_array_equal(fast, slow, strict=True)
        assert (fast.dtype, fast.shape) == (image.dtype, shape)
        assert (fast != image).any()
    images = np.stack([image, image // 2, image // 3])
    for op in MIXERS:
        fast, slow = (path.call(op, images, np.eye(3), key=1) for path in (NUMPY, PORTABLE))
        np.testing.assert_allclose(fast[0], slow[0], rtol=1e-6, atol=int("int" in dtype))
        assert (fast[0].dtype, fast[0].shape, fast[1].dtype) == (image.dtype, images.shape, np.float32)


def test_a_box_outside_the_image_erases_nothing():
    np.testing.assert_array_equal(F.erase(PHOTO, 2**31 - 1, 0, 2**31 - 1, 4), PHOTO)


@pytest.mark.parametrize("op", ERASERS, ids=repr)
def test_an_empty_batch_and_a_constant_image_under_jit(op):
    assert op.batch(CLIP[:0]).shape == (0, 19, 29, 3)
    np.testing.assert_array_equal(jax.jit(lambda key: op(PHOTO, key=key))(4), op(PHOTO, key=4))


def test_cut_out_zeroes_the_squares_that_it_reports():
    results, values = drawn(ops.CutOut(3, 2).batch, np.ones((300, 5, 7)), key=0)
    tops, lefts = np.array(values["top"]), np.array(values["left"])
    assert (set(tops.flat), set(lefts.flat)) == (set(range(-3, 6)), set(range(-3, 8)))
    expected = np.ones((300, 11, 13))
    for i, k in np.ndindex(tops.shape):
        expected[i, tops[i, k] + 3 :, lefts[i, k] + 3 :][:3, :3] = 0
    np.testing.assert_array_equal(results, expected[:, 3:-3, 3:-3])


def test_random_erasing_draws_as_asked():
    op = ops.RandomErasing(0.3, (0.05, 0.1), (0.5, 4.0), value=1)
    results, values = drawn(op.batch, np.zeros((3000, 1, 90, 100), np.uint8), key=0)
    top, left, height, width = map(np.array, values.values())
    np.testing.assert_array_equal(results.sum(axis=(1, 2, 3)), height * width)
    hit = height > 0
    assert hit.mean() == pytest.approx(0.3, abs=0.03)
    assert stats.kstest((height * width)[hit] / 9000, "uniform", (0.05, 0.05)).statistic < 0.06
    assert stats.kstest(width[hit] / height[hit], "uniform", (0.5, 3.5)).statistic < 0.06
    assert (top[hit].min(), left[hit].min(), (top + height).max(), (left + width).max()) == (0, 0, 90, 100)


def test_random_erasing_gives_up_on_a_box_that_never_fits():
    np.testing.assert_array_equal(F.random_erasing(FLOATS, 1.0, (1, 1), is_hwc=True, key=0), FLOATS)


@pytest.mark.parametrize("value", [(1, 2, 3), 7])
def test_both_layouts_get_the_same_box(value):
    last = F.random_erasing(CLIP, 1.0, value=value, is_hwc=True, key=0)
    first = F.random_erasing(np.moveaxis(CLIP, -1, 1), 1.0, value=value, key=0)
    np.testing.assert_array_equal(np.moveaxis(first, 1, -1), last)


@pytest.mark.parametrize(
    ("dtype", "law"),
    [("float32", stats.norm()), ("uint8", stats.uniform(0, 256)), ("uint16", stats.uniform(0, 2**16))],
)
def test_noise_suits_the_dtype(dtype, law):
    op = ops.RandomErasing(1.0, (0.5, 0.5), (1, 1), "random")
    result, box = drawn(op, np.zeros((3, 99, 99), dtype), key=0)
    noise = result[:, box["top"] :, box["left"] :][:, : box["height"], : box["width"]].astype(float)
    assert stats.kstest(noise.ravel(), law.cdf).statistic < 0.02
    for axis in range(3):
        assert abs(np.corrcoef(noise.ravel(), np.roll(noise, 1, axis).ravel())[0, 1]) < 0.03


@each_host_path
@pytest.mark.parametrize(
    "layout", [np.copy, np.asfortranarray, lambda x: x.copy()[::-1], lambda x: x[..., 0].copy()]
)
def test_inplace_writes_to_the_input(path, layout):
    for erase in (
        lambda x, inplace: F.erase(x, 1, 2, 3, 4, 9, inplace),
        lambda x, inplace: F.random_erasing(x, 1.0, value="random", inplace=inplace, is_hwc=True, key=0),
    ):
        image = layout(PHOTO)
        with path.context():
            expected = erase(image, False)
            assert (image != expected).any()
            assert np.shares_memory(erase(image, True), image)
        np.testing.assert_array_equal(image, expected)


@pytest.mark.parametrize("path", [NUMPY, JAX, JIT], ids=lambda path: path.name)
def test_inplace_on_a_read_only_array_makes_a_copy(path):
    assert path.call(ops.Erase(0, 0, 1, 1, 9, True), np.uint8([[1, 2]]))[0].tolist() == [[9, 2]]


@pytest.mark.parametrize(
    "before",
    [ops.Crop((0, 0), (19, 29)), ops.RandomHorizontalFlip(0), ops.Normalize(MEAN, STD, is_hwc=True)],
    ids=repr,
)
def test_a_chain_reuses_only_its_own_pixels(before):
    image = PHOTO.copy()
    expected = np.array(before(image))
    expected[:2, :3] = 5
    np.testing.assert_array_equal(ops.Compose([before, ops.Erase(0, 0, 2, 3, 5)])(image), expected)
    np.testing.assert_array_equal(image, PHOTO)


@pytest.mark.parametrize("alpha", [1e-30, 1e-3, 0.05, 0.2, 1, 8, 1e4])
def test_weights_follow_the_beta_law(alpha):
    expected = stats.beta.ppf(draws.quantiles(), alpha, alpha)
    np.testing.assert_allclose(beta_quantiles(alpha), expected, rtol=0, atol=1e-4)
    labels = F.mix_up(np.zeros((2000, 1, 1)), np.eye(2)[np.arange(2000) % 2], 2000, alpha, key=0)[1]
    assert labels[::2, 0].var() == pytest.approx(stats.beta.var(alpha, alpha), rel=0.15)


@each_mixer
def test_labels_tell_what_the_images_hold(op, backend):
    images, labels = backend.call(op, IMAGES, LABELS, key=2)
    np.testing.assert_allclose(images.mean(axis=(1, 2), dtype=float), labels, atol=1e-6)
    np.testing.assert_allclose(labels.sum(axis=1), 1, atol=1e-6)
    assert labels.diagonal().min() < 0.9


@each_mixer
@pytest.mark.parametrize("wrap", [lambda f: f, jax.jit], ids=["numpy", "jit"])
def test_named_labels_are_mixed_too(op, wrap):
    chain = ops.Compose([ops.HorizontalFlip(), op])
    mixed = wrap(chain)(image=IMAGES, labels=LABELS, index=np.arange(6), key=2)
    np.testing.assert_allclose(mixed["image"].mean(axis=(1, 2)), mixed["labels"], atol=1e-5)
    assert mixed["labels"].diagonal().min() < 0.9
    assert mixed["index"].tolist() == list(range(6))


@each_mixer
def test_targets_that_cannot_be_mixed_are_refused(op):
    others = {
        "boxes": np.ones((1, 4)),
        "mask": IMAGES[0, ..., 0],
        "masks": IMAGES[..., 0],
        "keypoints": [[1, 2]],
    }
    for name, value in others.items():
        with pytest.raises(TypeError, match=f"{name} would no longer match"):
            op(image=IMAGES, labels=LABELS, **{name: value})
    with pytest.raises(TypeError, match="needs the target 'labels'"):
        op(image=IMAGES, classes=LABELS)


def test_mix_up_batch_has_one_weight_and_any_partner():
    partners = set()
    for key in range(60):
        (_, labels), values = drawn(ops.MixUpBatch(), IMAGES[:3], LABELS[:3], key=key)
        weight, partner = values["weight"][0], values["partner"]
        np.testing.assert_allclose(labels, weight * LABELS[:3] + (1 - weight) * LABELS[partner], atol=1e-6)
        partners.add(tuple(partner))
    assert len(partners) == 6


def test_mix_up_pairs_each_image_with_the_next_and_takes_a_short_batch():
    labels = F.mix_up(IMAGES, LABELS, 8, 5.0, key=0)[1]
    np.testing.assert_array_equal(labels > 0, LABELS + np.roll(LABELS, -1, axis=0))
    assert len(set(labels.diagonal())) == 6


@pytest.mark.parametrize("path", [NUMPY, PORTABLE], ids=["kernels", "portable"])
def test_blended_bytes_are_rounded(path):
    images = np.stack(np.indices((256, 256), np.uint8))
    for key in range(8):
        mixed, labels = path.call(ops.MixUp(2, 0.3), images, np.eye(2), key=key)
        assert np.abs(mixed - np.tensordot(labels.astype(float), images, 1)).max() < 0.51


def test_mix_up_can_remember_the_previous_batch():
    op = ops.MixUp(3, 5.0, is_single=False)
    first = op(IMAGES[:3], LABELS[:3])
    np.testing.assert_array_equal(first[0], IMAGES[:3])
    first[0][...] = 7
    images, labels = op(IMAGES[4:], LABELS[4:])
    np.testing.assert_array_equal(labels > 0, LABELS[:2] + LABELS[4:])
    np.testing.assert_allclose(images[:, 0, 0], labels, atol=1e-6)
    assert op(IMAGES[:3], LABELS[:3])[1][2].nonzero()[0].tolist() == [0, 2, 4]
    with pytest.raises(ValueError, match="with the previous"):
        op(IMAGES[:3, 1:], LABELS[:3])
    with pytest.raises(TypeError, match="cannot be traced"):
        jax.jit(op)(IMAGES[:3], LABELS[:3], key=0)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(op))(IMAGES[3:], LABELS[3:])[1], LABELS[3:])


def test_cut_mix_in_both_layouts_and_for_some_images():
    last, labels = F.cut_mix_batch(IMAGES, LABELS, NHWC, key=0)
    first, same = F.cut_mix_batch(np.moveaxis(IMAGES, -1, 1), LABELS, NCHW, key=0)
    np.testing.assert_array_equal(np.moveaxis(first, 1, -1), last)
    np.testing.assert_array_equal(same, labels)
    labels = F.cut_mix_batch(np.zeros((1000, 20, 20)), np.eye(1000), NHWC, 9.0, 0.3, key=0)[1]
    assert (labels.diagonal() < 1).mean() == pytest.approx(0.3, abs=0.05)


@each_mixer
@each_host_path
def test_a_batch_of_one_image_or_none_stays_as_it_is(op, path):
    for count in (0, 1):
        images, labels = path.call(op, CLIP[:count], LABELS[:count], key=0)
        np.testing.assert_array_equal(images, CLIP[:count], strict=True)
        np.testing.assert_allclose(labels, LABELS[:count], atol=1e-7)


@pytest.mark.parametrize("op", ERASERS[1:], ids=repr)
def test_the_gradient_is_zero_just_where_pixels_were_erased(op):
    gradient = jax.jit(jax.grad(lambda x: op(x, key=1).sum()))(jnp.asarray(FLOATS) + 10)
    np.testing.assert_array_equal(gradient, op(FLOATS + 10, key=1) == FLOATS + 10)


@each_mixer
def test_the_gradient_of_a_mix_is_each_images_share(op):
    gradient = jax.jit(jax.grad(lambda x: op(x, LABELS, key=1)[0].sum()))(jnp.asarray(IMAGES))
    np.testing.assert_allclose(gradient.mean(axis=(1, 2, 3)), op(IMAGES, LABELS, key=1)[1].sum(0), atol=1e-4)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ops.RandomErasing(value="noise"), ValueError, "value must be .*'random'"),
        (lambda: ops.MixUpBatch(0), ValueError, "alpha must be above 0"),
        (lambda: F.erase(PHOTO, 0, 0, 1, 1, 0.5), ValueError, "value .* cannot be stored .* uint8"),
        (lambda: F.random_erasing(PHOTO[:9], value=(1, 2, 3), key=0), ValueError, "9 channels"),
        (lambda: ops.MixUpBatch()(IMAGES), TypeError, "images and their labels"),
        (lambda: ops.MixUpBatch()(IMAGES, np.arange(6)), ValueError, "OneHot"),
        (lambda: ops.MixUpBatch()(IMAGES, LABELS[1:]), ValueError, "one label for each image"),
        (lambda: ops.MixUpBatch().batch(IMAGES, LABELS), ValueError, "rather than its batch method"),
        (lambda: ops.MixUpBatch()(IMAGES > 0, LABELS), TypeError, "bool images"),
        (lambda: ops.MixUpBatch()(IMAGES, [["a"]] * 6), TypeError, "labels of real numbers"),
        (lambda: ops.MixUp(4, 1.0)(IMAGES, LABELS), ValueError, "batch_size is 4"),
        (lambda: F.mix_up(IMAGES, LABELS, 6, 1.0, False, key=0), ValueError, "only ops.MixUp"),
    ],
)
def test_mistakes_are_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()
