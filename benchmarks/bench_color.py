"""Each colour op on 500x375 uint8 photos, against every peer that has it.

Arguments select the rows whose titles contain one of them. `large`, `small` and `drawn` are rows too.
"""

from functools import partial

import albumentations as alb
import chain
import numpy as np
import torch
from mindspore.dataset import vision
from op_by_op import PHOTOS, PLANES, compare_on_photos, on_a_large_photo, over, run_selected
from PIL import Image
from timing import OURS, take_turns
from torchvision.transforms import v2

from arrayprep import ConvertMode, ops
from arrayprep.random import Uniform

JITTER = 0.4, 0.4, 0.4, 0.1
TINY = [np.float32(x[:32, :32]) for x in PHOTOS]
MATRIX = np.random.default_rng(0).standard_normal((3072, 3072), np.float32)
CENTRE = np.zeros(3072, np.float32)


def fixed(function, *arguments):
    """A peer's plain function, which spares it the cost of a transform object."""
    return lambda image: function(image, *arguments)


def tv(name, *arguments):
    return fixed(getattr(v2.functional, name), *arguments)


def af(name, *arguments):
    return fixed(getattr(alb.augmentations.pixel.functional, name), *arguments)


def a(name, *arguments, **options):
    transform = getattr(alb, name)(*arguments, **options, p=1)
    return lambda image: transform(image=image)["image"]


def jitter(**ranges):
    return a("ColorJitter", **{"brightness": 0, "contrast": 0, "saturation": 0, "hue": 0} | ranges)


# The name and arguments, which are MindSpore's too; then Albumentations' form and torchvision's.
ROWS = [
    ("AdjustBrightness", [1.3], af("adjust_brightness_torchvision", 1.3), tv("adjust_brightness", 1.3)),
    ("AdjustContrast", [1.3], af("adjust_contrast_torchvision", 1.3), tv("adjust_contrast", 1.3)),
    ("AdjustGamma", [0.8], af("gamma_transform", 0.8), tv("adjust_gamma", 0.8)),
    ("AdjustHue", [0.1], af("adjust_hue_torchvision", 0.1), tv("adjust_hue", 0.1)),
    ("AdjustSaturation", [1.3], af("adjust_saturation_torchvision", 1.3), tv("adjust_saturation", 1.3)),
    ("AdjustSharpness", [2.0], a("Sharpen"), tv("adjust_sharpness", 2.0)),
    ("AutoContrast", [], a("AutoContrast", method="pil"), tv("autocontrast")),
    ("AutoContrast", [2.0], a("AutoContrast", 2, method="pil"), None),
    ("ConvertColor", [ConvertMode.COLOR_BGR2RGB], None, tv("permute_channels", [2, 1, 0])),
    ("Equalize", [], a("Equalize"), tv("equalize")),
    ("GaussianBlur", [3, 0.8], a("GaussianBlur", (3, 3), (0.8, 0.8)), tv("gaussian_blur", 3, 0.8)),
    ("GaussianBlur", [7, 1.4], a("GaussianBlur", (7, 7), (1.4, 1.4)), tv("gaussian_blur", 7, 1.4)),
    ("GaussianBlur", [23, 2.0], a("GaussianBlur", (23, 23), (2, 2)), None),
    ("Grayscale", [1], a("ToGray", 1), v2.Grayscale(1)),
    ("Grayscale", [3], a("ToGray", 3), v2.Grayscale(3)),
    ("HsvToRgb", [True], None, None),
    ("Invert", [], a("InvertImg"), tv("invert")),
    (
        "LinearTransformation",
        [MATRIX, CENTRE],
        None,
        v2.LinearTransformation(*map(torch.from_numpy, (MATRIX, CENTRE))),
    ),
    ("NormalizePad", [chain.MEAN, chain.STD], None, None),
    ("Posterize", [4], a("Posterize", 4), tv("posterize", 4)),
    ("RgbToHsv", [True], None, None),
    ("Solarize", [128], a("Solarize"), tv("solarize", 128)),
    ("RandomAdjustSharpness", [2.0, 1.0], a("Sharpen"), v2.RandomAdjustSharpness(2.0, 1.0)),
    ("RandomAutoContrast", [0.0, None, 1.0], a("AutoContrast", method="pil"), v2.RandomAutocontrast(1.0)),
    ("RandomColor", [], jitter(saturation=0.9), v2.ColorJitter(saturation=0.9)),
    ("RandomColorAdjust", JITTER, a("ColorJitter", *JITTER), v2.ColorJitter(*JITTER)),
    ("RandomEqualize", [1.0], a("Equalize"), v2.RandomEqualize(1.0)),
    ("RandomGrayscale", [1.0], a("ToGray", 3), v2.RandomGrayscale(1.0)),
    ("RandomInvert", [1.0], a("InvertImg"), v2.RandomInvert(1.0)),
    ("RandomLighting", [], a("RGBShift"), None),
    ("RandomPosterize", [(2, 6)], a("Posterize", (2, 6)), v2.RandomPosterize(4, 1.0)),
    ("RandomSharpness", [], a("Sharpen"), v2.RandomAdjustSharpness(2.0, 1.0)),
    ("RandomSolarize", [], a("Solarize", (0.1, 0.9)), v2.RandomSolarize(128, 1.0)),
]
# MindSpore converts HSV pixel by pixel in Python, so those two get a corner of a photo.
INPUTS = dict.fromkeys(["HsvToRgb", "RgbToHsv"], [x / 255 for x in TINY]) | {"LinearTransformation": TINY}  # noqa: RUF024


