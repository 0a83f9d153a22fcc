"""The work that every benchmark gives to every library."""

import math
import random
from pathlib import Path

from arrayprep import dataset, ops
from arrayprep.random import Uniform

PHOTOS = sorted((Path(__file__).parents[1] / "examples" / "photos").glob("*/*.jpg"))
SIZE = 224
MEAN = (123.675, 116.28, 103.53)
STD = (58.395, 57.12, 57.375)


def ours():
    return [ops.RandomResizedCrop(SIZE), ops.RandomHorizontalFlip(), ops.Normalize(MEAN, STD), ops.HWC2CHW()]


def contrastive():
    """SimCLR's view of an image."""
    return [
        ops.RandomResizedCrop(SIZE),
        ops.RandomHorizontalFlip(),
        ops.RandomApply([ops.RandomColorAdjust(0.4, 0.4, 0.4, 0.1)], 0.8),
        ops.RandomGrayscale(0.2),
        ops.RandomApply([ops.GaussianBlur(23, Uniform(0.1, 2.0))], 0.5),
        ops.Normalize(MEAN, STD),
        ops.HWC2CHW(),
    ]


def our_batches(root, size, workers):
    source = dataset.ImageFolderDataset(root, num_parallel_workers=workers)
    return source.map([ops.Decode(), *ours()], "image").batch(size)


def first_batch(root, size, workers):
    return next(iter(our_batches(root, size, workers)))


def mindspore(*, decode):
    from mindspore.dataset import vision

    crop = vision.RandomCropDecodeResize(SIZE) if decode else vision.RandomResizedCrop(SIZE)
    return [crop, vision.RandomHorizontalFlip(), vision.Normalize(MEAN, STD), vision.HWC2CHW()]


def kornia_rs():
    """It has no random crop, so the box is drawn here. The resize, scaling and transposing are one call."""
    from kornia_rs import imgproc, pipeline

    mean, std = ([value / 255 for value in values] for values in (MEAN, STD))

    def run(image):
        height, width = rows, columns = image.shape[:2]
        for _ in range(10):
            area, ratio = rows * columns * random.uniform(0.08, 1), (4 / 3) ** random.uniform(-1, 1)
            box = round(math.sqrt(area / ratio)), round(math.sqrt(area * ratio))
            if box[0] <= rows and box[1] <= columns:
                height, width = box
                break
        crop = imgproc.crop(
            image, random.randint(0, columns - width), random.randint(0, rows - height), width, height
        )
        if random.random() < 0.5:
            crop = imgproc.horizontal_flip(crop)
        return pipeline.resize_normalize_to_tensor(crop, (SIZE, SIZE), mean, std)

    return run


def torchvision():
    """For uint8 CHW tensors. Without antialiasing it interpolates as the others do."""
    import torch
    from torchvision.transforms import v2

    return v2.Compose(
        [
            v2.RandomResizedCrop(SIZE, antialias=False),
            v2.RandomHorizontalFlip(),
            lambda image: image.contiguous().to(torch.float32),
            v2.Normalize(MEAN, STD, inplace=True),
        ]
    )


def albumentations():
    import albumentations
    import numpy as np

    steps = albumentations.Compose(
        [
            albumentations.RandomResizedCrop((SIZE, SIZE)),
            albumentations.HorizontalFlip(),
            albumentations.Normalize(MEAN, STD, max_pixel_value=1),
        ]
    )
    return lambda image: np.ascontiguousarray(steps(image=image)["image"].transpose(2, 0, 1))
