"""Two training recipes, end to end. Arguments select them by part of their title."""

from functools import partial

import albumentations as alb
import chain
import kornia.augmentation as kornia
import numpy as np
import torch
from end_to_end import report
from mindspore.dataset import transforms, vision
from op_by_op import PHOTOS, TENFOLD, compare_large_results, over, run_selected
from timing import OURS
from torchvision import tv_tensors
from torchvision.transforms import InterpolationMode, v2

from arrayprep import Inter, ops

JITTER = 0.4, 0.4, 0.4, 0.1


def small_images(count):
    return np.stack([PHOTOS[0][i % 300 :, i // 300 :][:32, :32] for i in range(count)])


def cifar_recipe(library):
    return [
        library.RandomCrop(32, 4),
        library.RandomHorizontalFlip(),
        library.Normalize(chain.MEAN, chain.STD),
        library.CutOut(16),
    ]


def cifar():
    images = small_images(512)
    ours, mindspore = ops.Compose(cifar_recipe(ops)), transforms.Compose(cifar_recipe(vision))
    albumentations = alb.Compose(
        [
            alb.Pad(4),
            alb.RandomCrop(32, 32),
            alb.HorizontalFlip(),
            alb.Normalize(chain.MEAN, chain.STD, 1),
            alb.CoarseDropout((1, 1), (16, 16), (16, 16), p=1),
        ]
    )
    batched = torch.nn.Sequential(
        kornia.RandomCrop((32, 32), 4),
        kornia.RandomHorizontalFlip(),
        kornia.Normalize(chain.MEAN, chain.STD),
        kornia.RandomErasing((0.25, 0.25), (1.0, 1.0), p=1),
    )
    planes = torch.from_numpy(images.transpose(0, 3, 1, 2).copy())
    contenders = {
        OURS: lambda: ours.batch(images),
        "Albumentations": lambda: np.stack([albumentations(image=image)["image"] for image in images]),
        "MindSpore": lambda: np.stack([mindspore(image) for image in images]),
        "Kornia": lambda: batched(planes.float()),
    }
    compare_large_results("CIFAR recipe, a batch of 512", contenders, items=len(images), target=10, rounds=11)
    large = small_images(5120)
    report(partial(ours.batch, images), reads=[images], tenfold=partial(ours.batch, large), items=512)


def objects_in(image):
    rng, (height, width) = np.random.default_rng(0), image.shape[:2]
    corners = rng.uniform(0, 0.7, (20, 2))
    boxes = np.float32(
        np.hstack([corners, corners + rng.uniform(0.05, 0.3, (20, 2))]) * [width, height, width, height]
    )
    return {"image": image, "mask": image[..., 0] // 16, "boxes": boxes, "labels": np.arange(20)}


def detection():
    samples = list(map(objects_in, PHOTOS))
    ours = ops.Compose(
        [
            ops.RandomAffine(10, (-0.1, 0.1, -0.1, 0.1), (0.8, 1.2), 5, Inter.BILINEAR),
            ops.RandomHorizontalFlip(),
            ops.RandomColorAdjust(*JITTER),
            ops.Resize((640, 640)),
            ops.Normalize(chain.MEAN, chain.STD),
            ops.DropInvalidBoxes(),
        ]
    )
    albumentations = alb.Compose(
        [
            alb.Affine((0.8, 1.2), (-0.1, 0.1), None, (-10, 10), (-5, 5), p=1),
            alb.HorizontalFlip(),
            alb.ColorJitter(*JITTER, p=1),
            alb.Resize(640, 640),
            alb.Normalize(chain.MEAN, chain.STD, 1),
        ],
        alb.BboxParams("pascal_voc", ["labels"]),
    )
    torchvision = v2.Compose(
        [
            v2.RandomAffine(10, (0.1, 0.1), (0.8, 1.2), 5, InterpolationMode.BILINEAR),
            v2.RandomHorizontalFlip(),
            v2.ColorJitter(*JITTER),
            v2.Resize((640, 640), antialias=False),
            v2.ToDtype({tv_tensors.Image: torch.float32, "others": None}),
            v2.Normalize(chain.MEAN, chain.STD, inplace=True),
            v2.SanitizeBoundingBoxes(),
        ]
    )
    renamed = [
        {"bboxes" if name == "boxes" else name: value for name, value in sample.items()} for sample in samples
    ]
    tensors = [
        {
            "image": tv_tensors.Image(sample["image"].transpose(2, 0, 1).copy()),
            "mask": tv_tensors.Mask(sample["mask"]),
            "boxes": tv_tensors.BoundingBoxes(sample["boxes"], format="XYXY", canvas_size=(375, 500)),
            "labels": torch.arange(20),
        }
        for sample in samples
    ]
    contenders = {
        OURS: over(samples, lambda sample: ours(**sample), 2),
        "Albumentations": over(renamed, lambda sample: albumentations(**sample), 2),
        "torchvision": over(tensors, torchvision, 2),
    }
    compare_large_results(
        "Detection recipe, 20 boxes and a mask", contenders, items=2 * len(samples), target=2, rounds=11
    )
    report(partial(ours, **samples[0]), reads=PHOTOS[:1], tenfold=partial(ours, **objects_in(TENFOLD)))


if __name__ == "__main__":
    run_selected({"CIFAR": cifar, "Detection": detection})
