"""Each rule for Albumentations, against Albumentations."""

import random
import warnings

import albumentations as alb
import cv2
import numpy as np
import pytest
from harness.converted import (
    MEDIUM,
    SMALL,
    Check,
    assert_same,
    checks,
    convert,
    differing,
    objects_in,
    rules_used,
)

import arrayprep as ap
from arrayprep.converting.albumentations import LIBRARY

warnings.filterwarnings("ignore", ".*(is an alias for|special case of|specialized version of)")

WARP = {"share": 0.98, "within": 2}
FILLS = {"fill": (10, 200, 30), "fill_mask": 255}
MIRRORED = {"border_mode": cv2.BORDER_REFLECT_101}
# OpenCV keeps the hue of bytes in 180 steps, which costs it several levels in each conversion.
HUE = {"within": 5, "share": 0.99}


def with_boxes(*steps, rules=None, **options):
    return Check(alb.Compose(list(steps), alb.BboxParams("pascal_voc", ["labels"], **rules or {})), **options)


def on_floats(*steps, **options):
    return Check(alb.Compose([alb.ToFloat(), *steps]), level=1 / 255, **options)


def twice(value):
    return value, value


FIXED = checks(
    alb.NoOp(p=1),
    alb.Sequential([alb.HorizontalFlip(p=1), alb.Transpose(p=1), alb.TimeReverse(p=1)], p=1),
    alb.VerticalFlip(p=1),
    alb.Resize(51, 70),
    alb.Resize(51, 200, cv2.INTER_CUBIC),
    alb.Resize(51, 70, cv2.INTER_AREA),
    alb.Resize(51, 70, cv2.INTER_NEAREST),
    alb.LongestMaxSize(90),
    alb.LongestMaxSize(max_size_hw=(51, None)),
    alb.SmallestMaxSize(70, interpolation=cv2.INTER_CUBIC),
    alb.SmallestMaxSize(max_size_hw=(50, 120)),
    alb.RandomScale(twice(-0.37), p=1),
    alb.Pad((1, 2, 3, 4), **FILLS),
    alb.Pad((3, 8), fill=99),
    alb.PadIfNeeded(121, 100, **FILLS),
    alb.PadIfNeeded(None, None, 32, 50, "bottom_right", cv2.BORDER_REFLECT),
    alb.PadIfNeeded(130, 170, position="top_right", border_mode=cv2.BORDER_REPLICATE),
    alb.CenterCrop(41, 44),
    alb.CenterCrop(121, 44, True, **MIRRORED),
    alb.RandomCrop(121, 160, True, "bottom_left", **FILLS),
    alb.Crop(10, 20, 90, 50),
    alb.RandomResizedCrop((30, 40), (1, 1), (1, 1)),
    Check(alb.Rotate(twice(25), p=1, **FILLS), **WARP),
    Check(alb.Rotate(twice(-130), cv2.INTER_CUBIC, p=1, **MIRRORED), **WARP),
    Check(alb.Rotate(twice(40), fill=99, p=1), **WARP),
    Check(
        alb.Affine(
            {"x": 0.8, "y": 1.3}, {"x": 0.11, "y": -0.2}, None, 200, {"x": 10, "y": -25}, p=1, **FILLS
        ),
        **WARP,
    ),
    Check(alb.Affine(0.9, None, {"x": 7, "y": -11}, 20, 5, border_mode=cv2.BORDER_REFLECT, p=1), **WARP),
    Check(
        alb.ShiftScaleRotate(twice(0.1), twice(-0.2), twice(30), border_mode=cv2.BORDER_REPLICATE, p=1),
        **WARP,
    ),
    Check(alb.GridDistortion(4, twice(0.2), normalized=False, p=1, **FILLS), **WARP),
    Check(alb.OpticalDistortion(twice(0.4), p=1, **MIRRORED), **WARP),
    Check(alb.OpticalDistortion(twice(0.3), mode="fisheye", p=1, **FILLS), **WARP),
    Check(alb.OpticalDistortion(twice(0.4), fill=99, p=1), **WARP),
    with_boxes(alb.Resize(60, 90), alb.HorizontalFlip(p=1), alb.Crop(9, 9, 70, 50)),
    with_boxes(alb.Crop(30, 0, 140, 80), rules={"min_visibility": 0.5}),
    with_boxes(alb.Crop(30, 0, 140, 80), alb.Resize(200, 200), rules={"min_area": 400}),
    with_boxes(alb.InvertImg(p=1), alb.Resize(401, 401), rules={"min_width": 12, "min_height": 5}),
    with_boxes(alb.Crop(40, 0, 140, 80), rules={"max_accept_ratio": 2}),
    with_boxes(alb.Affine(1.2, 0.1, None, 30, 10, p=1), rules={"min_visibility": 0.6}, **WARP),
    Check(alb.Compose([alb.Normalize((0.4, 0.5, 0.3), (0.2, 0.3, 0.5), 200), alb.ToTensorV2()]), level=1e-5),
    Check(alb.Compose([alb.ToGray(1, p=1), alb.Normalize(0.4, 0.25), alb.ToTensorV2()]), level=4 / 255),
    Check(alb.ToFloat(100), level=1e-5),
    alb.Compose([alb.ToFloat(), alb.InvertImg(p=1), alb.FromFloat()]),
    on_floats(alb.Solarize(twice(0.3), p=1), alb.RandomBrightnessContrast(twice(0.2), twice(0.3), p=1)),
    on_floats(
        alb.ColorJitter(twice(1.7), twice(1), twice(1), twice(0), p=1), alb.RandomGamma(twice(70), p=1)
    ),
    alb.RandomBrightnessContrast(twice(-0.15), twice(0.3), p=1),
    alb.RandomBrightnessContrast(twice(0.4), twice(-0.3), False, p=1),
    Check(alb.ColorJitter(twice(1), twice(1), twice(1), twice(0.21), p=1), **HUE),
    Check(alb.ColorJitter(twice(1), twice(1.4), twice(1), twice(0), p=1)),
    Check(alb.HueSaturationValue(twice(17), twice(-40), twice(25), p=1), **HUE),
    alb.RGBShift(twice(30), twice(-0.2), twice(-7), p=1),
    alb.RandomGamma(twice(150), p=1),
    alb.InvertImg(p=1),
    alb.Solarize(twice(0.3), p=1),
    alb.Posterize(3, p=1),
    alb.Equalize(p=1),
    alb.Compose([alb.Posterize(2, p=1), alb.AutoContrast(method="pil", p=1)]),
    Check(alb.CLAHE(twice(3), (2, 5), p=1), within=4, share=0.99),
    alb.ToGray(p=1),
    alb.Compose([alb.ToGray(1, p=1), alb.ToRGB()]),
    alb.MultiplicativeNoise(twice(1.3), p=1),
    Check(alb.ImageCompression("jpeg", twice(35), p=1), within=2, share=0.99),
    alb.Downscale(twice(0.4), {"downscale": cv2.INTER_AREA, "upscale": cv2.INTER_LINEAR}, p=1),
    alb.Blur(twice(5), p=1),
    alb.MedianBlur(twice(5), p=1),
    alb.MotionBlur(twice(9), False, twice(35), twice(0.5), p=1),
    alb.GaussianBlur(0, twice(1.7), p=1),
    alb.GaussianBlur(twice(5), twice(3), p=1),
    alb.Sharpen(twice(0.4), twice(0.7), p=1),
    alb.Emboss(twice(0.4), twice(0.7), p=1),
    alb.Compose([alb.CenterCrop(90, 150), alb.GridDropout(0.4, False, None, (3, 5), (2, 5), p=1, **FILLS)]),
)
INVERT, GREY, FLIP = alb.InvertImg(p=0.8), alb.ToGray(p=0.3), alb.VerticalFlip(p=0.6)
DRAWN = checks(
    alb.OneOf([INVERT, GREY, alb.NoOp(p=0.2), alb.Compose([FLIP, GREY], p=0.4)], p=0.8),
    alb.OneOf([alb.SomeOf([INVERT], p=0.3), alb.OneOrOther(GREY, FLIP, p=0.2)], p=1),
    alb.SomeOf([INVERT, GREY, FLIP], 2, p=0.8),
    alb.RandomOrder([INVERT, alb.RandomGamma(twice(300), p=0.9)], 2),
    alb.RandomOrder([INVERT, GREY, FLIP], 2, replace=True),
    alb.OneOrOther(INVERT, GREY, p=0.25),
    alb.Compose([alb.HorizontalFlip(p=0.2), FLIP], p=0.7),
    alb.RandomRotate90(p=0.7),
    alb.D4(),
    alb.SquareSymmetry(p=0.6),
    alb.LongestMaxSize([30, 40, 40]),
    alb.RandomScale((-0.5, 0.2), p=0.8),
    alb.PadIfNeeded(60, 70, position="random", **FILLS),
    alb.RandomCrop(50, 30, True, "random", **FILLS),
    with_boxes(alb.RandomCrop(30, 30), rules={"min_visibility": 0.4}),
    with_boxes(alb.RandomResizedCrop((20, 30), (0.3, 0.7), (0.5, 3)), rules={"min_area": 20}),
    alb.RandomSizedCrop((15, 35), (20, 30), 1.5),
    Check(alb.Compose([alb.Pad(20), alb.BBoxSafeRandomCrop(0.2)], alb.BboxParams("pascal_voc", ["labels"]))),
    with_boxes(alb.Pad(20), alb.RandomSizedBBoxSafeCrop(30, 40, 0.3)),
    alb.CropNonEmptyMaskIfExists(15, 20, [2]),
    with_boxes(alb.Rotate((10, 70), p=0.8, **FILLS)),
    with_boxes(alb.Affine((0.6, 1.3), (-0.1, 0.3), None, (0, 40), {"x": (0, 20), "y": (-5, 5)}, p=0.9)),
    with_boxes(alb.Affine((0.3, 1.2), keep_ratio=True, balanced_scale=True, p=1)),
    with_boxes(alb.Affine((0.5, 1.1), None, {"x": (-2, 1), "y": (0, 9)}, balanced_scale=True, p=1)),
    with_boxes(
        alb.ShiftScaleRotate(0.2, 0.4, 20, shift_limit_y=(0, 0.1), p=0.9), rules={"min_visibility": 0.5}
    ),
    with_boxes(alb.Perspective((0.05, 0.2), p=0.9)),
    alb.ElasticTransform(150, 4, p=1, **MIRRORED),
    alb.ElasticTransform(40, 6, approximate=True, same_dxdy=True, noise_distribution="uniform", p=1, **FILLS),
    alb.GridDistortion(3, (-0.5, 0.5), p=0.9),
    alb.OpticalDistortion((-0.6, 0.3), p=0.9),
    alb.RandomBrightnessContrast((-0.3, 0.1), 0.5, p=0.8),
    Check(alb.ColorJitter(0.5, (0.2, 0.9), 0.7, (0, 0.3), p=0.8), slack=2),
    Check(alb.HueSaturationValue((-5, 30), 60, (-50, 0), p=0.8), slack=1.5),
    Check(alb.HueSaturationValue(0.2, 0.2, 0.2, p=1), slack=2),
    alb.RGBShift(50, (0, 0.3), (-9, 0), p=0.8),
    alb.RandomGamma((40, 130), p=0.8),
    alb.Solarize((0.1, 0.6), p=0.8),
    alb.Posterize((1, 3), p=0.8),
    Check(alb.CLAHE(6, (2, 2), p=0.8), slack=2),
    alb.ChannelShuffle(p=0.8),
    alb.ChannelDropout((1, 2), 200, p=0.8),
    alb.GaussNoise((0.05, 0.3), (0, 0.1), p=0.8),
    alb.GaussNoise((0.1, 0.2), per_channel=False, p=0.8),
    alb.MultiplicativeNoise((0.4, 1.3), per_channel=True, p=0.8),
    alb.MultiplicativeNoise((0.4, 1.3), elementwise=True, p=0.8),
    alb.SaltAndPepper((0.05, 0.4), (0.6, 0.9), p=0.8),
    alb.PixelDropout(0.3, True, p=0.8),
    alb.ImageCompression("jpeg", (5, 40), p=0.8),
    alb.Downscale((0.1, 0.6), p=0.8),
    alb.Blur((3, 9), p=0.8),
    alb.MedianBlur((3, 9), p=0.8),
    alb.MotionBlur((5, 11), True, (0, 60), (0, 1), p=0.8),
    alb.GaussianBlur(0, (0.3, 3), p=0.8),
    alb.GaussianBlur((3, 7), (2, 5), p=1),
    alb.Sharpen((0.1, 0.9), (0.2, 1), p=0.8),
    alb.Emboss((0.1, 0.9), (0.2, 1), p=0.8),
    alb.CoarseDropout((2, 5), (4, 20), (2, 9), p=0.8, **FILLS),
    alb.CoarseDropout((1, 3), (0.1, 0.3), (0.3, 0.6), "random", p=0.8),
    alb.CoarseDropout((1, 3), (0.1, 0.3), (0.3, 0.6), "random_uniform", p=0.8),
    alb.XYMasking((1, 3), (0, 1), (2, 9), (5, 20), p=0.8, **FILLS),
    alb.TimeMasking(20, p=0.8),
    alb.FrequencyMasking(20, p=0.8),
    alb.GridDropout(0.6, unit_size_range=(6, 20), p=0.8, **FILLS),
)


