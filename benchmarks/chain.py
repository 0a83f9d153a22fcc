"""The work that every benchmark gives to every library."""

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
