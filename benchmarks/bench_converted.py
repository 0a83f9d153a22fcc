"""A dozen pipelines of other libraries, each beside what `convert` makes of it. Arguments select by title.

Each original gets the input that it was written for, already decoded: a PIL image, a tensor or an array.
"""

from functools import partial
from statistics import geometric_mean

import albumentations as alb
import numpy as np
import torch
from bench_recipes import objects_in
from op_by_op import PHOTOS, PLANES, over, peak_bytes, run_selected
from PIL import Image
from timing import OURS, compare
from timm.data import create_transform
from torchvision import transforms as v1, tv_tensors
from torchvision.transforms import v2

import arrayprep as ap

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
TO_FLOATS = [v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD)]
TO_TENSOR = [alb.Normalize(), alb.ToTensorV2()]
DRAWS = 60  # In each round, so that rare and costly steps count.

IMAGES = [{"image": photo} for photo in PHOTOS]
OBJECTS = list(map(objects_in, PHOTOS))
BOXES = [{name: sample[name] for name in ("image", "boxes", "labels")} for sample in OBJECTS]
MASKS = [{name: sample[name] for name in ("image", "mask")} for sample in OBJECTS]


def as_pil(sample):
    return Image.fromarray(sample["image"])


def as_tensors(sample):
    given = {"image": tv_tensors.Image(np.ascontiguousarray(sample["image"].transpose(2, 0, 1)))}
    if "boxes" in sample:
        given["boxes"] = tv_tensors.BoundingBoxes(
            sample["boxes"], format="XYXY", canvas_size=PLANES[0].shape[1:]
        )
        given["labels"] = torch.from_numpy(sample["labels"])
    return given | ({"mask": tv_tensors.Mask(sample["mask"])} if "mask" in sample else {})


def as_arrays(sample):
    return {"bboxes" if name == "boxes" else name: value for name, value in sample.items()}


