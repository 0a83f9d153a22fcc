"""Shifts, noise, filters, dropout, mixtures and tokens on 500x375 uint8 photos, against each peer's form.

Arguments select the rows whose titles contain one of them. `large` and `small` are rows too.
"""

from functools import partial

import albumentations as alb
import cv2
import numpy as np
import torch
from op_by_op import PHOTOS, PLANES, compare_on_photos, on_a_large_photo, over, run_selected
from PIL import Image
from timing import OURS, take_turns
from timm.data import rand_augment_transform
from timm.data.random_erasing import RandomErasing
from torchvision.transforms import v2

from arrayprep import Inter, ops
from arrayprep.random import Integers, Normal, OneOf, Uniform

TENSORS = list(map(torch.from_numpy, PLANES))
FLOATS = [x / np.float32(255) for x in PLANES]
PICTURES = list(map(Image.fromarray, PHOTOS))
SIZES, PATCH = OneOf([3, 5, 7]), 25


def either_way(limit):
    return Uniform(-limit, limit)


def a(name, *arguments, **options):
    transform = getattr(alb, name)(*arguments, **options, p=1)
    return {"Albumentations": (PHOTOS, lambda image: transform(image=image)["image"])}


def tv(transform):
    return {"torchvision": (TENSORS, lambda x: transform(x).contiguous())}


def on_pillow(who, transform):
    return {f"{who} on Pillow": (PICTURES, transform)}


