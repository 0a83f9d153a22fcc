"""Shifts, noise and filters. What their draws must be like is in test_pixels.py."""

import colorsys

import cv2
import numpy as np
from harness.case import Case
from harness.images import CLIP, FLOATS, GREY, PHOTO
from PIL import Image, ImageOps

from arrayprep import ops
from arrayprep.random import OneOf, Uniform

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
    Case(ops.BoxBlur(SIZES), FLOATS, atol=1e-6),
    Case(ops.GaussianBlur(SIZES, Uniform(0.5, 3)), PHOTO, atol=1, skip=SPARED),
    Case(ops.MedianBlur(OneOf([1, 3])), CLIP, kernels=["median_filter"]),
    Case(ops.MedianBlur(7), PHOTO, gives=cv2.medianBlur(PHOTO, 7), kernels=["median_filter"], skip=SPARED),
    Case(ops.MedianBlur(5), FLOATS, gives=cv2.medianBlur(FLOATS, 5), skip=SPARED),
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
]
