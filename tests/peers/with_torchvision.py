"""Each rule for torchvision, against torchvision. Only `make test-peers` runs this folder."""

import warnings

import numpy as np
import pytest
import torch
from harness.converted import (
    MEDIUM,
    PHOTO,
    SMALL,
    Check,
    assert_same,
    checks,
    convert,
    differing,
    objects_in,
    rules_used,
)
from PIL import Image
from torchvision import models, transforms as v1, tv_tensors
from torchvision.transforms import InterpolationMode as Mode, v2

import arrayprep as ap
from arrayprep import ops
from arrayprep.converting.torchvision import LIBRARY

warnings.filterwarnings("ignore", "The transform `ToTensor")
pytestmark = pytest.mark.filterwarnings("ignore:Anti-alias option is always applied")

MEAN, STD = (0.4, 0.5, 0.3), (0.2, 0.25, 0.5)
NORMALIZED = 1 / 255 / min(STD)
FLOATS = [v2.ToImage(), v2.ToDtype(torch.float32, scale=True)]
FILLS = {tv_tensors.Image: (10, 200, 30), "others": 255}
WARP = {"share": 0.97, "within": 2}  # Libraries blend the pixels on the picture's rim differently.


def on_floats(*steps, **options):
    return Check(v2.Compose([*FLOATS, *steps]), level=1 / 255, **options)


def with_objects(*steps, **options):
    return Check(v2.Compose([v2.ToImage(), *steps, v2.SanitizeBoundingBoxes(3, 30)]), objects=True, **options)


def fixed(tv):
    return checks(
        tv.Resize((50, 70)),
        tv.Resize(60, Mode.BICUBIC),
        tv.Resize([200], Mode.LANCZOS),
        Check(tv.Resize(57, Mode.NEAREST), share=0.97),
        tv.Resize(100, max_size=121),
        tv.CenterCrop((41, 44)),
        tv.CenterCrop((115, 50)),
        tv.Pad((1, 2, 3, 4), (9, 90, 200)),
        tv.Pad([5], 77),
        tv.Pad((3, 7), padding_mode="symmetric"),
        tv.RandomCrop((118, 155), (1, 2, 3, 4), padding_mode="reflect"),
        tv.RandomResizedCrop((30, 40), (1, 1), (1, 1), Mode.BICUBIC),
        tv.RandomHorizontalFlip(1),
        tv.RandomVerticalFlip(1),
        Check(tv.RandomRotation((25, 25), Mode.BILINEAR, center=(30, 50), fill=(0, 99, 0)), **WARP),
        Check(tv.RandomRotation((-70, -70)), **WARP),
        Check(
            tv.RandomAffine((200, 200), None, (0.8, 0.8), (9, 9, -20, -20), Mode.BILINEAR, 50, (70, 40)),
            **WARP,
        ),
        Check(tv.ColorJitter((1.3, 1.3))),
        Check(tv.ColorJitter(contrast=(0.6, 0.6))),
        Check(tv.ColorJitter(saturation=(1.7, 1.7)), within=2),
        tv.Grayscale(3),
        tv.RandomGrayscale(1),
        tv.RandomInvert(1),
        tv.RandomSolarize(99.5, 1),
        tv.RandomSolarize(256, 1),
        tv.RandomPosterize(3, 1),
        tv.RandomEqualize(1),
        tv.Compose([tv.Pad(1, 90, "edge"), tv.RandomPosterize(2, 1), tv.RandomAutocontrast(1)]),
        Check(tv.RandomAdjustSharpness(2.5, 1), within=2),
        tv.GaussianBlur((3, 9), 1.7),
        tv.Compose([tv.PILToTensor(), tv.RandomApply(torch.nn.ModuleList([tv.CenterCrop(9)]), 1)]),
        Check(tv.Compose([tv.PILToTensor(), tv.Resize(50, antialias=False)])),
        Check(tv.Compose([tv.PILToTensor(), tv.Resize(57, Mode.NEAREST)]), share=0.97),
        Check(tv.Compose([tv.PILToTensor(), tv.ConvertImageDtype(torch.float16)]), level=1 / 255),
        Check(tv.Compose([tv.Grayscale(), tv.ToTensor(), tv.Normalize([0.4], [0.2])]), level=NORMALIZED),
        Check(tv.Compose([tv.Resize(50, antialias=False), tv.ToTensor()]), level=1 / 255),
        Check(
            tv.Compose([tv.ToTensor(), tv.Normalize(MEAN, STD), tv.Pad(3), tv.Resize(40)]), level=NORMALIZED
        ),
        tv.Compose([tv.ToTensor(), tv.RandomInvert(1), tv.ToPILImage()]),
        Check(
            tv.Compose(
                [
                    tv.CenterCrop(2),
                    tv.ToTensor(),
                    tv.LinearTransformation(torch.ones(12, 12).tril(), torch.arange(12.0) / 9),
                ]
            ),
            level=1e-4,
        ),
    )