def torch_patches(x):
    return (
        x.reshape(3, -1, PATCH, x.shape[2] // PATCH, PATCH).permute(1, 3, 2, 4, 0).reshape(-1, 3 * PATCH**2)
    )


def torch_token_mask(x):
    count = x.shape[1] * x.shape[2] // PATCH**2
    return x, torch.rand(count).argsort().argsort() < 0.75 * count


TIMM = rand_augment_transform("rand-m9-mstd0.5-inc1", {"interpolation": Image.BICUBIC})
SMOOTH = {"downscale": cv2.INTER_AREA, "upscale": cv2.INTER_LINEAR}
ROWS = {
    "BrightnessContrast": (
        ops.BrightnessContrast(either_way(0.2), Uniform(0.8, 1.2)),
        a("RandomBrightnessContrast"),
    ),
    "ShiftRgb": (ops.ShiftRgb(*[either_way(20 / 255)] * 3), a("RGBShift")),
    "ShiftHsv": (ops.ShiftHsv(*map(either_way, (20 / 180, 30 / 255, 20 / 255))), a("HueSaturationValue")),
    "RandomPhotometricDistort": (
        ops.RandomPhotometricDistort(),
        tv(v2.RandomPhotometricDistort()) | on_pillow("torchvision", v2.RandomPhotometricDistort()),
    ),
    "ChannelShuffle": (ops.ChannelShuffle(), a("ChannelShuffle") | tv(v2.RandomChannelPermutation())),
    "ChannelDropout": (ops.ChannelDropout(), a("ChannelDropout")),
    "Clahe": (ops.Clahe(Uniform(1, 4)), a("CLAHE")),
    "GaussianNoise": (ops.GaussianNoise(), a("GaussNoise", (0.1, 0.1)) | tv(v2.GaussianNoise())),
    "MultiplicativeNoise": (
        ops.MultiplicativeNoise(),
        a("MultiplicativeNoise", per_channel=True, elementwise=True),
    ),
    "MultiplicativeNoise, one factor": (
        ops.MultiplicativeNoise(per_channel=False, per_pixel=False),
        a("MultiplicativeNoise"),
    ),
    "SaltAndPepper": (ops.SaltAndPepper(Uniform(0.01, 0.06), Uniform(0.4, 0.6)), a("SaltAndPepper")),
    "BoxBlur, 3 to 7": (ops.BoxBlur(SIZES), a("Blur")),
    "BoxBlur, 41": (ops.BoxBlur(41), a("Blur", (41, 41))),
    "GaussianBlur, 3 to 7": (ops.GaussianBlur(SIZES, Uniform(0.5, 3)), a("GaussianBlur", (3, 7))),
    "MedianBlur, 3": (ops.MedianBlur(3), a("MedianBlur", (3, 3))),
    "MedianBlur, 7": (ops.MedianBlur(7), a("MedianBlur", (7, 7))),
    "MotionBlur, 3 to 7": (
        ops.MotionBlur(SIZES, Uniform(0, 360), either_way(1), [either_way(0.5)] * 2),
        a("MotionBlur"),
    ),
    "Sharpen": (ops.Sharpen(Uniform(0.2, 0.5), Uniform(0.5, 1)), a("Sharpen")),
    "Emboss": (ops.Emboss(Uniform(0.2, 0.5), Uniform(0.2, 0.7)), a("Emboss")),
    "Downscale": (ops.Downscale(), a("Downscale")),
    "Downscale, smoothly": (
        ops.Downscale(Uniform(0.4, 0.6), Inter.AREA, Inter.BILINEAR),
        a("Downscale", (0.4, 0.6), SMOOTH),
    ),
    "JpegCompression": (ops.JpegCompression(), tv(v2.JPEG(75))),
    # Albumentations encodes the channels as BGR.
    "JpegCompression, as BGR": (ops.JpegCompression(bgr=True), a("ImageCompression", "jpeg", (75, 75))),
    "CoarseDropout": (ops.CoarseDropout(Integers(1, 9)), a("CoarseDropout", (1, 8))),
    "GridDropout": (ops.GridDropout(), a("GridDropout")),
    "AugMix": (ops.AugMix(), tv(v2.AugMix()) | on_pillow("torchvision", v2.AugMix())),
    "TimmRandAugment": (ops.TimmRandAugment(Normal(9, 0.5, 0, 10), increasing=True), on_pillow("timm", TIMM)),
    "Patchify": (ops.Patchify(PATCH), {"torch": (TENSORS, torch_patches)}),
    "TokenMask": (ops.TokenMask(PATCH), {"torch": (TENSORS, torch_token_mask)}),
}
# A turn of these must hold enough draws for their costs to even out.
UNEVEN = {"RandomPhotometricDistort": 8, "TimmRandAugment": 16, "AugMix": 2}


def erasing():
    """timm erases in place, so each contender gets a copy of its own."""
    ours = ops.RandomErasing(1.0, (0.02, 1 / 3), (0.3, 1 / 0.3), "random", True, log_ratio=True)
    contenders = {
        OURS: ([x.copy() for x in FLOATS], ours),
        "timm": (list(map(torch.tensor, FLOATS)), RandomErasing(1.0, mode="pixel", device="cpu")),
    }
    compare_on_photos("RandomErasing with noise, on floats", contenders, 0.9, 8)


def small():
    print("\n512 images of 25x25: microseconds per image in one batch, and in a call each")
    images = np.stack([PHOTOS[0][i // 2 :, i % 2 :][:PATCH, :PATCH] for i in range(512)])
    for title, (op, _) in ROWS.items():
        seconds = take_turns({"batch": partial(op.batch, images), "each": over(list(images), op)}, 3)
        print(f"  {title:<40}", *(f"{min(times) / 512 * 1e6:7.1f}" for times in seconds.values()))


def main():
    images_alone = [op for title, (op, _) in ROWS.items() if title != "TokenMask"]
    jobs = {"RandomErasing": erasing, "large": lambda: on_a_large_photo(images_alone), "small": small}
    for title, (op, peers) in ROWS.items():
        jobs[title] = partial(
            compare_on_photos, title, {OURS: (PHOTOS, op), **peers}, 0.9, UNEVEN.get(title, 1)
        )
    run_selected(jobs)


if __name__ == "__main__":
    main()
