"""timm's and torchvision's policies run on Pillow, which therefore says what each drawn operation does."""

from collections import Counter

import jax
import numpy as np
import pytest
from harness.images import PHOTO
from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from scipy import stats

import arrayprep as ap
from arrayprep import AutoAugmentPolicy, Inter, ops
from arrayprep.random import Normal

FILL = (250, 130, 10)
DULL = PHOTO // 2 + 50
HEIGHT, WIDTH = PHOTO.shape[:2]
BLENDS = ("brightness", "color", "contrast", "sharpness")


def by_pillow(pixels, name, amount=None):
    image, warp = Image.fromarray(pixels), {"resample": Image.NEAREST, "fillcolor": FILL}

    def affine(*entries):
        return image.transform(image.size, Image.AFFINE, entries, **warp)

    if name in BLENDS:
        return np.array(getattr(ImageEnhance, name.title())(image).enhance(amount))
    result = {
        "identity": lambda: image,
        "auto_contrast": lambda: ImageOps.autocontrast(image),
        "equalize": lambda: ImageOps.equalize(image),
        "invert": lambda: ImageOps.invert(image),
        "posterize": lambda: pixels & (0xFF00 >> amount & 0xFF),
        "solarize": lambda: ImageOps.solarize(image, amount),
        "solarize_add": lambda: np.where(pixels < 128, pixels + np.uint8(amount), pixels),
        "blur": lambda: image.filter(ImageFilter.GaussianBlur(amount)),
        "rotate": lambda: image.rotate(-amount, **warp),
        "shear_x": lambda: affine(1, -amount, 0, 0, 1, 0),
        "shear_y": lambda: affine(1, 0, 0, -amount, 1, 0),
        "translate_x": lambda: affine(1, 0, -amount, 0, 1, 0),
        "translate_y": lambda: affine(1, 0, 0, 0, 1, -amount),
    }[name]()
    return np.array(result)


def assert_alike(got, want, levels=2):
    """Pillow truncates where we round, and settles a tie between two nearest pixels in its own way."""
    assert (np.abs(got.astype(int) - want) > levels).mean() < 0.02


def timms_operations(t, luck):
    signed = -t if luck < 0.5 else t
    return {
        **{name: (name,) for name in ("auto_contrast", "equalize", "invert")},
        **{name: (name, 0.1 + 1.8 * t) for name in BLENDS},
        **{f"{name}_increasing": (name, max(0.1, 1 + 0.9 * signed)) for name in BLENDS},
        "desaturate": ("color", 1 - min(0.5 + 0.5 * t, 1)),
        "posterize": ("posterize", int(4 * t)),
        "posterize_increasing": ("posterize", max(4 - int(4 * t), 0)),
        "posterize_original": ("posterize", min(4 + int(4 * t), 8)),
        "solarize": ("solarize", min(int(256 * t), 256)),
        "solarize_increasing": ("solarize", 256 - min(int(256 * t), 256)),
        "solarize_add": ("solarize_add", min(int(110 * t), 128)),
        "gaussian_blur": ("blur", min(0.1 + 1.9 * t, 2)),
        "gaussian_blur_rand": ("blur", 0.1 + luck * (2 * min(t, 1) - 0.1)),
        "rotate": ("rotate", 30 * signed),
        "shear_x": ("shear_x", 0.3 * signed),
        "shear_y": ("shear_y", 0.3 * signed),
        "translate_x_rel": ("translate_x", 0.45 * signed * WIDTH),
        "translate_y_rel": ("translate_y", 0.45 * signed * HEIGHT),
    }


@pytest.mark.parametrize("name", timms_operations(0, 0))
def test_each_of_timms_operations(name):
    for key, magnitude in enumerate([1.3, 7, 9.4, 12]):
        op = ops.TimmRandAugment(
            magnitude, 1, 1, operations=[name], interpolation=Inter.NEAREST, fill_value=FILL
        )
        [(_, values)] = op.draws(DULL, key=key)
        got, want = (
            op(DULL, key=key),
            by_pillow(DULL, *timms_operations(magnitude / 10, values["luck"])[name]),
        )
        if "blur" in name:  # Pillow repeats the edge where we mirror it, and rounds six times.
            assert_alike(got[6:-6, 6:-6], want[6:-6, 6:-6], 3)
        else:
            assert_alike(got, want)


def test_timms_policy_draws_each_round_anew():
    op = ops.TimmRandAugment(Normal(9, 0.5), prob=0.6, increasing=True)
    rounds = [draw.values for key in range(750) for draw in op.draws(PHOTO[:2, :2], key=key)]
    counts = Counter(values["operation"] for values in rounds)
    assert counts.pop("identity") == pytest.approx(600, abs=70)
    assert (len(counts), sum("increasing" in name for name in counts)) == (15, 6)
    assert stats.chisquare(list(counts.values())).pvalue > 1e-3
    assert stats.kstest([values["magnitude"] for values in rounds], stats.norm(9, 0.5).cdf).pvalue > 1e-3
    assert rounds[0]["magnitude"] != rounds[1]["magnitude"]


