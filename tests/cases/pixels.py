"""Shifts, noise, filters, mixtures and tokens. What their draws must be like is in test_pixels.py."""

import colorsys
import io

import cv2
import numpy as np
from harness.case import Case
from harness.images import CLIP, FLOATS, GREY, PHOTO, encoded
from PIL import Image, ImageOps

from arrayprep import Inter, ops
from arrayprep.random import Integers, Normal, OneOf, Uniform

SPARED = ["jax", "jit"]  # To save compilations.
TABLE, NOISE, NEIGHBOURS = ["lookup"], ["mix_noise"], ["sum_neighbours"]
LEVELS = np.float32(PHOTO)
SIZES = OneOf([3, 5])


def as_bytes(x):
    return np.uint8(np.rint(np.clip(x, 0, 255)))


def in_hsv(image, change):
    def pixel(rgb):
        hue, saturation, value = change(*colorsys.rgb_to_hsv(*rgb))
        return colorsys.hsv_to_rgb(hue % 1, *np.clip([saturation, value], 0, 1))

    return np.float32(np.apply_along_axis(pixel, -1, np.float64(image)))


def filtered(image, kernel):
    return cv2.filter2D(image, -1, np.float32(kernel))


def as_jpeg(image, quality):
    return np.array(Image.open(io.BytesIO(encoded(image, "JPEG", quality=quality))))


def in_tiles(grey, limit, columns, rows):
    return cv2.createCLAHE(limit, (columns, rows)).apply(grey)


def down_and_up(image, scale, down, up):
    return cv2.resize(cv2.resize(image, None, None, scale, scale, down), image.shape[1::-1], None, 0, 0, up)


LAB = cv2.cvtColor(PHOTO, cv2.COLOR_RGB2Lab)
LOCAL = cv2.cvtColor(np.dstack([in_tiles(LAB[..., 0], 9, 3, 2), LAB[..., 1:]]), cv2.COLOR_Lab2RGB)
PATCHES = np.stack([PHOTO[y : y + 6, x : x + 4].ravel() for y in (0, 6) for x in (0, 4, 8)])
PLANES = PHOTO[:12, :12].transpose(2, 0, 1)
SHIFTED = in_hsv(FLOATS, lambda h, s, v: (h + 0.7, s and s + 0.2, v - 0.1))
SCALED = in_hsv(FLOATS, lambda h, s, v: (h, s * 0.6, v * 1.5))
SLANT = np.zeros((5, 5))
SLANT[[1, 1, 2, 2], [2, 3, 3, 4]] = 0.25  # From (0.1, -1.1) to (2.3, 0.2), in steps of a quarter.
SHARPER = [[-0.3] * 3, [-0.3, 0.7 + 0.3 * 8.6, -0.3], [-0.3] * 3]
RELIEF = [[-0.8, -0.3, 0], [-0.3, 1, 0.3], [0, 0.3, 0.8]]

