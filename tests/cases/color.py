import colorsys

import numpy as np
from harness.case import RECORDED, Case
from harness.images import CLIP, FLOATS, GREY, MEAN, PHOTO, STD

from arrayprep import ConvertMode, ops

TABLE, MIXING = ["lookup"], ["adjust_colors"]
DULL = PHOTO // 2 + 40
FRAMED = np.pad(DULL[2:-2, 2:-2], ((2, 2), (2, 2), (0, 0)))
PLANES = FLOATS.transpose(2, 0, 1)
HSV = np.apply_along_axis(lambda rgb: np.float32(colorsys.rgb_to_hsv(*rgb)), -1, FLOATS)
TURNED = np.apply_along_axis(lambda p: np.float32(colorsys.hsv_to_rgb((p[0] - 0.3) % 1, *p[1:])), -1, HSV)
QUARTERS = np.float32([[0, 0.25, 0.5, 1]])
PADDED = np.pad(np.float32((PHOTO - MEAN) / STD), ((0, 0), (0, 0), (0, 1)))

CASES = [
    Case(ops.AdjustBrightness(1.7), PHOTO, gives=RECORDED, atol=1, kernels=TABLE),
    Case(ops.AdjustBrightness(2), np.uint8([[200, 7]]), gives=np.uint8([[255, 14]])),
    Case(ops.AdjustBrightness(2.0), np.uint8([[200, 7]]), gives=np.uint8([[255, 14]])),
    Case(ops.AdjustContrast(1.8), PHOTO, gives=RECORDED, atol=1, kernels=["channel_means", "lookup"]),
    Case(ops.AdjustContrast(1.6), FLOATS, gives=RECORDED, atol=1e-5),
    Case(ops.AdjustSaturation(2.1), PHOTO, gives=RECORDED, atol=1, kernels=MIXING),
    Case(ops.AdjustHue(-0.3), FLOATS, gives=TURNED, atol=1e-5, kernels=MIXING),
    Case(ops.AdjustHue(-0.3), PHOTO, gives=np.uint8(np.rint(TURNED * 255)), atol=1, kernels=MIXING),
    Case(ops.AdjustSharpness(2.0), PHOTO, gives=RECORDED, atol=1, kernels=["sharpen"]),
    Case(ops.AdjustGamma(0.8, 1.3), PHOTO, gives=RECORDED, atol=1, kernels=TABLE),
    Case(ops.AdjustGamma(2, 2, max_value=0.5), QUARTERS, gives=np.float32([[0, 0.25, 0.5, 0.5]]), atol=1e-6),
    Case(ops.AutoContrast(), DULL, gives=RECORDED, atol=1, kernels=TABLE),
    Case(ops.AutoContrast(3.0, [0, 255]), FRAMED, gives=RECORDED, atol=1, kernels=["histogram"]),
    Case(ops.AutoContrast(25, max_value=9), QUARTERS, gives=np.float32([[0, 0, 9, 9]]), atol=1e-5),
    Case(ops.Equalize(), PHOTO, gives=RECORDED, atol=1, kernels=["histogram", "lookup"]),
    Case(ops.Equalize(max_value=255), QUARTERS * 8, gives=np.float32([[0, 85, 170, 255]]), atol=1e-3),
    Case(ops.Invert(), PHOTO, gives=RECORDED, kernels=TABLE),
    Case(ops.Invert(max_value=1), QUARTERS, gives=1 - QUARTERS),
    Case(ops.Posterize(3), PHOTO, gives=RECORDED, kernels=TABLE),
    Case(ops.Posterize(3, max_value=255), np.float32(GREY), gives=np.float32(GREY & 0xE0)),
    Case(ops.Solarize((60, 170)), PHOTO, gives=RECORDED, kernels=TABLE),
    Case(ops.Solarize(51, max_value=1), QUARTERS, gives=np.float32([[0, 0.75, 0.5, 0]])),
    Case(ops.ConvertColor(ConvertMode.COLOR_BGR2RGBA), PHOTO, gives=RECORDED, kernels=["convert_color"]),
    Case(ops.ConvertColor(ConvertMode.COLOR_BGR2GRAY), FLOATS, gives=RECORDED, atol=1e-6),
    Case(ops.Grayscale(), PHOTO, gives=RECORDED, atol=1, pil=True, kernels=["convert_color"]),
    Case(ops.Grayscale(3), PHOTO, gives=RECORDED, atol=1, pil=True),
    Case(ops.ToRgb(), PHOTO[..., 0], gives=PHOTO[..., [0, 0, 0]]),
    Case(ops.ToRgb(), PHOTO, gives=PHOTO, skip=["jax", "jit"]),
    Case(ops.RgbToHsv(), PLANES, gives=HSV.transpose(2, 0, 1), atol=1e-5),
    Case(ops.RgbToHsv(True), FLOATS[:3], gives=HSV[:3], atol=1e-5),
    Case(ops.HsvToRgb(True), HSV[:3], gives=FLOATS[:3], atol=1e-5),
    Case(ops.GaussianBlur((3, 9), (0.7, 2.5)), PHOTO, gives=RECORDED, atol=1, kernels=["blur"]),
    Case(ops.GaussianBlur(11), FLOATS[:4, :5], gives=RECORDED, atol=1e-5, kernels=["blur"]),
    Case(
        ops.LinearTransformation(np.triu(np.ones((4, 4))), np.float32([0, 0, 1, 0])),
        QUARTERS,
        gives=np.float32([[0, 0.25, -0.25, 0.75]]),
        atol=1e-6,
    ),
    Case(ops.NormalizePad(MEAN, STD), PHOTO, gives=PADDED, atol=1e-5, kernels=["resample"]),
    Case(
        ops.NormalizePad([0.5], [0.2], "float16", False), PLANES, gives=RECORDED, atol=2e-3, skip=["strict"]
    ),
    Case(ops.RandomAdjustSharpness(3.0, 0.7), GREY, atol=1),
    Case(ops.RandomAutoContrast(4.0, 0, 0.7), FRAMED, atol=1),
    Case(ops.RandomAutoContrast(max_value=9), FLOATS, atol=1e-5),
    Case(ops.RandomColor((0.0, 3.0)), PHOTO, atol=1, kernels=MIXING),
    Case(ops.RandomColorAdjust(0.4, 0.4, 0.4, 0.1), PHOTO, atol=2, kernels=MIXING),
    Case(ops.RandomColorAdjust(0.4, hue=0.5), CLIP / np.float32(255), atol=1e-5, kernels=MIXING),
    Case(ops.RandomEqualize(0.7, max_value=200), CLIP, atol=1),
    Case(ops.RandomGrayscale(0.6), PHOTO, atol=1),
    Case(ops.RandomInvert(0.7), PHOTO),
    Case(ops.RandomInvert(max_value=1), FLOATS),
    Case(ops.RandomLighting(0.5), CLIP, atol=1, kernels=TABLE),
    Case(ops.RandomLighting(max_value=1), FLOATS, atol=1e-6),
    Case(ops.RandomPosterize((1, 6)), PHOTO, kernels=TABLE),
    Case(ops.RandomPosterize((1, 6), max_value=255), np.float32(GREY)),
    Case(ops.RandomSharpness((2.0, 5.0)), FLOATS, atol=1e-5, kernels=["sharpen"]),
    Case(ops.RandomSolarize(), PHOTO, kernels=TABLE),
    Case(ops.RandomSolarize((60, 200), max_value=1), FLOATS),
]
