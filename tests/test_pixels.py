"""What the draws of noise, channel ops, dropout and token masks must be like."""

from collections import Counter

import jax
import numpy as np
import pytest
from harness.backends import PORTABLE
from harness.images import GREY, PHOTO, encoded
from PIL import Image
from scipy import ndimage, stats

import arrayprep as ap
from arrayprep import functional as F, ops
from arrayprep.random import Integers, OneOf, Uniform

FLAT = np.full((100, 120, 3), 0.5, np.float32)
ONES = np.ones((40, 50), np.uint8)


def many(op, image, count=600):
    return op.batch(np.broadcast_to(image, (count, *image.shape)), key=0)


def fits(values, distribution):
    return stats.kstest(np.ravel(values), distribution.cdf).pvalue > 1e-3


def test_gaussian_noise_is_normal_and_independent():
    noise = F.gaussian_noise(FLAT, 0.05, 0.1, key=0) - FLAT
    assert fits(noise, stats.norm(0.1, 0.05))
    centred = (noise.ravel() - 0.1) / 0.05
    assert all(abs(np.mean(centred[lag:] * centred[:-lag])) < 0.025 for lag in (1, 2, 3, 4, 360, 2048))
    assert not np.ptp(F.gaussian_noise(FLAT, per_channel=False, key=0), axis=-1).any()
    assert F.gaussian_noise(FLAT, 1, key=0).max() == 1 < F.gaussian_noise(FLAT, 1, clip=False, key=0).max()


@pytest.mark.parametrize("per_channel", [True, False])
@pytest.mark.parametrize("per_pixel", [True, False])
def test_factors_are_uniform_and_shared_as_asked(per_channel, per_pixel):
    op = ops.MultiplicativeNoise((0.5, 1.5), per_channel=per_channel, per_pixel=per_pixel)
    factors = many(op, FLAT[:2, :2]) / 0.5
    assert fits(factors[:, 0, 0, 0], stats.uniform(0.5, 1))
    assert (np.ptp(factors, axis=3).any(), np.ptp(factors, axis=(1, 2)).any()) == (per_channel, per_pixel)


def test_salt_and_pepper_hit_their_shares_of_whole_pixels():
    noisy = many(ops.SaltAndPepper(0.002, 0.25), FLAT, 50)
    assert not np.ptp(noisy, axis=-1).any()
    assert [np.mean(noisy == 1), np.mean(noisy == 0)] == pytest.approx([0.0005, 0.0015], rel=0.2)


@pytest.mark.parametrize(
    "op", [ops.GaussianNoise(per_channel=False), ops.GaussianNoise(), ops.SaltAndPepper()]
)
def test_noise_goes_on_past_a_block_of_the_kernel(op):
    np.testing.assert_allclose(op(FLAT, key=1), PORTABLE.call(op, FLAT, key=1)[0], atol=1e-6)


def test_every_order_and_choice_of_channels_is_as_likely():
    for op, channels, outcomes in [(ops.ChannelShuffle(), 3, 6), (ops.ChannelDropout(2), 4, 6)]:
        results = many(op, np.arange(1, channels + 1, dtype=np.uint8)[None, None])
        counts = Counter(map(bytes, results))
        assert len(counts) == outcomes
        assert stats.chisquare(list(counts.values())).pvalue > 1e-3


def test_photometric_distortion_runs_what_it_drew():
    op, image, drawn = ops.RandomPhotometricDistort(prob=0.4), PHOTO / np.float32(255), []
    for i, result in enumerate(many(op, image, 200)):
        [(_, values)] = op.draws(image, key=ap.random.fold_in(0, i))
        late = (
            ["contrast", "saturation", "hue"]
            if values["early_contrast"]
            else ["saturation", "hue", "contrast"]
        )
        expected = image
        for name in ["brightness", *late]:
            expected = getattr(F, f"adjust_{name}")(expected, values[name])
        np.testing.assert_allclose(result, expected[..., values["channels"]], atol=1e-5)
        drawn.append([values["hue"] != 0, values["contrast"] != 1, values["early_contrast"]])
    assert np.mean(drawn, axis=0) == pytest.approx([0.4, 0.4, 0.5], abs=0.11)