def drawn(tv):
    return checks(
        tv.RandomCrop((50, 30), 2, pad_if_needed=True, fill=200),
        tv.RandomResizedCrop((20, 30), (0.3, 0.7), (0.5, 3)),
        tv.Compose([tv.RandomHorizontalFlip(0.2), tv.RandomVerticalFlip(0.7)]),
        Check(tv.RandomRotation((10, 70), fill=255)),
        Check(tv.RandomAffine(20, (0.3, 0.05), (0.6, 1.1), (0, 30), fill=(0, 0, 255))),
        Check(tv.RandomPerspective(0.7, 0.8, Mode.NEAREST, 255), slack=2),
        Check(tv.ElasticTransform(120.0, 3.0, Mode.NEAREST, 255), slack=2),
        Check(tv.ColorJitter(0.5, (0.2, 0.9), 0.7, (0, 0.3)), slack=2),
        tv.GaussianBlur(7, (0.2, 3)),
        tv.RandomOrder([tv.RandomInvert(0.8), tv.RandomPosterize(1, 0.7), tv.RandomGrayscale(0.3)]),
        tv.RandomChoice([tv.RandomEqualize(0.8), tv.RandomSolarize(60, 0.7), tv.CenterCrop(9)], [1, 3, 0.5]),
        tv.RandomApply([tv.RandomAdjustSharpness(9, 0.6), tv.RandomAutocontrast(0.9)], 0.7),
        Check(
            tv.Compose([tv.ToTensor(), tv.RandomErasing(0.8, (0.1, 0.3), (2, 9), (1, 0, 1))]), level=1 / 255
        ),
        Check(tv.Compose([tv.ToTensor(), tv.RandomErasing(0.8, value="random")]), level=1 / 255),
        tv.AutoAugment(v1.AutoAugmentPolicy.SVHN, fill=200),
        tv.RandAugment(1, 17, 21, fill=(255, 255, 0)),
        tv.TrivialAugmentWide(11, fill=255),
        Check(tv.AugMix(7, 2, 2, 0.6, False, Mode.NEAREST, 255), slack=1.5),
    )


FIXED = (
    fixed(v1)
    + fixed(v2)
    + checks(
        v2.Resize(None, max_size=70),
        v2.Resize(40, "bicubic"),
        v2.Compose([v2.Identity(), v2.Grayscale(), v2.RGB()]),
        Check(v2.JPEG(35), within=2, share=0.99),
        Check(v2.Compose([v2.ToImage(), v2.ToDtype(torch.float32), v2.ToPureTensor()])),
        Check(
            v2.Compose([v2.ToImage(), v2.ToDtype({tv_tensors.Image: torch.float64, "others": None}, True)]),
            level=1e-4,
        ),
        Check(v2.Compose([v2.ToImage(), v2.ColorJitter(hue=(0.2, 0.2))])),
        Check(
            torch.nn.Sequential(v1.CenterCrop(30), v1.ConvertImageDtype(torch.float32)),
            tensor=True,
            level=1e-4,
        ),
        on_floats(v2.ColorJitter((1.8, 1.8))),
        on_floats(v2.RandomSolarize(0.3, 1)),
        on_floats(v2.RandomAdjustSharpness(4, 1)),
        on_floats(v2.Pad(2, 0.5), v2.RandomAutocontrast(1)),
        Check(models.ResNet50_Weights.IMAGENET1K_V2.transforms(), level=NORMALIZED),
        Check(models.segmentation.FCN_ResNet50_Weights.DEFAULT.transforms(resize_size=70), level=NORMALIZED),
        Check(models.detection.SSD300_VGG16_Weights.DEFAULT.transforms(), level=1e-4),
        with_objects(v2.Resize((41, 77)), v2.RandomHorizontalFlip(1), v2.CenterCrop(40), share=0.99),
        with_objects(v2.Resize(50, Mode.NEAREST_EXACT), share=0.97),
        with_objects(v2.Pad(5, FILLS), v2.ClampBoundingBoxes(), v2.ConvertBoundingBoxFormat("XYXY")),
        with_objects(v2.Pad(5, 99)),
        with_objects(v2.RandomAffine((30, 30), None, (1.3, 1.3), fill=FILLS), **WARP),
        with_objects(v2.RandomShortestSize(90, 101), share=0.99),
        with_objects(v2.ScaleJitter((200, 90), (0.7, 0.7)), share=0.99),
    )
)
DRAWN = (
    drawn(v1)
    + drawn(v2)
    + checks(
        v2.RandomResize(20, 24),
        v2.RandomShortestSize([20, 30, 30, 50], 60),
        v2.ScaleJitter((40, 90), (0.5, 1.2)),
        v2.RandomChannelPermutation(),
        v2.JPEG((5, 40)),
        Check(v2.RandomPhotometricDistort((0.5, 0.8), (1, 2), (0, 1), (0.1, 0.3), 0.7), slack=2),
        Check(v2.Compose([v2.ToImage(), v2.GaussianNoise(0.1, 0.2)])),
        on_floats(v2.GaussianNoise(-0.1, 0.3, clip=False)),
        on_floats(v2.ColorJitter(0.9, 0.9, 0.9, 0.2)),
        with_objects(v2.RandomZoomOut(FILLS, (1.2, 2), 0.8)),
        with_objects(v2.RandomIoUCrop(0.2, 0.8, 0.6, 1.5, [0.1, 0.3, 1], 10)),
        with_objects(v2.RandomResizedCrop(30), v2.RandomAffine(30, (0.2, 0.1), fill=FILLS)),
    )
)


