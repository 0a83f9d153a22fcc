"""Each geometric op and policy on 500x375 uint8 photos, against every peer that has it.

Arguments select the rows whose titles contain one of them. `large` is a row too.
"""

from enum import Enum

import albumentations as alb
import chain
import cv2
import numpy as np
import torch
from mindspore.dataset import vision
from op_by_op import PHOTOS, PLANES, compare_on_photos, on_a_large_photo, run_selected
from PIL import Image
from timing import OURS
from torchvision.transforms import InterpolationMode as Mode, v2

from arrayprep import Border, Inter, ops

NEAREST, LINEAR, CUBIC = Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC
OPENCV = {
    NEAREST: cv2.INTER_NEAREST,
    LINEAR: cv2.INTER_LINEAR,
    CUBIC: cv2.INTER_CUBIC,
    Inter.AREA: cv2.INTER_AREA,
}
TORCH = {NEAREST: Mode.NEAREST, LINEAR: Mode.BILINEAR, CUBIC: Mode.BICUBIC}
FRAME, TILTED = [[0, 0], [499, 0], [499, 374], [0, 374]], [[40, 20], [470, 10], [490, 350], [15, 330]]
RANDOM = np.random.default_rng(0)
BOXES = np.float32(np.hstack([RANDOM.uniform(0, 250, (20, 2)), RANDOM.uniform(20, 120, (20, 2))]))
MEANS = np.float32(chain.MEAN), np.float32(chain.STD)


def a(name, *arguments, **options):
    transform = getattr(alb, name)(*arguments, **options, p=1)
    return lambda image: np.ascontiguousarray(transform(image=image)["image"])


def tv(name, *arguments, **options):
    return lambda image: getattr(v2.functional, name)(image, *arguments, **options)


def resize_row(size, mode):
    theirs = v2.Resize(size, TORCH[mode], antialias=False) if mode in TORCH else None
    return "Resize", [size, mode], a("Resize", *size, OPENCV[mode]), theirs


def warp_rows(mode):
    cv, tensors = (
        {"interpolation": OPENCV[mode]},
        mode is not CUBIC,
    )  # torchvision has no cubic warp of tensors.
    yield "Rotate", [25, mode], a("Rotate", (25, 25), **cv), tensors and tv("rotate", 25, TORCH[mode])
    yield "RandomRotation", [30, mode], a("Rotate", 30, **cv), tensors and v2.RandomRotation(30, TORCH[mode])
    yield (
        "Affine",
        [15, (0.1, 0.1), 0.9, 5, mode],
        a("Affine", 0.9, 0.1, None, 15, 5, **cv),
        tensors and tv("affine", 15, [50, 37], 0.9, [5, 0], TORCH[mode]),
    )
    yield (
        "RandomAffine",
        [15, (-0.1, 0.1, -0.1, 0.1), (0.8, 1.2), 5, mode],
        a("Affine", (0.8, 1.2), (-0.1, 0.1), None, (-15, 15), (-5, 5), **cv),
        tensors and v2.RandomAffine(15, (0.1, 0.1), (0.8, 1.2), 5, TORCH[mode]),
    )
    yield (
        "Perspective",
        [FRAME, TILTED, mode],
        None,
        tensors and tv("perspective", FRAME, TILTED, TORCH[mode]),
    )
    yield (
        "RandomPerspective",
        [0.5, 1.0, mode],
        a("Perspective", (0.1, 0.2), **cv),
        tensors and v2.RandomPerspective(0.5, 1.0, TORCH[mode]),
    )