@pytest.mark.parametrize(
    ("kind", "reference"),
    [
        (ops.BoxBlur, lambda size: ndimage.uniform_filter(GREY * 1.0, size, mode="mirror")),
        (ops.MedianBlur, lambda size: ndimage.median_filter(GREY, size, mode="nearest")),
        (ops.MotionBlur, lambda size: ndimage.uniform_filter1d(GREY * 1.0, size, mode="mirror")),
        (ops.GaussianBlur, lambda size: F.gaussian_blur(GREY, size)),
    ],
)
def test_a_drawn_kernel_size_is_the_one_used_under_jit_too(kind, reference):
    op, images = kind(OneOf([1, 3, 5])), np.stack([GREY] * 8)
    sizes = [op.draws(GREY, key=ap.random.fold_in(0, i))[0].values["kernel_size"] for i in range(8)]
    assert len(set(sizes)) == 3
    for batch in (op.batch(images, key=0), jax.jit(op.batch)(images, key=ap.random.key(0))):
        np.testing.assert_allclose(np.float32(batch), list(map(reference, sizes)), atol=1)


@pytest.mark.parametrize("size", [(1, 1), (5, 4), (9, 5), (16, 16), (17, 33), (14, 18)])
def test_the_portable_jpeg_is_libjpegs_to_the_bit(size):
    image = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    for quality in (1, 49, 100):
        expected = F.decode(np.frombuffer(encoded(image, "JPEG", quality=quality), np.uint8))
        np.testing.assert_array_equal(PORTABLE.call(ops.JpegCompression(quality), image)[0], expected)


def test_erasing_can_draw_log_uniform_ratios_and_share_the_area():
    op, blank = (
        ops.RandomErasing(1.0, (0.04, 0.04), (0.25, 4), log_ratio=True, count=Integers(1, 4)),
        np.zeros((1, 900, 900), bool),
    )
    drawn = [op.draws(blank, key=key)[0].values for key in range(150)]
    heights, widths = (np.array([values[name] for values in drawn]) for name in ("height", "width"))
    assert (np.count_nonzero(heights, axis=1) == [values["count"] for values in drawn]).all()
    assert (heights * widths).sum(axis=1) == pytest.approx(0.04 * blank.size, rel=0.02)
    assert fits(np.log2(widths[:, 0] / heights[:, 0]), stats.uniform(-2, 4))


def test_a_random_colour_fills_its_box_evenly():
    op = ops.RandomErasing(1.0, (0.1, 0.1), (1, 1), "random_color")
    erased = many(op, np.full((3, 8, 8), np.nan, np.float32))
    assert (np.nanmin(erased, axis=(2, 3)) == np.nanmax(erased, axis=(2, 3))).all()
    assert fits(np.nanmin(erased, axis=(2, 3)), stats.norm())


def test_holes_are_where_the_draw_says_and_reach_every_edge():
    op, drawn = ops.CoarseDropout(Integers(0, 4), (2, 5), (45, 99), in_pixels=True), []
    for key in range(200):
        [(_, values)], expected = op.draws(ONES, key=key), ONES.copy()
        boxes = values["edges"][: values["holes"]]
        for top, left, bottom, right in boxes:
            expected[top:bottom, left:right] = 0
        np.testing.assert_array_equal(op(ONES, key=key), expected)
        drawn.extend(boxes)
    top, left, bottom, right = np.transpose(drawn)
    assert (set(bottom - top), set(right - left)) == ({2, 3, 4, 5}, set(range(45, 51)))
    assert (top.min(), left.min(), bottom.max(), right.max()) == (0, 0, 40, 50)


def test_a_hole_takes_a_share_of_each_side_and_noise_spans_the_tones():
    holes = many(ops.CoarseDropout(1, (0.1, 0.2), (0.5, 0.5)), ONES) == 0
    assert set(holes.sum(axis=(1, 2))) == {25 * height for height in range(4, 8)}
    assert fits(F.coarse_dropout(FLAT, 1, (1, 1), (1, 1), "random", max_value=3, key=0), stats.uniform(0, 3))


@pytest.mark.parametrize(
    ("options", "rows", "columns"),
    [
        ({"cells": (4, 3)}, [10] * 4, [16, 17, 17]),
        ({"cell_size": 12}, [13, 13, 14], [12, 12, 13, 13]),
        ({}, [4] * 10, [5] * 10),
    ],
)
def test_a_grid_has_a_hole_in_each_cell(options, rows, columns):
    hidden = many(ops.GridDropout(0.6, **options), ONES, 50) == 0
    area = sum(int(0.6 * side) for side in rows) * sum(int(0.6 * side) for side in columns)
    assert set(hidden.sum(axis=(1, 2))) == {area}
    assert len(set(map(bytes, hidden))) == 50
    regular = F.grid_dropout(ONES, 0.6, offset=(0, 0), **options, key=0) == 0
    assert ndimage.label(regular)[1] == len(rows) * len(columns)


