"""Sizes, borders, guided crops, dense warps and groups. Results are NumPy's, Pillow's or worked out."""

import numpy as np
from harness.case import Case
from harness.images import CLIP, GREY, PHOTO
from PIL import Image

from arrayprep import Border, Inter, ops

MASK_FILL = ["mask_fill"]  # test_targets.py shows its effect.
SPARED = {"skip": ["jax", "jit"]}
EAGER = {"skip": ["jit"]}
COMPILED = {"skip": ["jax"]}  # Eager JAX would compile each of their many small steps.
LINEAR, EXACT = Inter.BILINEAR, Inter.NEAREST_EXACT
ROW = np.uint8([[1, 2, 3, 4]])
FRAME, SHRUNK = [[0, 0], [28, 0], [28, 18], [0, 18]], [[5, 4], [22, 3], [24, 14], [3, 15]]


def by_pillow(size, method=Image.BILINEAR, image=PHOTO):
    return np.asarray(Image.fromarray(image).resize(size[::-1], method))


def fits(size, *arguments, **options):
    """`PHOTO` is 19 by 29."""
    op = ops.ResizeToFit(*arguments, antialias=True, **options)
    return Case(op, PHOTO, gives=by_pillow(size), atol=1, **SPARED)


def shifted(mode):
    """`PHOTO`, 7 to the right and 25 up."""
    return np.pad(PHOTO, [(0, 25), (7, 0), (0, 0)], mode.value)[25:, :29]