def prepared(check, image, **options):
    """Our pipeline, our sample, and a function that gives their result for it."""
    is_whole = type(check.original) is alb.Compose
    original = check.original if is_whole else alb.Compose([check.original])
    original.set_random_state(np.random.default_rng(0), random.Random(0))
    sample = objects_in(image)
    if "bboxes" not in original.processors:
        del sample["boxes"], sample["labels"]

    def run(_=None):
        result = original(**{"bboxes" if name == "boxes" else name: value for name, value in sample.items()})
        return {"boxes" if name == "bboxes" else name: np.asarray(value) for name, value in result.items()}

    return convert(check.original, **options), sample, run


@pytest.mark.parametrize("check", FIXED, ids=repr)
def test_a_fixed_draw_gives_the_same_pixels(check):
    ours, sample, run = prepared(check, MEDIUM)
    assert_same(ours(**sample), run(), **check.options)


@pytest.mark.parametrize("check", DRAWN, ids=repr)
def test_many_draws_have_the_same_distribution(check):
    ours, sample, run = prepared(check, SMALL)
    assert not differing(lambda i: ours(**sample, key=i), run, **check.options)


@pytest.mark.parametrize("data_format", ["json", "yaml"])
def test_a_saved_file_converts_as_its_pipeline_does(data_format, tmp_path):
    for check in FIXED + DRAWN:
        alb.save(check.original, tmp_path / "saved", data_format)
        assert repr(ap.convert(tmp_path / "saved")) == repr(ap.convert(check.original))