# The name and arguments, which are MindSpore's too; then Albumentations' form and torchvision's.
ROWS = [
    *(resize_row((224, 224), mode) for mode in (NEAREST, LINEAR, CUBIC, Inter.AREA)),
    resize_row((640, 640), LINEAR),
    ("Resize", [(224, 224), Inter.PILCUBIC], None, v2.Resize((224, 224), Mode.BICUBIC)),
    (
        "ResizedCrop",
        [20, 30, 300, 300, (224, 224)],
        None,
        tv("resized_crop", 20, 30, 300, 300, (224, 224), antialias=False),
    ),
    (
        "RandomResizedCrop",
        [224],
        a("RandomResizedCrop", (224, 224)),
        v2.RandomResizedCrop(224, antialias=False),
    ),
    ("RandomResize", [(224, 224)], None, None),
    ("Crop", [(20, 30), 224], a("Crop", 30, 20, 254, 244), tv("crop", 20, 30, 224, 224)),
    ("CenterCrop", [224], a("CenterCrop", 224, 224), v2.CenterCrop(224)),
    ("RandomCrop", [224], a("RandomCrop", 224, 224), v2.RandomCrop(224)),
    ("RandomCrop", [(375, 500), 16], None, v2.RandomCrop((375, 500), 16)),
    ("FiveCrop", [224], None, v2.FiveCrop(224)),
    ("TenCrop", [224], None, v2.TenCrop(224)),
    ("SlicePatches", [3, 4], None, None),
    ("HorizontalFlip", [], a("HorizontalFlip"), tv("horizontal_flip")),
    ("VerticalFlip", [], a("VerticalFlip"), tv("vertical_flip")),
    ("RandomHorizontalFlip", [1.0], a("HorizontalFlip"), v2.RandomHorizontalFlip(1.0)),
    ("RandomVerticalFlip", [1.0], a("VerticalFlip"), v2.RandomVerticalFlip(1.0)),
    ("Pad", [16], a("Pad", 16), v2.Pad(16)),
    (
        "Pad",
        [16, 0, Border.REFLECT],
        a("Pad", 16, border_mode=cv2.BORDER_REFLECT_101),
        v2.Pad(16, 0, "reflect"),
    ),
    ("PadToSize", [512], a("PadIfNeeded", 512, 512), None),
    *(row for mode in (NEAREST, LINEAR, CUBIC) for row in warp_rows(mode)),
    (
        "Normalize",
        [chain.MEAN, chain.STD],
        a("Normalize", *MEANS, 1),
        lambda x: v2.functional.normalize(x.float(), *MEANS, True),
    ),
    ("Rescale", [1 / 255, 0.0], a("ToFloat", 255), v2.ToDtype(torch.float32, True)),
    ("ToTensor", [], None, None),
    ("HWC2CHW", [], None, None),
    ("ToType", [np.float32], None, v2.ToDtype(torch.float32)),
    ("AutoAugment", [], None, v2.AutoAugment()),
    ("RandAugment", [], None, v2.RandAugment()),
    ("TrivialAugmentWide", [], None, v2.TrivialAugmentWide()),
    ("ResizeWithBBox", [(224, 224)], None, None),
    ("RandomResizeWithBBox", [(224, 224)], None, None),
    ("RandomHorizontalFlipWithBBox", [1.0], None, None),
    ("RandomVerticalFlipWithBBox", [1.0], None, None),
    ("RandomCropWithBBox", [224], None, None),
    ("RandomResizedCropWithBBox", [224], None, None),
    ("BoundingBoxAugment", [ops.Invert()], None, None),
]


def for_mindspore(value):
    if isinstance(value, ops.Transform):
        return getattr(vision, type(value).__name__)()
    return getattr(vision, type(value).__name__)[value.name] if isinstance(value, Enum) else value


def contiguous(result):
    return [x.contiguous() for x in result] if isinstance(result, tuple) else result.contiguous()


def one_op(title, name, arguments, albumentations, torchvision):
    ours, theirs = getattr(ops, name)(*arguments), getattr(vision, name)(*map(for_mindspore, arguments))
    only_pil = name in ("FiveCrop", "TenCrop", "RandomPerspective")
    contenders = {
        OURS: (PHOTOS, ours),
        "MindSpore": (list(map(Image.fromarray, PHOTOS)) if only_pil else PHOTOS, theirs),
    }
    if "BBox" in name or "Bounding" in name:  # Copies, since MindSpore overwrites the boxes.
        contenders = {
            who: (PHOTOS, lambda x, op=op: op(x, BOXES.copy())) for who, (_, op) in contenders.items()
        }
    if albumentations:
        contenders["Albumentations"] = PHOTOS, albumentations
    if torchvision:
        contenders["torchvision"] = list(map(torch.from_numpy, PLANES)), lambda x: contiguous(torchvision(x))
    drawn_work = "Augment" in name or name.startswith("RandomResize")  # These need many draws to even out.
    compare_on_photos(
        title, contenders, 2 if name == "RandAugment" else 0.9, least_repeats=8 if drawn_work else 1
    )


def antialiased():
    tensors = [torch.from_numpy(x).permute(2, 0, 1) for x in PHOTOS]  # Its fast path wants channels last.
    contenders = {
        OURS: (PHOTOS, ops.Resize((224, 224), antialias=True)),
        "torchvision": (tensors, v2.Resize((224, 224))),
        "MindSpore": (list(map(Image.fromarray, PHOTOS)), vision.Resize((224, 224))),
    }
    compare_on_photos("Resize((224, 224), antialias=True)", contenders, 0.9)


def main():
    jobs = {"antialias": antialiased}
    for row in ROWS:
        title = f"{row[0]}({', '.join(x.name if isinstance(x, Enum) else f'{x!s:.14}' for x in row[1])})"
        jobs[title] = lambda title=title, row=row: one_op(title, *row)
    sized_by_input = [
        row for row in ROWS if not any(word in row[0] for word in ("Crop", "Resize", "Box", "ToSize"))
    ]
    jobs["large"] = lambda: on_a_large_photo(
        [getattr(ops, name)(*given) for name, given, *_ in sized_by_input]
    )
    run_selected(jobs)


if __name__ == "__main__":
    main()
