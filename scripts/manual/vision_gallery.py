"""Before and after, for each image op."""

from functools import partial
from pathlib import Path

import numpy as np
from gallery import build, each, page

import arrayprep as ap
from arrayprep import functional as F, ops

PHOTOS = Path(__file__).parents[2] / "examples" / "photos" / "everyday"
SIZE = (150, 200)
COFFEE, CAT = (
    F.resize(F.read_image(PHOTOS / name), SIZE, antialias=True) for name in ("coffee.jpg", "cat.jpg")
)
DULL = (COFFEE * 0.45 + 60).astype(np.uint8)
TINY = F.resize(COFFEE, (12, 16), antialias=True) / 255
BOXES = np.float32([[52, 6, 141, 116], [109, 24, 147, 123]])
MASK = np.uint8(
    np.hypot(*((np.indices(SIZE).T - (61, 96.5)) / (55, 44.5)).T) < 1
)  # An oval in the cup's box.

# These would show the same picture, so a table describes their results.
CONVERSIONS = {
    "Decode()": F.encode_png(COFFEE),
    "ToPIL()": COFFEE,
    "ToNumpy()": F.to_pil(COFFEE),
    "ToType('float16')": COFFEE,
    "ConvertImageDtype('uint16')": COFFEE,
    "Rescale(1 / 127.5, -1.0)": COFFEE,
    "Normalize([128] * 3, [64] * 3)": COFFEE,
    "NormalizePad([128] * 3, [64] * 3)": COFFEE,
    "ToRgb()": COFFEE[..., 0],
    "HWC2CHW()": COFFEE,
    "ToTensor()": COFFEE,
    "Patchify(10)": COFFEE,
}
INTRODUCTION = """# Gallery of image ops

Each picture shows the input and its result, or three draws of a random op, as
[`preview`](../preview.md) gives them.
Tiles are scaled to one size; the caption has the real (height, width). The boxes are model-labelled."""


def show(code, image=COFFEE, step=None, **targets):
    op = build(code)
    count = 3 if op._stage.random else 1
    return ap.preview(step or op, image, count=count, tile_size=160, key=1, **targets)


def with_boxes(code):
    return show(code, boxes=BOXES, labels=["cup", "spoon"])


def with_box_pairs(code):
    def step(*, key, image, boxes, **_):
        image, boxes = build(code)(image, F.convert_boxes(boxes, "xyxy", "xywh"), key=key)
        return {"image": image, "boxes": F.convert_boxes(boxes, "xywh", "xyxy")}

    return show(code, step=step, boxes=BOXES)


def mixed(code):
    def step(image, *, key):
        # A permutation may pair an image with itself, so most of the batch is the other photo.
        return build(code)(np.stack([image, *[CAT] * 7]), np.eye(8, dtype=np.float32), key=key)[0][0]

    return show(code, step=step)


def grouped(code):
    op = build(code)
    cat = {"image": CAT, "boxes": np.zeros((0, 4), np.float32), "masks": np.zeros((0, *SIZE), bool)}

    def step(*, key, **cup):
        group = [cat, cup, cup, cat][: op.group_size]
        return op(**{name: [sample[name] for sample in group] for name in cat}, key=key)

    return show(code, step=step, boxes=BOXES[:1], masks=MASK[None] > 0)


def cropped_points(**targets):
    steps = [ops.Crop((0, 0), (150, 130)), ops.DropInvalidKeypoints()]
    return ops.Compose(steps, targets={"keypoints": ap.targets.Keypoints()})(**targets)