def run(check, image):
    """Their result, and whether it has its channels first."""
    if check.options.get("objects"):
        given = objects_in(image)
        boxes = tv_tensors.BoundingBoxes(given["boxes"], format="XYXY", canvas_size=image.shape[:2])
        targets = {"mask": tv_tensors.Mask(given["mask"]), "boxes": boxes, "labels": torch.arange(4)}
        result = check.original({"image": Image.fromarray(image), **targets})
        return {name: value.numpy() for name, value in result.items()}, True
    given = (
        torch.from_numpy(image).permute(2, 0, 1) if check.options.get("tensor") else Image.fromarray(image)
    )
    result = check.original(given)
    return {
        "image": np.array(result) if isinstance(result, Image.Image) else result.numpy()
    }, torch.is_tensor(result)


def prepared(check, image):
    options = {name: value for name, value in check.options.items() if name not in ("objects", "tensor")}
    return (
        convert(check.original),
        objects_in(image) if check.options.get("objects") else {"image": image},
        options,
    )


@pytest.mark.parametrize("check", FIXED, ids=repr)
def test_a_fixed_draw_gives_the_same_pixels(check):
    ours, sample, options = prepared(check, MEDIUM)
    assert_same(ours(**sample), run(check, MEDIUM)[0], **options)


@pytest.mark.parametrize("check", DRAWN, ids=repr)
def test_many_draws_have_the_same_distribution(check):
    ours, sample, options = prepared(check, SMALL)
    torch.manual_seed(0)
    options["channels_first"] = run(check, SMALL)[1]
    assert not differing(lambda i: ours(**sample, key=i), lambda i: run(check, SMALL)[0], **options)


@pytest.mark.parametrize(
    ("original", "by_hand"),
    [
        (v2.RandomAffine(0, (0.2, 0.2)), ops.RandomAffine(0, (0.2, 0.2))),
        (v2.RandomResizedCrop(12), ops.RandomResizedCrop(12)),
        (v2.GaussianBlur(7, (0.2, 3)), ops.GaussianBlur(7, (0.2, 3))),
        (v2.RandomHorizontalFlip(0.5), ops.RandomHorizontalFlip(0.25)),
    ],
    ids=repr,
)
def test_the_comparison_notices_a_port_that_is_slightly_wrong(original, by_hand):
    torch.manual_seed(0)
    assert differing(lambda i: by_hand(image=SMALL, key=i), lambda i: run(Check(original), SMALL)[0])


CROPS = [v1.FiveCrop((41, 44)), v2.TenCrop((41, 44), vertical_flip=True), v1.TenCrop(30)]


@pytest.mark.parametrize("original", CROPS, ids=repr)
def test_several_crops(original):
    for ours, theirs in zip(convert(original)(MEDIUM), original(Image.fromarray(MEDIUM)), strict=True):
        assert np.array_equal(ours, theirs)


def test_every_rule_is_tested():
    tested = rules_used([*CROPS, *(check.original for check in FIXED + DRAWN)])
    assert not LIBRARY.rules.keys() - tested


@pytest.mark.parametrize("original", [v2.Resize(90, max_size=133), v2.RandomShortestSize(90, 133)], ids=repr)
def test_sizes_round_alike(original):
    ours = convert(original)
    for size in np.random.default_rng(0).integers(20, 300, (200, 2)):
        assert ours(np.zeros(size, np.uint8)).shape == original(Image.new("L", tuple(size[::-1]))).size[::-1]


def test_a_pipeline_for_floats_takes_floats():
    original = v2.Compose([v2.RandomInvert(1), v2.Normalize(MEAN, STD)])
    floats = PHOTO / np.float32(255)
    expected = original(torch.from_numpy(floats).permute(2, 0, 1)).numpy()
    assert_same(convert(original)(image=floats), {"image": expected}, level=1e-5)


def test_all_that_is_refused_is_named_at_once():
    class Mine(v2.Resize):
        pass

    newer, hooked = v2.CenterCrop(3), v2.RandomInvert()
    newer.jitter = 2
    hooked.register_forward_hook(lambda *_: None)
    steps = [
        v1.Lambda(abs),
        v2.RandomApply([v1.Resize(3, Mode.BOX), abs]),
        Mine(3),
        newer,
        hooked,
        v2.RandomRotation(3, expand=True),
        v1.RandomApply([v1.ToTensor()]),
        v2.MixUp(),
    ]
    with pytest.raises(ValueError, match="cannot convert") as caught:
        ap.convert(v2.Compose(steps))
    named = ["[0] Lambda", "[1] RandomApply > [0] Resize: interpolation='box'", "[1] abs", "Mine", "jitter=2"]
    for part in [*named, "hooks=1", "expand=True", "[6] RandomApply: changes", "MixUp"]:
        assert part in str(caught.value)