@pytest.mark.parametrize("kind", [ops.CoarseDropout, ops.GridDropout])
def test_masks_get_the_holes_only_if_asked(kind):
    targets = {
        "image": FLAT[:40, :50],
        "mask": ONES,
        "masks": np.stack([ONES > 0] * 2),
        "boxes": [[1, 2, 3, 4]],
    }
    op = kind(mask_fill=255)
    for out in (
        op(**targets, key=0),
        op.batch(**{name: np.stack([x] * 3) for name, x in targets.items()}, key=0),
    ):
        hidden = out["image"][..., 0] == 0
        assert hidden.any()
        np.testing.assert_array_equal(out["mask"], np.where(hidden, 255, 1))
        np.testing.assert_array_equal(out["masks"][..., 1, :, :], ~hidden)
    assert (kind()(**targets, key=0)["mask"] == 1).all()
    assert len(op.draws(**targets, key=0)) == len(op.draws(targets["image"], key=0))


@pytest.mark.parametrize(("blocks", "edges"), [(False, (160, 190)), (True, (10, 60))])
def test_token_masks_hide_an_exact_number_scattered_or_in_blocks(blocks, edges):
    hidden = many(ops.TokenMask(1, 0.4, blocks=blocks), ONES[:14, :14], 100)[1].reshape(-1, 14, 14)
    assert set(hidden.sum(axis=(1, 2))) == {79}
    assert hidden.any(axis=0).all()
    assert edges[0] < (np.diff(hidden, axis=1).sum() + np.diff(hidden, axis=2).sum()) / 100 < edges[1]


def test_tokens_and_their_mask_come_as_named_targets_in_either_layout():
    steps, image = [ops.TokenMask(4, 0.3), ops.Patchify(4)], PHOTO[:8, :20]
    out = ops.Compose(steps)(image=image, key=0)
    assert out["image"][~out["token_mask"]].shape == (7, 48)
    planar = ops.Compose(steps, channels_first=True)(image=image.transpose(2, 0, 1), key=0)
    assert all((planar[name] == out[name]).all() for name in out)


@pytest.mark.parametrize("op", [ops.BrightnessContrast(0.1, [1, 0.5, 2]), ops.Clahe(), ops.JpegCompression()])
def test_a_large_image_of_sixteen_bits_looks_like_bytes(op):
    image = np.tile(PHOTO, (9, 7, 1))  # Several bands.
    np.testing.assert_allclose(op(image * np.uint16(257)) / 257, op(image), atol=0.51)


def test_a_pil_image_comes_back_as_one():
    for op in (ops.ShiftHsv(0.1), ops.GaussianNoise(), ops.MedianBlur(), ops.JpegCompression(), ops.Clahe()):
        result = op(Image.fromarray(PHOTO), key=0)
        assert isinstance(result, Image.Image)
        np.testing.assert_array_equal(result, op(PHOTO, key=0))


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: ops.BoxBlur(Integers(3, 8)), "kernel_size must be odd"),
        (lambda: jax.jit(F.median_blur)(GREY, 3), "kernel_size cannot be traced"),
        (lambda: ops.ChannelDropout(Integers(1, 4))(PHOTO), "dropping 3 channel"),
        (lambda: ops.BrightnessContrast([0, 0])(PHOTO), "2 channel"),
        (lambda: ops.CoarseDropout(1, (8, 16)), r"height\[0\] must be from 0 to 1"),
        (lambda: ops.CoarseDropout(fill_value=300)(PHOTO), "fill_value .* cannot be stored"),
        (lambda: ops.GridDropout(cells=2, cell_size=2), "not both"),
        (lambda: ops.Downscale(Uniform(0.5, 2)), "scale must be from"),
        (lambda: ops.JpegCompression()(np.zeros((8, 8, 4))), "1 or 3 channel"),
        (lambda: ops.Patchify(4)(PHOTO), r"do not fill an image of size \(19, 29\)"),
        (lambda: ops.AugMix()(image=PHOTO, mask=GREY), "mask cannot follow"),
        (lambda: ops.TimmRandAugment(operations=["Rotate"]), "must be one of .*'rotate'"),
        (lambda: ops.TimmRandAugment(operations=["invert"], weights=[1]), "2 different operations"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(run, message):
    with pytest.raises((TypeError, ValueError), match=message):
        run()