def one_op(title, name, arguments, albumentations, torchvision):
    images = INPUTS.get(name, PHOTOS)
    theirs = [vision.ConvertMode(x) if isinstance(x, ConvertMode) else x for x in arguments]
    for_mindspore = list(map(Image.fromarray, images)) if "Grayscale" in name else images
    contenders = {
        OURS: (images, getattr(ops, name)(*arguments)),
        "MindSpore": (for_mindspore, getattr(vision, name)(*theirs)),
    }
    if albumentations:
        contenders["Albumentations"] = images, albumentations
    if torchvision:
        tensors = list(map(torch.from_numpy, INPUTS.get(name, PLANES)))
        contenders["torchvision"] = tensors, lambda x: torchvision(x).contiguous()
    compare_on_photos(title, contenders, 3 if name == "RandomColorAdjust" else 0.9)


def pointwise_run():
    steps = [
        ops.AdjustBrightness(1.2),
        ops.AdjustGamma(0.8),
        ops.Posterize(6),
        ops.Solarize(200),
        ops.Invert(),
    ]
    contenders = {OURS: (PHOTOS, ops.Compose(steps)), "one lookup": (PHOTOS, ops.AdjustGamma(0.8))}
    run, one = (
        min(times)
        for times in take_turns({who: over(*pair, 8) for who, pair in contenders.items()}, 7).values()
    )
    print(f"\nFive pointwise ops in a row: {run / one:.2f} times as long as one")


def drawn_arguments():
    print("\nTime with a drawn argument over that with a fixed one: a call each, and one batch of 32")
    images = np.stack((PHOTOS * 32)[:32])
    for drawn, fixed in [
        (ops.GaussianBlur(23, Uniform(0.1, 2)), ops.GaussianBlur(23, 1.05)),
        (ops.AdjustGamma(Uniform(0.5, 2)), ops.AdjustGamma(1.25)),
    ]:
        ratios = []
        for call in (lambda op: over(list(images), op), lambda op: partial(op.batch, images)):
            seconds = take_turns({"drawn": call(drawn), "fixed": call(fixed)}, 11)
            ratios.append(np.median(np.divide(seconds["drawn"], seconds["fixed"])))
        print(f"  {drawn!r:<60.60}", *(f"{ratio:7.2f}" for ratio in ratios))


def our_ops():
    return [getattr(ops, name)(*arguments) for name, arguments, *_ in ROWS if name not in INPUTS]


def small():
    print("\n512 images of 32x32: microseconds per image in one batch, and in a call each")
    images = np.stack([PHOTOS[0][i // 2 :, i % 2 :][:32, :32] for i in range(512)])
    for op in our_ops():
        seconds = take_turns({"batch": partial(op.batch, images), "each": over(list(images), op)}, 3)
        print(f"  {op!r:<60.60}", *(f"{min(times) / 512 * 1e6:7.1f}" for times in seconds.values()))


def main():
    jobs = {"pointwise": pointwise_run, "large": lambda: on_a_large_photo(our_ops()), "small": small}
    jobs["drawn"] = drawn_arguments
    for row in ROWS:
        title = f"{row[0]}({', '.join(str(x) for x in row[1] if not isinstance(x, np.ndarray))})"
        jobs[title] = partial(one_op, title, *row)
    run_selected(jobs)


if __name__ == "__main__":
    main()