PIPELINES = {
    "torchvision v1, ImageNet training": (
        v1.Compose(
            [v1.RandomResizedCrop(224), v1.RandomHorizontalFlip(), v1.ToTensor(), v1.Normalize(MEAN, STD)]
        ),
        IMAGES,
        as_pil,
    ),
    "torchvision v1, SimCLR": (
        v1.Compose(
            [
                v1.RandomResizedCrop(224),
                v1.RandomHorizontalFlip(),
                v1.RandomApply([v1.ColorJitter(0.8, 0.8, 0.8, 0.2)], 0.8),
                v1.RandomGrayscale(0.2),
                v1.RandomApply([v1.GaussianBlur(23)]),
                v1.ToTensor(),
                v1.Normalize(MEAN, STD),
            ]
        ),
        IMAGES,
        as_pil,
    ),
    "torchvision v2, TrivialAugment and erasing": (
        v2.Compose(
            [
                v2.RandomResizedCrop(176),
                v2.RandomHorizontalFlip(),
                v2.TrivialAugmentWide(interpolation=v2.InterpolationMode.BILINEAR),
                *TO_FLOATS,
                v2.RandomErasing(0.1),
            ]
        ),
        IMAGES,
        as_tensors,
    ),
    "torchvision v2, RT-DETR": (
        v2.Compose(
            [
                v2.RandomPhotometricDistort(),
                v2.RandomZoomOut(),
                v2.RandomApply([v2.RandomIoUCrop()], 0.8),
                v2.RandomHorizontalFlip(),
                v2.Resize((640, 640)),
                v2.SanitizeBoundingBoxes(),
                TO_FLOATS[0],
            ]
        ),
        BOXES,
        as_tensors,
    ),
    "torchvision v2, DETR's scales": (
        v2.Compose([v2.RandomHorizontalFlip(), v2.RandomShortestSize(range(480, 801, 32), 1333), *TO_FLOATS]),
        BOXES,
        as_tensors,
    ),
    "torchvision v2, segmentation": (
        v2.Compose(
            [
                v2.RandomResize(260, 1040),
                v2.RandomHorizontalFlip(),
                v2.RandomCrop(480, pad_if_needed=True, fill={tv_tensors.Mask: 255, "others": 0}),
                *TO_FLOATS,
            ]
        ),
        MASKS,
        as_tensors,
    ),
    "timm, evaluation": (create_transform(224, interpolation="bicubic"), IMAGES, as_pil),
    "timm, rand-m9-mstd0.5-inc1": (
        create_transform(
            224,
            True,
            auto_augment="rand-m9-mstd0.5-inc1",
            interpolation="bicubic",
            re_prob=0.25,
            re_mode="pixel",
        ),
        IMAGES,
        as_pil,
    ),
    "Albumentations, classification": (
        alb.Compose(
            [
                alb.RandomResizedCrop((384, 384)),
                alb.Transpose(),
                alb.HorizontalFlip(),
                alb.VerticalFlip(),
                alb.Affine((0.9, 1.1), (-0.0625, 0.0625), rotate=(-45, 45)),
                alb.HueSaturationValue(),
                alb.RandomBrightnessContrast(0.1, 0.1),
                alb.CoarseDropout((8, 8), (8, 8), (8, 8)),
                *TO_TENSOR,
            ]
        ),
        IMAGES,
        as_arrays,
    ),
    "Albumentations, blurs and distortions": (
        alb.Compose(
            [
                alb.Resize(384, 384),
                alb.D4(),
                alb.OneOf(
                    [alb.MotionBlur(5), alb.MedianBlur(5), alb.GaussianBlur(), alb.GaussNoise((0.02, 0.1))],
                    0.7,
                ),
                alb.OneOf(
                    [alb.OpticalDistortion(0.5), alb.GridDistortion(), alb.ElasticTransform(100, 10)], 0.7
                ),
                alb.CLAHE(p=0.7),
                *TO_TENSOR,
            ]
        ),
        IMAGES,
        as_arrays,
    ),
    "Albumentations, segmentation": (
        alb.Compose(
            [
                alb.RandomScale((-0.5, 1), p=1),
                alb.PadIfNeeded(512, 512, fill_mask=255),
                alb.RandomCrop(512, 512),
                alb.HorizontalFlip(),
                alb.ColorJitter(0.4, 0.4, 0.4, 0.1),
                *TO_TENSOR,
            ]
        ),
        MASKS,
        as_arrays,
    ),
    "Albumentations, detection": (
        alb.Compose(
            [
                alb.LongestMaxSize(640),
                alb.PadIfNeeded(640, 640, fill=114),
                alb.Affine((0.5, 1.5), (-0.1, 0.1), keep_ratio=True, fill=114, p=1),
                alb.HueSaturationValue(),
                alb.HorizontalFlip(),
                *TO_TENSOR,
            ],
            alb.BboxParams("pascal_voc", ["labels"], min_visibility=0.1),
        ),
        BOXES,
        as_arrays,
    ),
}
RATIOS = []


def beside_its_original(title, original, samples, prepare):
    ours, repeats = ap.convert(original), DRAWS // len(samples)
    # The result of ToTensorV2 is a strided view, whose copy into a batch is not counted here.
    theirs = (lambda sample: original(**sample)) if prepare is as_arrays else original
    contenders = {
        OURS: over(samples, lambda sample: ours(**sample), repeats),
        "the original": over(list(map(prepare, samples)), theirs, repeats),
    }
    RATIOS.append(compare(title, contenders, items=repeats * len(samples), target=1, rounds=7))
    peaks = [peak_bytes(partial(ours, **samples[0], key=key)) for key in range(20)]
    size = sum(value.nbytes for value in samples[0].values())
    shares = [
        (peak - (out := sum(x.nbytes for x in result.values()))) / (size + out) for result, peak in peaks
    ]
    print(f"  extra memory over input + output, at most: {max(shares):.2f}")


if __name__ == "__main__":
    run_selected({title: partial(beside_its_original, title, *row) for title, row in PIPELINES.items()})
    mean, least = geometric_mean(RATIOS), min(RATIOS)
    print(f"\nGeometric mean {mean:.2f}x, least {least:.2f}x; target 3x {'met' if mean >= 3 else 'MISSED'}")