NEAR = checks(
    Check(alb.Erasing((0.1, 0.2), (0.8, 2), 200, p=0.8)),
    Check(alb.Normalize(normalization="image_per_channel"), level=1e-3),
)


@pytest.mark.parametrize("check", NEAR, ids=repr)
def test_an_approximation_comes_close(check):
    with pytest.warns(UserWarning, match="approximate"):
        ours, sample, run = prepared(check, SMALL, approximate=True)
    assert not differing(lambda i: ours(**sample, key=i), run, **check.options)


def test_every_rule_is_tested():
    assert not LIBRARY.rules.keys() - rules_used(check.original for check in FIXED + DRAWN + NEAR)


@pytest.mark.parametrize("remove", [True, False])
def test_keypoints_and_their_labels_are_dropped_alike(remove):
    steps = [alb.Crop(30, 0, 140, 80), alb.HorizontalFlip(p=1), alb.Affine(rotate=20, p=1)]
    boxes = alb.BboxParams("pascal_voc", ["labels"])
    original = alb.Compose(steps, boxes, alb.KeypointParams("xy", ["joints"], remove))
    points, sample = np.float32([[10, 10], [60, 40], [100, 100], [90, 50], [70, 20]]), objects_in(MEDIUM)
    theirs = original(
        image=MEDIUM, bboxes=sample["boxes"], labels=sample["labels"], keypoints=points, joints=[*"abcde"]
    )
    ours = convert(original)(**sample, keypoints=points + 0.5, joints=[*"abcde"])
    assert list(ours["joints"]) == theirs["joints"]
    assert np.allclose(ours["keypoints"] - 0.5, theirs["keypoints"], atol=1e-3)
    assert np.array_equal(ours["labels"], theirs["labels"])


