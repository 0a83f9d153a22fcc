"""Each rule for timm, against timm."""

import random

import numpy as np
import pytest
import torch
from harness.converted import MEDIUM, SMALL, Check, assert_same, checks, convert, differing, rules_used
from PIL import Image
from timm.data import auto_augment, create_transform, transforms
from timm.data.random_erasing import RandomErasing
from torchvision.transforms import Compose

import arrayprep as ap
from arrayprep.converting.timm import LIBRARY

STATISTICS = {"mean": (0.4, 0.5, 0.3), "std": (0.25, 0.25, 0.25)}
LEVEL = 4 / 255


def evaluating(size=(3, 64, 64), **options):
    return Check(create_transform(size, **STATISTICS, **options), level=LEVEL)


def training(slack=1.5, **options):
    return Check(
        create_transform((3, 30, 40), is_training=True, **STATISTICS, **options), level=LEVEL, slack=slack
    )


def policy(text):
    return training(
        auto_augment=text, scale=(1, 1), ratio=(1.4, 1.4), hflip=0, interpolation="bilinear", slack=2
    )


def operation(name, **options):
    settings = {"img_mean": (9, 200, 99), "interpolation": Image.Resampling.BILINEAR}
    return Check(auto_augment.AugmentOp(name, 1, 7, settings), **options)


FIXED = checks(
    evaluating(crop_pct=0.95, interpolation="bicubic"),
    evaluating(crop_mode="squash", interpolation="lanczos"),
    evaluating(crop_mode="border", crop_pct=1),
    evaluating((3, 40, 70)),
    evaluating(is_training=True, no_aug=True),
    create_transform(48, normalize=False),
    transforms.ToNumpy(),
    transforms.ToTensor(torch.float16),
    transforms.CenterCropOrPad((121, 50), padding_mode="reflect"),
    *map(
        operation,
        ["AutoContrast", "Equalize", "Invert", "Posterize", "PosterizeIncreasing", "PosterizeOriginal"],
    ),
    *map(operation, ["Solarize", "SolarizeIncreasing", "SolarizeAdd", "Contrast", "Brightness"]),
    *(operation(name, within=2) for name in ["Color", "Sharpness", "Desaturate"]),
)
DRAWN = checks(
    training(
        interpolation="random", scale=(0.3, 0.9), ratio=(0.5, 1), hflip=0.2, vflip=0.7, color_jitter=None
    ),
    training(
        color_jitter=(0.2, 0.5, 0.7, 0.1), color_jitter_prob=0.7, grayscale_prob=0.3, gaussian_blur_prob=0.4
    ),
    training(color_jitter=None, re_prob=0.8, re_mode="pixel", re_count=3),
    training(color_jitter=None, re_prob=0.8, re_mode="rand"),
    training(auto_augment="rand-m9-mstd0.5-inc1", interpolation="bicubic", re_prob=0.25, re_mode="pixel"),
    *map(
        policy, ["rand-m7-n3-p0.9", "rand-m12-mmax15-mstd2-inc1", "rand-m8-mstd101-n1-p1", "rand-m6-tweights"]
    ),
    *map(policy, ["rand-m8-t3a", "original-mstd0.5", "v0", "3a"]),
    *(operation(name, slack=3) for name in ["Rotate", "ShearX", "ShearY", "TranslateXRel", "TranslateYRel"]),
    Check(transforms.RandomCropOrPad((60, 30), fill=200)),
    Check(
        Compose([transforms.MaybeToTensor(), RandomErasing(0.9, 0.1, 0.2, 2, 8, device="cpu")]), level=1 / 255
    ),
)


def run(check, image):
    result = check.original(Image.fromarray(image))
    return {"image": result.numpy() if torch.is_tensor(result) else np.array(result)}


@pytest.mark.parametrize("check", FIXED, ids=repr)
def test_a_fixed_draw_gives_the_same_pixels(check):
    assert_same(convert(check.original)(image=MEDIUM), run(check, MEDIUM), **check.options)


@pytest.mark.parametrize("check", DRAWN, ids=repr)
def test_many_draws_have_the_same_distribution(check):
    ours = convert(check.original)
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(0)
    options = check.options | {"channels_first": isinstance(check.original, Compose)}
    assert not differing(lambda i: ours(image=SMALL, key=i), lambda i: run(check, SMALL), **options)


def test_every_rule_is_tested():
    assert not LIBRARY.rules.keys() - rules_used(check.original for check in FIXED + DRAWN)


def test_all_that_is_refused_is_named_at_once():
    with pytest.raises(ValueError, match=r"(?s)random_scale_prob=0.5.*random_aspect_prob=0.5.*AugMixAugment"):
        ap.convert(create_transform(224, is_training=True, train_crop_mode="rkrc", auto_augment="augmix-m5"))
