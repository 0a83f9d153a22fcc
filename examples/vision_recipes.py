"""Well-known training recipes for images. Run this to save a preview of each.

The objects that it shows them with are model-labelled.
"""

import argparse
from pathlib import Path

import numpy as np

import arrayprep as ap
from arrayprep import Border, Inter, functional as F, ops
from arrayprep.random import Integers, Normal, OneOf, Uniform
from arrayprep.targets import Boxes, Keypoints

PHOTOS = Path(__file__).with_name("photos")
NORMALIZE = ops.Compose([ops.Normalize((123.675, 116.28, 103.53), (58.395, 57.12, 57.375)), ops.HWC2CHW()])
BICUBIC = {"interpolation": Inter.BICUBIC, "antialias": True}

# DETR (Carion et al., 2020): a drawn shorter side, half of the time after a crop.
detr = ops.Compose(
    [
        ops.RandomHorizontalFlip(),
        ops.RandomApply(
            [ops.Resize(OneOf([400, 500, 600]), antialias=True), ops.RandomSizedCrop((384, 600), (384, 600))]
        ),
        ops.Resize(OneOf(range(480, 801, 32)), max_size=1333, antialias=True, convention="detr"),
        NORMALIZE,
        ops.DropInvalidBoxes(),
    ]
)

# RT-DETR (Zhao et al., 2024), which takes its crops from SSD.
rt_detr = ops.Compose(
    [
        ops.RandomPhotometricDistort(),
        ops.RandomApply([ops.RandomZoomOut()]),
        ops.RandomApply([ops.RandomIoUCrop()], 0.8),
        ops.RandomHorizontalFlip(),
        ops.Resize((640, 640), antialias=True),
        ops.ToTensor(),
        ops.DropInvalidBoxes(min_size=1),
    ]
)

# A mosaic of four samples (Bochkovskiy et al., 2020). Each name gets a list of four.
yolo = ops.Compose(
    [
        ops.Mosaic(1280, fill_value=114),
        ops.RandomAffine(0, (-0.05, 0.05, -0.05, 0.05), (0.5, 1.5), None, Inter.BILINEAR, 114),
        ops.CenterCrop(640),
        ops.ShiftHsv(Uniform(-0.015, 0.015), Uniform(-0.7, 0.7), Uniform(-0.4, 0.4), relative=True),
        ops.RandomHorizontalFlip(),
        ops.ToTensor(),
        ops.DropInvalidBoxes(),
    ],
    targets={"boxes": Boxes(min_visibility=0.1, min_size=2)},
)

# Mask R-CNN with large-scale jitter (Ghiasi et al., 2021).
mask_rcnn = ops.Compose(
    [
        ops.ScaleJitter(1024, (0.1, 2.0), antialias=True, fill_value=128),
        ops.RandomHorizontalFlip(),
        NORMALIZE,
        ops.DropInvalidBoxes(),
    ]
)

# ADE20K: no class may fill more than three quarters of a crop, and the padding gets the label to ignore.
ade20k = ops.Compose(
    [
        ops.ResizeToFit(2048, shorter=512, scale=Uniform(0.5, 2.0)),
        ops.RandomBalancedCrop(512, max_share=0.75),
        ops.RandomHorizontalFlip(),
        ops.RandomPhotometricDistort(),
        ops.PadIfSmaller(512, position="top_left", mask_fill=255),
        NORMALIZE,
    ]
)

# Pose, with COCO's order of points: the nose, and then pairs of left and right, which swap in a flip.
pose = ops.Compose(
    [
        ops.RandomHorizontalFlip(),
        ops.Letterbox((256, 192)),
        ops.RandomAffine(40, (-0.1, 0.1, -0.1, 0.1), (0.7, 1.3), None, Inter.BILINEAR),
        NORMALIZE,
    ],
    targets={"keypoints": Keypoints(pairs=[(left, left + 1) for left in range(1, 17, 2)])},
)


