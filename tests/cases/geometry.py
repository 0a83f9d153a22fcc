import numpy as np
from harness.case import RECORDED, Case
from harness.images import CLIP, FLOATS, GREY, PHOTO
from PIL import Image

from arrayprep import AutoAugmentPolicy, Border, Inter, SliceMode, ops

WARP = ["warp"]
MASK_FILL = ["mask_fill"]  # test_targets.py shows its effect.
SNAPPED = 7  # MindSpore's OpenCV rounds positions to 1/32 of a pixel.
FRAME = [[0, 0], [28, 0], [28, 18], [0, 18]]
TILTED = [[3, 2], [25, 1], [27, 16], [1, 17]]
BOXES = np.float32([[2, 3, 10, 8, 7], [14.5, 1, 6, 12.25, 8]])
RAMP = np.uint8([[0, 0, 0, 255, 0, 0, 0, 255]])
ROW = np.uint8([[1, 2, 3, 4]])
WHOLE = (1.0, 1.0), (29 / 19, 29 / 19)


def by_pillow(image, size, method):
    return np.asarray(Image.fromarray(image).resize(size[::-1], method))


RESIZES = [
    Case(ops.Resize((1, 2), antialias=True), RAMP, gives=np.uint8([[46, 73]])),
    *(
        Case(ops.Resize((7, 9), ours, antialias=True), PHOTO, gives=by_pillow(PHOTO, (7, 9), theirs), atol=1)
        for ours, theirs in [(Inter.BILINEAR, Image.BILINEAR), (Inter.BICUBIC, Image.BICUBIC)]
    ),
    Case(ops.Resize((7, 31), Inter.NEAREST_EXACT), PHOTO, gives=by_pillow(PHOTO, (7, 31), Image.NEAREST)),
    Case(ops.ResizedCrop(0, 0, 1, 8, (1, 2), antialias=True), RAMP, gives=np.uint8([[46, 73]])),
    Case(ops.RandomResizedCrop(5, antialias=True), GREY, atol=1),
    Case(ops.RandomResize((8, 11)), PHOTO, atol=1),
]
BORDERS = [
    Case(ops.Pad((1, 2, 3, 4), (250, 120, 10)), PHOTO, gives=RECORDED, kernels=["pad"], inert=MASK_FILL),
    Case(ops.Pad((31, 2), padding_mode=Border.REFLECT), GREY, gives=RECORDED),
    Case(ops.PadToSize((22, 34), fill_value=9), PHOTO, gives=RECORDED, inert=MASK_FILL),
    Case(ops.PadToSize(32, (1, 3), padding_mode=Border.EDGE), GREY, gives=RECORDED),
    Case(ops.RandomCrop(20, 2), GREY, inert=MASK_FILL),
    Case(ops.FiveCrop((5, 7)), PHOTO, gives=RECORDED, pil=True),
    Case(ops.TenCrop(3, True), GREY, gives=RECORDED, pil=True),
    Case(ops.SlicePatches(2, 2, fill_value=200), PHOTO, gives=RECORDED, inert=MASK_FILL),
    Case(ops.SlicePatches(1, 3, SliceMode.DROP), GREY, gives=RECORDED),
]
WARPS = [
    Case(ops.Rotate(90, expand=True), CLIP, gives=np.rot90(CLIP, axes=(1, 2)), kernels=WARP, inert=MASK_FILL),
    Case(ops.Rotate(180), GREY.astype(np.int32), gives=GREY[::-1, ::-1].astype(np.int32), kernels=WARP),
    Case(
        ops.Rotate(17, Inter.BILINEAR, False, (9, 12), 77), PHOTO, gives=RECORDED, atol=SNAPPED, kernels=WARP
    ),
    Case(ops.Rotate(-40, Inter.BICUBIC, True), FLOATS, gives=RECORDED, atol=0.03),
    Case(ops.RandomRotation((10, 80), Inter.BILINEAR, center=(3, 4), fill_value=200), PHOTO, atol=1),
    Case(ops.RandomRotation((5, 60), Inter.BILINEAR, True), GREY, atol=1, skip=["jit"], inert=MASK_FILL),
    Case(ops.Affine(0, (0.5, 0), 1, 0, fill_value=9), ROW, gives=np.uint8([[9, 9, 1, 2]]), inert=MASK_FILL),
    Case(
        ops.Affine(15, (0.1, -0.05), 0.85, (10, -7), Inter.AREA, (200, 100, 20)),
        PHOTO,
        gives=RECORDED,
        atol=SNAPPED,
    ),
    Case(
        ops.RandomAffine(30, (-0.1, 0.1, 0, 0.2), (0.8, 1.1), (0, 15, -20, 0), Inter.BILINEAR, 50),
        CLIP,
        atol=1,
    ),
    Case(
        ops.RandomAffine((12, 12), shear=(8, 8), resample=Inter.BILINEAR),
        GREY,
        gives=RECORDED,
        atol=SNAPPED,
        inert=MASK_FILL,
    ),
    Case(ops.Perspective(FRAME, TILTED), PHOTO, gives=RECORDED, atol=SNAPPED, kernels=WARP, inert=MASK_FILL),
    Case(ops.Perspective(FRAME, TILTED, Inter.BICUBIC, fill_value=99), GREY, atol=1),
    Case(ops.RandomPerspective(0.7, 0.8, Inter.BILINEAR, fill_value=99), PHOTO, atol=1, inert=MASK_FILL),
]
EAGER = {"skip": ["jit"]}
WITH_BOXES = [
    Case(ops.ResizeWithBBox((10, 12), Inter.NEAREST), PHOTO, BOXES, gives=RECORDED, atol=1e-5),
    Case(ops.RandomResizeWithBBox(9), FLOATS, BOXES / 2, atol=1e-5),
    Case(ops.RandomHorizontalFlipWithBBox(1.0), PHOTO, BOXES, gives=RECORDED),
    Case(ops.RandomVerticalFlipWithBBox(0.7), GREY, BOXES),
    Case(ops.RandomVerticalFlipWithBBox(1.0), GREY, BOXES, gives=RECORDED),
    Case(ops.RandomCropWithBBox((25, 33), (1, 2, 3, 4), fill_value=9), PHOTO, BOXES, gives=RECORDED, **EAGER),
    Case(ops.RandomCropWithBBox((20, 8), None, True, 0, Border.EDGE), PHOTO, BOXES, **EAGER),
    Case(
        ops.RandomResizedCropWithBBox(8, (1.0, 1.0), (0.4, 0.57), Inter.NEAREST),
        PHOTO,
        BOXES,
        gives=RECORDED,
        atol=1e-5,
        **EAGER,
    ),
    Case(ops.RandomResizedCropWithBBox(8, (0.7, 1.0), max_attempts=1), FLOATS, BOXES, atol=1e-5, **EAGER),
    Case(
        ops.BoundingBoxAugment(ops.HorizontalFlip(), 1.0),
        PHOTO,
        BOXES,
        gives=RECORDED,
        kernels=["paste"],
        **EAGER,
    ),
    Case(ops.BoundingBoxAugment(ops.RandomCrop(1), 0.6), GREY, BOXES, **EAGER),
    Case(
        ops.DropInvalidBoxes(2),
        np.float32([[0, 0, 5, 5], [1, 1, 3, 9]]),
        gives=np.float32([[0, 0, 5, 5]]),
        inert=["keep"],
        **EAGER,
    ),
]
FLIPS = [ops.HorizontalFlip(), ops.VerticalFlip(), ops.Rotate(90)]
CONTAINERS = [
    Case(ops.UniformAugment(FLIPS, 3), GREY[:5, :5]),
    Case(
        ops.RandomSelectSubpolicy([[(FLIPS[0], 0.5), (FLIPS[2], 1.0)], [(ops.RandomVerticalFlip(), 0.8)]]),
        GREY[:5, :5],
    ),
]
# test_policies.py holds them to the plain ops. One is compiled here, since each holds eleven branches.
SMALL, LEVELS = PHOTO[4:10, 8:16], np.float32(PHOTO[4:10, 8:16, 0])
POLICY = {"inert": [*MASK_FILL, "convention"], "skip": ["jax", "jit"]}  # See test_peer_policies.py.
POLICIES = [
    Case(ops.RandAugment(3, 8, 12, Inter.BILINEAR, 99, max_value=255), LEVELS, atol=0.01, **POLICY),
    Case(
        ops.AutoAugment(AutoAugmentPolicy.SVHN, Inter.BILINEAR, 99, max_value=255),
        LEVELS,
        atol=0.01,
        **POLICY,
    ),
    Case(ops.TrivialAugmentWide(5, Inter.BILINEAR, 99, max_value=255), LEVELS, atol=0.01, **POLICY),
    Case(ops.TrivialAugmentWide(), SMALL, atol=1),
]
CASES = [*POLICIES, *RESIZES, *BORDERS, *WARPS, *WITH_BOXES, *CONTAINERS]