def test_further_targets_keep_their_kinds():
    steps = [alb.Resize(40, 50), alb.InvertImg(p=1), alb.Crop(20, 0, 50, 40)]
    kinds = {"right": "image", "edges": "mask", "faces": "bboxes"}
    original = alb.Compose(steps, alb.BboxParams("pascal_voc", min_visibility=0.9), additional_targets=kinds)
    given = objects_in(MEDIUM)
    sample = {"image": MEDIUM, "right": MEDIUM[::-1].copy(), "edges": given["mask"], "faces": given["boxes"]}
    ours, theirs = (
        convert(original)(**sample, boxes=given["boxes"][:1]),
        original(**sample, bboxes=given["boxes"][:1]),
    )
    for name in kinds:
        assert np.allclose(ours[name], theirs[name], atol=1 if name == "right" else 1e-3, rtol=0)


def test_a_pipeline_for_boxes_also_takes_an_image_alone():
    original = alb.Compose([alb.CenterCrop(9, 9)], alb.BboxParams("coco"), alb.KeypointParams("xy"))
    assert np.array_equal(convert(original)(image=SMALL)["image"], original(image=SMALL)["image"])
    assert convert(original)(SMALL).shape == (9, 9, 3)


def test_a_seed_carries_over():
    first, second = (ap.convert(alb.Compose([alb.RandomCrop(5, 5)], seed=7)) for _ in range(2))
    assert first.seed == 7
    assert np.array_equal(first(MEDIUM), second(MEDIUM))


def test_an_argument_that_albumentations_ignores_is_pointed_out():
    with pytest.warns(UserWarning, match="not valid"):
        original = alb.CoarseDropout(max_holes=8)
    with pytest.warns(UserWarning, match="ignores max_holes in CoarseDropout"):
        ap.convert(original)


def test_all_that_is_refused_is_named_at_once():
    class Mine(alb.HorizontalFlip):
        pass

    newer = alb.Blur()
    newer.jitter = 2
    steps = [
        alb.RandomFog(),
        alb.OneOf([alb.Rotate(crop_border=True, border_mode=cv2.BORDER_WRAP), alb.Lambda()]),
        Mine(),
        newer,
        alb.CoarseDropout(),
        alb.Normalize(p=0.5),
    ]
    with pytest.raises(ValueError, match="cannot convert") as caught:
        ap.convert(alb.Compose(steps, alb.BboxParams("yolo")))
    for part in [
        "RandomFog",
        "crop_border=True",
        "border_mode=3",
        "Lambda",
        "Mine",
        "jitter=2",
        "CoarseDropout",
        "Normalize",
    ]:
        assert part in str(caught.value)