CASES = [
    Case(
        ops.BrightnessContrast(-0.1, 1.3), PHOTO, gives=as_bytes(LEVELS * 1.3 - 25.5), atol=1, kernels=TABLE
    ),
    Case(
        ops.BrightnessContrast(0.2, [1, 2, 0], by_mean=True, max_value=1.25),
        FLOATS,
        gives=np.float32(np.minimum(FLOATS * [1, 2, 0] + 0.2 * FLOATS.mean(), 1.25)),
        atol=1e-5,
    ),
    Case(
        ops.ShiftRgb(0.1, -0.2, 0.3, max_value=200),
        CLIP,
        gives=as_bytes(np.minimum(CLIP + np.array([20, -40, 60]), 200)),
        atol=1,
        kernels=TABLE,
    ),
    Case(
        ops.ShiftHsv(0.7, 0.2, -0.1), PHOTO, gives=as_bytes(SHIFTED * 255), atol=1, kernels=["shift_colors"]
    ),
    Case(
        ops.ShiftHsv(0, -0.4, 0.5, relative=True, max_value=2),
        FLOATS * 2,
        gives=SCALED * 2,
        atol=1e-5,
        skip=SPARED,
    ),
    Case(ops.ShiftHsv(0.3, 0.5, 0.2), GREY, gives=as_bytes(GREY + 51.0), skip=SPARED),
    Case(ops.RandomPhotometricDistort(0.3, 0.2, (1, 2), 0.2, 0.7), PHOTO, atol=2),
    Case(ops.ChannelShuffle(), PHOTO, kernels=["reorder_channels"]),
    Case(ops.ChannelDropout(2, (5, 6, 7)), CLIP, kernels=TABLE),
    Case(
        ops.Equalize(convention="pillow"),
        PHOTO,
        gives=np.array(ImageOps.equalize(Image.fromarray(PHOTO))),
        skip=SPARED,
    ),
    Case(ops.RandomEqualize(0.7, convention="pillow"), GREY, skip=SPARED),
    Case(ops.GaussianNoise(0.2, 0.1, max_value=200), PHOTO, atol=1, kernels=NOISE),
    Case(ops.GaussianNoise(per_channel=False, clip=False), FLOATS, atol=1e-6, kernels=NOISE, skip=SPARED),
    Case(ops.MultiplicativeNoise((0.5, 2.0), per_channel=False), CLIP, atol=1, kernels=NOISE),
    Case(ops.MultiplicativeNoise(per_pixel=False, max_value=0.5), FLOATS, atol=1e-6, skip=SPARED),
    Case(ops.SaltAndPepper(0.25, 0.75), PHOTO, kernels=["speckle"]),
    Case(ops.SaltAndPepper(per_channel=True, max_value=2), FLOATS, kernels=["speckle"], skip=SPARED),
    Case(ops.BoxBlur(5), PHOTO, gives=cv2.blur(PHOTO, (5, 5)), atol=1, kernels=["blur_samples"], skip=SPARED),
    Case(ops.BoxBlur(41), GREY, gives=cv2.blur(GREY, (41, 41)), atol=1, kernels=["box_filter"], skip=SPARED),
    Case(ops.BoxBlur(SIZES), FLOATS, atol=1e-6),
    Case(ops.GaussianBlur(SIZES, Uniform(0.5, 3)), PHOTO, atol=1, skip=SPARED),
    Case(ops.MedianBlur(OneOf([1, 3])), CLIP, kernels=["median_filter"]),
    Case(ops.MedianBlur(), PHOTO, gives=cv2.medianBlur(PHOTO, 3), kernels=["median_filter"], skip=SPARED),
    Case(ops.MedianBlur(7), PHOTO, gives=cv2.medianBlur(PHOTO, 7), kernels=["median_filter"], skip=SPARED),
    Case(ops.MedianBlur(7), np.float32(GREY), gives=np.float32(cv2.medianBlur(GREY, 7)), skip=SPARED),
    Case(
        ops.MotionBlur(5, 30, 0.7, (0.3, -0.4)),
        PHOTO,
        gives=filtered(PHOTO, SLANT),
        atol=1,
        kernels=NEIGHBOURS,
    ),
    Case(ops.MotionBlur(SIZES, Uniform(0, 360)), CLIP / np.float32(255), atol=1e-6, skip=SPARED),
    Case(
        ops.Sharpen(0.3, 0.6, max_value=150),
        PHOTO,
        gives=np.minimum(filtered(PHOTO, SHARPER), 150),
        atol=1,
        kernels=NEIGHBOURS,
    ),
    Case(ops.Emboss(0.5, 0.6, max_value=0.7), FLOATS, gives=filtered(FLOATS, RELIEF).clip(0, 0.7), atol=1e-6),
    Case(ops.JpegCompression(30), PHOTO, gives=as_jpeg(PHOTO, 30), kernels=["jpeg_round_trip"]),
    Case(
        ops.JpegCompression(90, bgr=True), PHOTO, gives=as_jpeg(PHOTO[..., ::-1], 90)[..., ::-1], skip=SPARED
    ),
    Case(
        ops.JpegCompression(max_value=510),
        GREY * np.float32(2),
        gives=as_jpeg(GREY, 75) * np.float32(2),
        skip=SPARED,
    ),
    Case(ops.JpegCompression(Integers(1, 101)), CLIP, skip=SPARED),
    Case(ops.Downscale(Uniform(0.2, 0.9), up=Inter.BILINEAR), CLIP, atol=1, kernels=["shrink"]),
    Case(
        ops.Downscale(0.37, Inter.AREA, Inter.BICUBIC),
        FLOATS,
        gives=down_and_up(FLOATS, 0.37, cv2.INTER_AREA, cv2.INTER_CUBIC),
        atol=1e-5,
        skip=SPARED,
    ),
    Case(ops.Downscale(Uniform(0.2, 0.9), Inter.BICUBIC), FLOATS, atol=1e-5, skip=SPARED),
    Case(
        ops.Downscale(0.37, Inter.AREA),
        PHOTO,
        gives=down_and_up(PHOTO, 0.37, cv2.INTER_AREA, cv2.INTER_NEAREST),
        atol=1,
        skip=SPARED,
    ),
    Case(ops.Clahe(9, (2, 3)), PHOTO, gives=LOCAL, atol=2, kernels=["equalize_tiles"]),
    Case(
        ops.Clahe(max_value=255),
        np.float32(GREY),
        gives=np.float32(in_tiles(GREY, 4, 8, 8)),
        atol=1,
        skip=SPARED,
    ),
    Case(ops.Patchify((6, 4)), PHOTO[:12, :12], gives=PATCHES),
    Case(ops.Patchify((6, 4), is_hwc=False), PLANES, gives=PATCHES, skip=SPARED),
    Case(ops.TokenMask(2, 0.4, blocks=True), PHOTO[:12, :16]),
    Case(ops.TokenMask(3, is_hwc=False), PLANES, skip=SPARED),
    # A policy's later operations can enlarge a difference in rounding without bound, so these stop early.
    Case(ops.AugMix(10, 2, 1, 0.5, False, Inter.NEAREST, 9, max_value=200), PHOTO, atol=2, skip=SPARED),
    Case(
        ops.TimmRandAugment(
            Normal(9, 0.5, 0, 10), 1, 0.9, increasing=True, fill_value=7, shift_share=0.2, max_value=250
        ),
        PHOTO,
        atol=1,
        skip=SPARED,
        inert=["mask_fill"],
    ),
    Case(ops.TimmRandAugment(prob=1, operations=["invert"]), GREY, gives=GREY, skip=SPARED),
    Case(
        ops.TimmRandAugment(
            7,
            operations=["solarize_add", "translate_x_rel", "gaussian_blur"],
            weights=[1, 3, 2],
            interpolation=[Inter.NEAREST, Inter.BILINEAR],
            shift_share=0.3,
            fill_value=1,
        ),
        FLOATS,
        atol=1e-4,
    ),
]