def test_weighted_operations_are_drawn_without_replacement():
    op = ops.TimmRandAugment(prob=1, operations=["invert", "color", "posterize"], weights=[2, 1, 1])
    pairs = Counter(
        "".join(d.values["operation"][0] for d in op.draws(PHOTO[:1, :1], key=key)) for key in range(600)
    )
    expected = {"ic": 150, "ip": 150, "ci": 100, "pi": 100, "cp": 50, "pc": 50}
    assert stats.chisquare([pairs[pair] for pair in expected], list(expected.values())).pvalue > 1e-3


def as_torchvision(image, values, last, shift, shear=0.3, turn=30, blend=0.9, bits=(8, 4)):
    name, t = values["operation"], values["magnitude"] / last
    signed = t * values["sign"]
    amounts = {
        **dict.fromkeys(BLENDS, 1 + blend * signed),
        **dict.fromkeys(["shear_x", "shear_y"], shear * signed),
        "translate_x": int(shift[0] * signed),
        "translate_y": int(shift[1] * signed),
        "rotate": turn * signed,
        "posterize": bits[0] - round(bits[1] * t),
        "solarize": round(255 * (1 - t), 6),
    }
    return by_pillow(image, name, amounts.get(name))


USUAL = {"shift": (150 / 331 * WIDTH, 150 / 331 * HEIGHT)}
WIDE = {"shift": (32, 32), "shear": 0.99, "turn": 135, "blend": 0.99, "bits": (8, 6)}
OPTIONS = {"fill_value": FILL, "convention": "torchvision"}


@pytest.mark.parametrize(
    ("policy", "strongest"),
    [
        (ops.RandAugment(1, 5, 9, **OPTIONS), USUAL | {"last": 8}),
        (ops.TrivialAugmentWide(**OPTIONS), WIDE | {"last": 30}),
        (ops.AutoAugment(AutoAugmentPolicy.SVHN, **OPTIONS), USUAL | {"last": 9}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_torchvisions_convention(policy, strongest):
    for i, result in enumerate(policy.batch(np.stack([DULL] * 100), key=0)):
        rounds = [draw.values for draw in policy.draws(DULL, key=ap.random.fold_in(0, i))]
        active = [values for values in rounds if values["operation"] != "identity"]
        if len(active) == 1:  # A second operation could enlarge a difference in rounding.
            wrong = np.abs(result.astype(int) - as_torchvision(DULL, active[0], **strongest)) > 2
            assert wrong.mean() < 0.12 if "shear" in active[0]["operation"] else wrong.mean() < 0.02


def test_augmix_mixes_the_chains_that_it_drew():
    op = ops.AugMix(10, 2, 1, interpolation=Inter.NEAREST, fill_value=FILL)
    for i, result in enumerate(op.batch(np.stack([DULL] * 40), key=0)):
        mixing, *rounds = (draw.values for draw in op.draws(DULL, key=ap.random.fold_in(0, i)))
        chains = [as_torchvision(DULL, x, 9, (WIDTH / 3, HEIGHT / 3), bits=(4, 4)) for x in rounds]
        wrong = np.abs(result - np.tensordot(mixing["weights"], [DULL, *chains], 1)) > 2.5
        assert wrong.mean() < 0.12 if any("shear" in x["operation"] for x in rounds) else wrong.mean() < 0.02


@pytest.mark.parametrize("alpha", [0.2, 3.0])
def test_augmix_draws_its_weights_depths_and_strengths(alpha):
    op = ops.AugMix(4, alpha=alpha, all_ops=False)
    drawn = [[draw.values for draw in op.draws(PHOTO[:1, :1], key=key)] for key in range(200)]
    weights, rounds = np.array([row[0]["weights"] for row in drawn]), [x for row in drawn for x in row[1:]]
    assert stats.kstest(weights[:, 0], stats.beta(alpha, alpha).cdf).pvalue > 1e-3
    assert (
        stats.kstest(weights[:, 1] / weights[:, 1:].sum(axis=1), stats.beta(alpha, 2 * alpha).cdf).pvalue
        > 1e-3
    )
    is_active = np.reshape([values["operation"] != "identity" for values in rounds], (-1, 3))
    assert is_active.mean(axis=0) == pytest.approx([1, 2 / 3, 1 / 3], abs=0.07)
    assert (is_active[:, 1] >= is_active[:, 2]).all()
    assert {values["magnitude"] for values in rounds} == {0, 1, 2, 3}
    assert len({values["operation"] for values in rounds} - {"identity", *BLENDS}) == 9


def test_augmix_under_jit():
    op, images = ops.AugMix(10, 1, 1, all_ops=False), np.stack([DULL] * 6)
    assert_alike(np.asarray(jax.jit(op.batch)(images, key=ap.random.key(0))), op.batch(images, key=0))