SIZES = [
    Case(ops.Resize(12, antialias=True, max_size=15), PHOTO, gives=by_pillow((10, 15)), atol=1, **SPARED),
    Case(ops.Resize(None, antialias=True, max_size=15), PHOTO, gives=by_pillow((9, 15)), atol=1, **SPARED),
    Case(
        ops.Resize(12, antialias=True, max_size=13, convention="detr"),
        PHOTO,
        gives=by_pillow((9, 13)),
        atol=1,
        **SPARED,
    ),
    Case(ops.CenterCrop((2, 1), convention="torchvision"), ROW, gives=np.uint8([[3], [0]]), **SPARED),
    Case(
        ops.RandomResizedCrop(1, (1, 1), (1, 1), EXACT, convention="torchvision"),
        ROW,
        gives=np.uint8([[2]]),
        **SPARED,
    ),
    Case(ops.ResizeToFit(15, Inter.PILCUBIC), PHOTO, gives=by_pillow((10, 15), Image.BICUBIC), atol=2),
    fits((9, 15), 15, rounding="down"),
    fits((10, 15), (10, None)),
    fits((15, 23), 15, cover=True),
    fits((8, 12), 20, shorter=8),
    fits((7, 11), max_pixels=90),
    fits((8, 12), 15, multiple=4),
    fits((10, 15), 100, enlarge=False, scale=0.5, rounding="half_up"),
    Case(
        ops.Letterbox(15, antialias=True, fill_value=(114, 0, 9)),
        PHOTO,
        gives=np.stack(
            [
                np.pad(by_pillow((10, 15))[..., c], [(2, 3), (0, 0)], constant_values=v)
                for c, v in enumerate((114, 0, 9))
            ],
            -1,
        ),
        atol=1,
        kernels=["place"],
        inert=MASK_FILL,
    ),
    Case(
        ops.Letterbox((20, 33), position="bottom_right", enlarge=False),
        GREY,
        gives=np.pad(GREY, [(1, 0), (4, 0)]),
        **SPARED,
    ),
    Case(ops.Letterbox(15, EXACT, position="random", rounding="down"), CLIP, **SPARED),
    Case(
        ops.ScaleJitter((16, 20), antialias=True, fill_value=77),
        PHOTO,
        atol=1,
        kernels=["place"],
        inert=MASK_FILL,
    ),
    Case(
        ops.ScaleJitter(24, (0.5, 1.5), Inter.AREA, position="random", rounding="up"), GREY, atol=1, **SPARED
    ),
    Case(
        ops.PadIfSmaller((4, 2), fill_value=9),
        ROW,
        gives=np.pad(ROW, [(1, 2), (0, 0)], constant_values=9),
        inert=MASK_FILL,
        **SPARED,
    ),
    Case(
        ops.PadIfSmaller(multiple=(1, 7), position="top_right", padding_mode=Border.REFLECT),
        ROW,
        gives=np.uint8([[4, 3, 2, 1, 2, 3, 4]]),
        **SPARED,
    ),
    Case(ops.PadIfSmaller((25, 33), position="random", padding_mode=Border.SYMMETRIC), PHOTO),
    Case(ops.RandomSizedCrop((5, 25), ratio=1.5, size=(6, 8), antialias=True), PHOTO, atol=2),
    Case(ops.RandomSizedCrop((5, 25), (3, 9), size=7, interpolation=EXACT), GREY, **SPARED),
    Case(ops.RandomSizedCrop((3, 9), (4, 9)), ROW, gives=ROW, **EAGER),
]
BORDERS = [
    Case(ops.Affine(0, (1, 0), 1, 0, in_pixels=True), ROW, gives=np.uint8([[0, 1, 2, 3]]), **SPARED),
    *(
        Case(
            ops.Affine(0, (7, -25), 1, 0, resample, padding_mode=mode, in_pixels=True),
            PHOTO,
            gives=shifted(mode),
            kernels=["warp"],
            **SPARED,
        )
        for mode, resample in zip(list(Border)[1:], (LINEAR, Inter.NEAREST, Inter.BICUBIC), strict=True)
    ),
    Case(
        ops.Affine(0, (0.3, 0), 1, 0, LINEAR, convention="torchvision"),
        ROW * 10,
        gives=np.uint8([[0, 10, 20, 30]]),
        **SPARED,
    ),
    Case(ops.Affine(0, (0, 0), (1 / 3, 1), 0, center=(0, 0)), ROW, gives=np.uint8([[1, 4, 0, 0]]), **SPARED),
    Case(
        ops.RandomAffine(
            40,
            (-1, 1),
            (0.4, 0.6, 0.8, 1),
            9,
            LINEAR,
            padding_mode=Border.REFLECT,
            center=(3, 4),
            in_pixels=True,
            convention="albumentations",
        ),
        PHOTO,
        atol=1,
    ),
    Case(ops.Rotate(33, Inter.BICUBIC, padding_mode=Border.EDGE), GREY, atol=1, **SPARED),
    Case(ops.RandomRotation(90, LINEAR, padding_mode=Border.SYMMETRIC), CLIP, atol=1, **SPARED),
    Case(ops.Perspective(FRAME, SHRUNK, padding_mode=Border.REFLECT), PHOTO, atol=1, **SPARED),
    Case(ops.RandomPerspective(0.7, 1.0, padding_mode=Border.EDGE), PHOTO, atol=1, **SPARED),
]
BOXES = np.float32([[2, 3, 12, 11], [14.5, 1, 20.5, 13.25]])
LABELS = np.uint8(GREY // 50)
DOT = np.pad(np.ones((1, 1), np.int32), [(4, 14), (9, 19)])
POINTS = np.float32([[1, 2, 0], [3, 4, 2]])
GUIDED = [
    Case(
        ops.RandomIoUCrop((0.4, 0.9), (1, 1.6), (0.2, 0.3), 3, size=8, antialias=True), PHOTO, BOXES, atol=2
    ),
    Case(ops.RandomIoUCrop(size=8, interpolation=EXACT), GREY, BOXES, atol=1e-5, **SPARED),
    Case(ops.RandomIoUCrop(min_ious=[1]), GREY, BOXES, gives=(GREY, BOXES), **EAGER),
    Case(ops.RandomBoxSafeCrop(8, 0.5, Inter.BICUBIC, antialias=True), PHOTO, BOXES, atol=2, **COMPILED),
    Case(ops.RandomForegroundCrop(1), GREY, DOT, gives=(GREY[4:5, 9:10], np.int32([[1]])), **SPARED),
    Case(ops.RandomForegroundCrop((5, 6), (1, 2, 300)), PHOTO, LABELS, **COMPILED),
    Case(ops.RandomBalancedCrop((4, 40), 0.6, (1,), 2), PHOTO, LABELS, **COMPILED),
    Case(ops.RandomBalancedCrop(4, 0.6, (1,), 2), GREY, LABELS, **SPARED),
    Case(ops.RandomZoomOut((1.2, 2), 9), GREY, inert=MASK_FILL, **EAGER),
    Case(ops.DropInvalidBoxes(8, inclusive=True), BOXES, gives=BOXES[:1], **EAGER),
    Case(ops.DropInvalidBoxes(min_area=75), BOXES, gives=BOXES[:1], **EAGER),
    Case(ops.DropInvalidBoxes(50, required=False), GREY, gives=GREY, **EAGER),
    Case(ops.DropInvalidKeypoints(), POINTS, gives=POINTS[1:], inert=["along"], **EAGER),
    Case(ops.DropInvalidKeypoints(required=False), POINTS, gives=POINTS, **EAGER),
]
PAINTING = {"interpolation": Inter.BICUBIC, "fill_value": 200, "convention": "albumentations"}
MIRRORED = {"padding_mode": Border.REFLECT}
DENSE = [
    Case(ops.QuarterTurn(), CLIP, gives=np.rot90(CLIP, 1, (1, 2)), kernels=["warp"]),
    *(Case(ops.QuarterTurn(k), GREY, gives=np.rot90(GREY, k), **SPARED) for k in (-1, 2, 4)),
    Case(ops.Transpose(), PHOTO, gives=PHOTO.swapaxes(0, 1), **SPARED),
    Case(ops.RandomQuarterTurn(), PHOTO[:6, :6], **SPARED),
    Case(ops.RandomSymmetry(), PHOTO[:6, :6]),
    Case(
        ops.RandomElastic((30.0, 9.0), 4, **MIRRORED),
        PHOTO,
        atol=1,
        kernels=["remap"],
        inert=MASK_FILL,
        **COMPILED,
    ),
    Case(
        ops.RandomElastic(20, 2, noise="normal", same_field=True, kernel_size=5, **PAINTING),
        GREY,
        atol=1,
        **SPARED,
    ),
    Case(ops.RandomGridDistortion((2, 3), (-0.5, 0.5)), PHOTO, atol=1, inert=MASK_FILL),
    Case(ops.RandomGridDistortion(4, normalized=False, **PAINTING), GREY, atol=1, **SPARED),
    Case(ops.RandomGridDistortion(4, (0.2, 0.4), normalized=False, **MIRRORED), GREY, atol=1, **SPARED),
    Case(ops.RandomGridDistortion(3, (0.5, 0.5)), PHOTO, gives=PHOTO, **SPARED),
    Case(ops.LensDistortion(0.7, **MIRRORED), PHOTO, atol=1, inert=MASK_FILL),
    Case(ops.LensDistortion(0.4, model="fisheye", **PAINTING), GREY, atol=1, **SPARED),
    Case(ops.RandomPerspective(0.1, 1.0, LINEAR, convention="albumentations"), PHOTO, atol=1, **SPARED),
]
FOUR = np.stack([PHOTO[:6, :9], PHOTO[6:12, :9], PHOTO[:6, 9:18], PHOTO[6:12, 9:18]])
OBJECTS = np.stack([[LABELS == 1, LABELS == 2, DOT > 0], [LABELS[::-1] == k for k in (1, 2, 3)]])
GROUP = {"inert": ["mask_fill", "keep"]}  # test_groups.py shows their effect.
GROUPS = [
    Case(
        ops.Mosaic((12, 18), (0.5, 0.5)),
        FOUR,
        gives=PHOTO[:12, :18].reshape(2, 6, 2, 9, 3).swapaxes(0, 2).reshape(12, 18, 3),
        **GROUP,
        **SPARED,
    ),
    Case(
        ops.Mosaic(12, interpolation=Inter.BICUBIC, antialias=True, fill_value=114),
        FOUR,
        atol=2,
        kernels=["place_onto"],
        **COMPILED,
    ),
    Case(ops.Mosaic(12, fit=False), FOUR[..., 0], **SPARED),
    Case(
        ops.MixUpPair(None),
        np.uint8([[[0, 10]], [[200, 20]]]),
        gives=np.uint8([[100, 15]]),
        inert=["fill_value", *GROUP["inert"]],
        **SPARED,
    ),
    Case(ops.MixUpPair(2.0, 0.7), CLIP, atol=1),
    Case(ops.CopyPaste(0.7), CLIP, OBJECTS, kernels=["paste_where"], **GROUP, **COMPILED),
    Case(
        ops.Tiles((12, 16), 3),
        PHOTO,
        gives=np.stack([PHOTO[y : y + 12, x : x + 16] for y in (0, 7) for x in (0, 13)]),
        inert=MASK_FILL,
    ),
    Case(ops.Tiles(2, 1, 9), ROW, gives=np.uint8([[[k, k + 1], [9, 9]] for k in (1, 2, 3)]), **SPARED),
    Case(
        ops.FiveCrop(1, convention="torchvision"),
        ROW,
        gives=tuple(np.uint8([[k]]) for k in (1, 4, 1, 4, 3)),
        **SPARED,
    ),
    Case(ops.TenCrop(1, convention="torchvision"), ROW, **SPARED),
]
CASES = [*SIZES, *BORDERS, *GUIDED, *DENSE, *GROUPS]
