"""A policy does what the plain ops do for the operations that it says it drew."""

import math
from collections import Counter

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness.images import PHOTO

import arrayprep as ap
from arrayprep import AutoAugmentPolicy, Inter, functional as F, ops

FILL = (250, 130, 10)
USUAL = {"shear": 0.3, "shift": (150 / 331, 150 / 331), "turn": 30, "blend": 0.9, "bits": 4}
WIDE = {"shear": 0.99, "shift": (32 / 29, 32 / 19), "turn": 135, "blend": 0.99, "bits": 6}
POLICIES = [
    (ops.RandAugment(2, 7, 11, Inter.BILINEAR, FILL), USUAL, 11),
    (ops.TrivialAugmentWide(31, Inter.BILINEAR, FILL), WIDE, 31),
    *((ops.AutoAugment(policy, Inter.BILINEAR, FILL), USUAL, 10) for policy in AutoAugmentPolicy),
]


def by_plain_ops(image, most, bins, operation, magnitude, sign):
    t = magnitude / (bins - 1)
    shear, factor = math.degrees(most["shear"] * t * sign), 1 + most["blend"] * t * sign
    right, down = (np.clip(share * t * sign, -1, 1) for share in most["shift"])

    def affine(degrees=0, translate=(0, 0), shear=0):
        return F.affine(image, degrees, translate, 1, shear, Inter.BILINEAR, FILL)

    return {
        "identity": lambda: image,
        "shear_x": lambda: affine(shear=shear),
        "shear_y": lambda: affine(shear=(0, shear)),
        "translate_x": lambda: affine(translate=(right, 0)),
        "translate_y": lambda: affine(translate=(0, down)),
        "rotate": lambda: affine(most["turn"] * t * sign),
        "brightness": lambda: F.adjust_brightness(image, factor),
        "color": lambda: F.adjust_saturation(image, factor),
        "contrast": lambda: F.adjust_contrast(image, factor),
        "sharpness": lambda: F.adjust_sharpness(image, factor),
        "posterize": lambda: F.posterize(image, 8 - int(most["bits"] * t + 0.5)),
        "solarize": lambda: F.solarize(image, round(255 * (1 - t), 6)),
        "auto_contrast": lambda: F.auto_contrast(image),
        "equalize": lambda: F.equalize(image),
        "invert": lambda: 255 - image,
    }[operation]()


@pytest.mark.parametrize(("policy", "most", "bins"), POLICIES, ids=lambda value: type(value).__name__)
def test_a_policy_runs_what_it_drew(policy, most, bins):
    batch = policy.batch(np.stack([PHOTO] * 150), key=0)
    for i, result in enumerate(batch):
        expected = PHOTO
        for draw in policy.draws(PHOTO, key=ap.random.fold_in(0, i)):
            expected = by_plain_ops(expected, most, bins, **draw.values)
        # A level that one round puts on the other side of a threshold, the next can move far.
        assert (np.abs(result.astype(int) - expected) > 1).mean() < 0.01


def test_operations_and_signs_are_equally_likely():
    drawn = [ops.TrivialAugmentWide().draws(PHOTO[:2, :2], key=key)[0].values for key in range(2800)]
    counts = Counter(values["operation"] for values in drawn)
    assert len(counts) == 14
    assert all(150 < count < 250 for count in counts.values())
    assert abs(sum(values["sign"] for values in drawn)) < 170
    assert {values["magnitude"] for values in drawn} == set(range(31))


@pytest.mark.parametrize("policy", [ops.RandAugment(), ops.AutoAugment(AutoAugmentPolicy.CIFAR10)], ids=repr)
def test_under_jit_each_sample_takes_its_own_branch(policy):
    images = np.stack([PHOTO] * 40)
    compiled = jax.jit(policy.batch).lower(jnp.asarray(images), key=jax.random.key(4))
    assert "stablehlo.case" in compiled.as_text()
    result = compiled.compile()(jnp.asarray(images), key=jax.random.key(4))
    assert (np.abs(np.asarray(result, int) - policy.batch(images, key=4)) > 1).mean(
        axis=(1, 2, 3)
    ).max() < 0.02


@pytest.mark.parametrize(
    ("dtype", "white"), [("uint16", 65535), ("float16", 1), ("float32", 1), ("float64", 1)]
)
def test_other_dtypes_look_like_bytes(dtype, white):
    policy, scaled = ops.RandAugment(1, 20), (PHOTO * (white / 255)).astype(dtype)
    for key in range(60):
        result = policy(scaled, key=key)
        assert result.dtype == dtype
        assert np.abs(result.astype(float) * (255 / white) - policy(PHOTO, key=key)).mean() < 1


def test_a_mask_follows_the_warps_alone():
    policy = ops.RandAugment(1, 25, mask_fill=255)
    for key in range(40):
        out = policy(image=PHOTO, mask=PHOTO[..., 0] // 2, key=key)
        moved = (
            policy.draws(PHOTO, key=key)[0].values["operation"].startswith(("shear", "translate", "rotate"))
        )
        expected = (
            np.where(out["image"].any(-1), out["image"][..., 0] // 2, 255) if moved else PHOTO[..., 0] // 2
        )
        np.testing.assert_array_equal(out["mask"], expected)