def dino_view(size, scale, blur, solarize=0):
    return ops.Compose(
        [
            ops.RandomResizedCrop(size, scale, **BICUBIC),
            ops.RandomHorizontalFlip(),
            ops.RandomApply([ops.RandomColorAdjust(0.4, 0.4, 0.2, 0.1)], 0.8),
            ops.RandomGrayscale(0.2),
            ops.RandomApply([ops.GaussianBlur(13, Uniform(0.1, 2.0))], blur),
            ops.RandomApply([ops.Solarize(128)], solarize),
        ]
    )


# DINO (Caron et al., 2021): two large views and eight small ones.
large_views = [dino_view(224, (0.4, 1.0), blur=1), dino_view(224, (0.4, 1.0), blur=0.1, solarize=0.2)]
dino = ops.Compose([ops.MultiView(large_views + [dino_view(96, (0.05, 0.4), blur=0.5)] * 8), NORMALIZE])

# timm's "rand-m9-mstd0.5-inc1" with random erasing, as for DeiT, Swin and ConvNeXt.
timm = ops.Compose(
    [
        ops.RandomResizedCrop(224, **BICUBIC),
        ops.RandomHorizontalFlip(),
        ops.TimmRandAugment(Normal(9, 0.5, low=0, high=10), increasing=True, fill_value=(124, 116, 104)),
        NORMALIZE,
        ops.RandomErasing(0.25, (0.02, 1 / 3), (0.3, 1 / 0.3), "random", log_ratio=True),
    ]
)

# A little of everything, as in Kaggle's competitions on medical and aerial pictures.
MIRRORED = {"padding_mode": Border.REFLECT}
blurs = [ops.MotionBlur(5, Uniform(0, 360)), ops.MedianBlur(5), ops.GaussianNoise(Uniform(0.02, 0.08))]
bends = [
    ops.LensDistortion(Uniform(-0.5, 0.5), **MIRRORED),
    ops.RandomGridDistortion(**MIRRORED),
    ops.RandomElastic(**MIRRORED),
]
kaggle = ops.Compose(
    [
        ops.RandomResizedCrop(384, (0.5, 1.0)),
        ops.RandomSymmetry(),
        ops.RandomApply([ops.BrightnessContrast(Uniform(-0.2, 0.2), Uniform(0.8, 1.2))], 0.75),
        ops.RandomApply([ops.RandomChoice(blurs)], 0.7),
        ops.RandomApply([ops.RandomChoice(bends)], 0.7),
        ops.RandomApply([ops.Clahe(Uniform(1, 4))], 0.7),
        ops.RandomApply([ops.CoarseDropout(Integers(1, 9), (0.05, 0.15), (0.05, 0.15))]),
        NORMALIZE,
    ]
)


def samples():
    """For each recipe, a sample to try it on."""
    coco = ap.dataset.CocoDataset(PHOTOS, PHOTOS / "boxes.json", targets=True, shuffle=False)
    rows = [
        {"image": F.decode(row["image"]), "boxes": row["boxes"], "labels": row["labels"]}
        for row in coco.create_dict_iterator()
        if len(row["boxes"])
    ]
    cat, coffee, astronaut, _ = rows
    y, x = np.indices(coffee["image"].shape[:2]) + 0.5
    ovals = np.stack(
        [np.hypot((2 * x - a - c) / (c - a), (2 * y - b - d) / (d - b)) < 1 for a, b, c, d in coffee["boxes"]]
    )
    points = np.zeros((17, 3), np.float32)  # The third column is 0 for a point that is not labelled.
    points[:7] = [
        [*point, 2]
        for point in [(165, 124), (188, 101), (146, 99), (215, 115), (120, 112), (265, 255), (45, 245)]
    ]
    return {
        "detr": coffee,
        "rt_detr": coffee,
        "yolo": {name: [row[name] for row in rows] for name in cat},
        "mask_rcnn": coffee | {"masks": ovals},
        "ade20k": {"image": coffee["image"], "mask": np.uint8(np.where(ovals[1], 2, ovals[0]))},
        "pose": {"image": astronaut["image"], "keypoints": points},
        **{name: {"image": cat["image"]} for name in ("dino", "timm", "kaggle")},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default="build/recipes")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, sample in samples().items():
        targets = dict(sample)
        ap.preview(globals()[name], targets.pop("image"), **targets).save(folder / f"{name}.jpg")
        print(folder / f"{name}.jpg")


if __name__ == "__main__":
    main()
