"""Sizes, borders and turns. NumPy's own padding, Pillow and sums done by hand say what must come out."""

import numpy as np
from harness.case import Case
from harness.images import CLIP, GREY, PHOTO
from PIL import Image

from arrayprep import Border, Inter, ops

MASK_FILL = ["mask_fill"]  # test_targets.py shows its effect.
SPARED = {"skip": ["jax", "jit"]}
EAGER = {"skip": ["jit"]}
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
        ops.Resize(12, antialias=True, max_size=12, convention="detr"),
        PHOTO,
        gives=by_pillow((8, 12)),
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
        ROW,
        gives=np.uint8([[0, 1, 2, 3]]),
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
CASES = [*SIZES, *BORDERS]