def with_tokens_hidden(code):
    def step(image, *, key):
        op = build(code)
        hidden = op(image, key=key)[1].reshape(SIZE[0] // op.patch_size, -1, 1)
        return np.where(hidden.repeat(op.patch_size, 0).repeat(op.patch_size, 1), np.uint8(128), image)

    return show(code, step=step)


SECTIONS = {
    "Crops, resizes and borders": each(
        with_boxes,
        "Crop((20, 80), (110, 110))",
        "CenterCrop(100)",
        "Resize((60, 120))",
        "ResizedCrop(10, 40, 120, 120, (200, 200))",
        "Pad(30, padding_mode=Border.REFLECT)",
        "PadToSize((260, 260), fill_value=114)",
        "RandomCrop(110, padding=16)",
        "RandomResizedCrop(128)",
        "RandomSizedCrop((60, 150), (60, 200))",
    ),
    "Sizes that keep the shape": each(
        with_boxes,
        "ResizeToFit(128, multiple=16)",
        "Letterbox(160, fill_value=114)",
        "PadIfSmaller(200, position='top_left')",
        "ScaleJitter(160, (0.3, 2.0), fill_value=114)",
    ),
    "Crops that look at their targets": {
        **each(with_boxes, "RandomIoUCrop()", "RandomBoxSafeCrop()", "RandomZoomOut((1.2, 2), 114)"),
        **each(partial(show, mask=MASK), "RandomForegroundCrop(60)", "RandomBalancedCrop(60, 0.6)"),
    },
    "Patches": each(show, "FiveCrop(90)", "SlicePatches(2, 2)", "TenCrop(90)"),
    "Flips and warps": each(
        with_boxes,
        "HorizontalFlip()",
        "VerticalFlip()",
        "Rotate(30, Inter.BILINEAR, expand=True)",
        "Affine(15, (0.1, 0), 0.8, (10, 0), Inter.BILINEAR)",
        "Perspective([[0, 0], [199, 0], [199, 149], [0, 149]], [[40, 10], [160, 10], [199, 149], [0, 149]])",
        "RandomHorizontalFlip()",
        "RandomVerticalFlip()",
        "RandomRotation(45, Inter.BILINEAR, padding_mode=Border.REFLECT)",
        "RandomAffine(20, scale=(0.6, 1.2), shear=20, resample=Inter.BILINEAR)",
        "RandomPerspective(0.6, prob=1.0)",
    ),
    "Quarter turns and dense warps": each(
        with_boxes,
        "QuarterTurn()",
        "Transpose()",
        "RandomQuarterTurn()",
        "RandomSymmetry()",
        "RandomElastic(150, 8, padding_mode=Border.REFLECT)",
        "RandomGridDistortion(4, (-0.6, 0.6))",
        "LensDistortion(0.5)",
    ),
    "Colour": each(
        show,
        "AdjustBrightness(1.6)",
        "AdjustContrast(0.4)",
        "AdjustSaturation(0.3)",
        "AdjustHue(0.25)",
        "AdjustGamma(2.2)",
        "AdjustSharpness(6.0)",
        "GaussianBlur(13)",
        "Invert()",
        "Posterize(2)",
        "Solarize(128)",
        "Grayscale()",
        "ConvertColor(ConvertMode.COLOR_RGB2BGR)",
        "RandomColorAdjust(0.4, 0.4, 0.4, 0.1)",
        "RandomColor((0.0, 2.0))",
        "RandomLighting(1.0)",
        "RandomGrayscale(0.5)",
        "RandomInvert()",
        "RandomPosterize((1, 4))",
        "RandomSolarize((0, 255))",
        "RandomSharpness((0.0, 8.0))",
        "RandomAdjustSharpness(6.0)",
        "BrightnessContrast(-0.2, 1.5)",
        "ShiftRgb(0.15, 0, -0.15)",
        "ShiftHsv(0.1, -0.3, 0.1)",
        "RandomPhotometricDistort()",
        "ChannelShuffle()",
        "ChannelDropout()",
    ),
    "Noise and filters": each(
        show,
        "GaussianNoise(0.1)",
        "MultiplicativeNoise((0.6, 1.4))",
        "SaltAndPepper(0.05)",
        "BoxBlur(7)",
        "MedianBlur(9)",
        "MotionBlur(15, 30)",
        "Sharpen(0.5)",
        "Emboss(1.0)",
        "Downscale(0.2)",
        "JpegCompression(8)",
    ),
    "Contrast, on a dull photo": each(
        partial(show, image=DULL),
        "AutoContrast(1.0)",
        "Equalize()",
        "Clahe(4.0, (3, 4))",
        "RandomAutoContrast(1.0)",
        "RandomEqualize()",
    ),
    "Policies": each(
        show,
        "AutoAugment()",
        "RandAugment(2, 15)",
        "TrivialAugmentWide()",
        "TimmRandAugment(9, prob=1.0, increasing=True)",
        "AugMix(8)",
        "UniformAugment([Invert(), Rotate(20), Grayscale(3)])",
        "RandomSelectSubpolicy([[(Invert(), 0.8)], [(Rotate(20), 1.0), (Posterize(2), 0.5)]])",
    ),
    "Erasing": each(
        show,
        "Erase(40, 60, 50, 90)",
        "CutOut(40, 3)",
        "RandomErasing(1.0, value='random', is_hwc=True)",
        "CoarseDropout(6, fill_value='random_color')",
        "GridDropout(0.4, (4, 5))",
    ),
    "Token masks, shown in grey": each(
        with_tokens_hidden, "TokenMask(10)", "TokenMask(10, 0.4, blocks=True)"
    ),
    "Mixing, with a photo of a cat": each(
        mixed, "MixUp(8, 2.0)", "MixUpBatch(2.0)", "CutMixBatch(ImageBatchFormat.NHWC)"
    ),
    "Groups, with a photo of a cat": each(
        grouped, "Mosaic((240, 320), fill_value=114)", "MixUpPair()", "CopyPaste(1.0)"
    ),
    "MindSpore's box ops": each(
        with_box_pairs,
        "ResizeWithBBox((60, 120))",
        "RandomResizeWithBBox((30, 60))",
        "RandomCropWithBBox(110)",
        "RandomResizedCropWithBBox(128)",
        "RandomHorizontalFlipWithBBox()",
        "RandomVerticalFlipWithBBox()",
        "BoundingBoxAugment(Invert(), 0.5)",
    ),
    "Others": {
        "RgbToHsv(is_hwc=True)": partial(show, image=COFFEE / 255),
        "HsvToRgb(is_hwc=True)": partial(show, image=F.rgb_to_hsv(COFFEE / 255, is_hwc=True)),
        "LinearTransformation(np.eye(576) - np.eye(576, k=3), np.zeros(576))": partial(show, image=TINY),
        "DropInvalidBoxes(min_size=50)": with_boxes,
        "DropInvalidKeypoints()": partial(show, step=cropped_points, keypoints=BOXES.reshape(4, 2)),
        "Tiles(100, 20)": partial(show, step=lambda image: tuple(F.tiles(image, 100, 20))),
        "RandomCropDecodeResize(128)": partial(show, image=F.encode_jpeg(COFFEE, 95)),
        "RandomResize((24, 32))": show,
    },
}


def described(image):
    if not isinstance(image, np.ndarray):
        return f"PIL image, {image.mode}"
    return f"{image.dtype} {image.shape}, {float(image.min()):.5g} to {float(image.max()):.5g}"


def files():
    rows = [f"| `{code}` | {described(x)} | {described(build(code)(x))} |" for code, x in CONVERSIONS.items()]
    table = "\n".join(["## Conversions", "", "| Op | Before | After |", "|---|---|---|", *rows])
    return page(ops.vision, INTRODUCTION, SECTIONS, table)
