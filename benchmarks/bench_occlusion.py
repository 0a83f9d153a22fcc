"""Erasing and mixing, op by op, on 500 by 375 photos. Arguments select rows by part of their title."""

import sys
from functools import partial

import albumentations
import chain
import cv2
import numpy as np
import torch
from mindspore.dataset import vision
from op_by_op import peak_bytes
from timing import OURS, compare
from torchvision.transforms import v2

from arrayprep import ImageBatchFormat, ops

CALLS = 20
BATCH = 16
PHOTO = cv2.resize(cv2.imread(chain.PHOTOS[0], cv2.IMREAD_COLOR_RGB), (500, 375))


def calling(op, *inputs, calls=CALLS):
    def run():
        for _ in range(calls):
            op(*inputs)

    return run


def on_image(transform):
    return calling(lambda image: transform(image=image)["image"], PHOTO)


def erasing_rows():
    planes = PHOTO.transpose(2, 0, 1).copy()
    floats, tensor = planes / np.float32(255), torch.from_numpy(planes)
    box = 50, 60, 150, 200
    yield (
        "Erase",
        {
            OURS: calling(ops.Erase(*box, 9), PHOTO),
            "MindSpore": calling(vision.Erase(*box, 9), PHOTO),
            "torchvision": calling(v2.functional.erase, tensor, *box, torch.tensor(9, dtype=torch.uint8)),
        },
    )
    yield (
        "CutOut",
        {
            OURS: calling(ops.CutOut(100), PHOTO),
            "MindSpore": calling(vision.CutOut(100), PHOTO),
            "Albumentations": on_image(albumentations.CoarseDropout((1, 1), (100, 100), (100, 100), p=1)),
        },
    )
    yield (
        "RandomErasing",
        {
            OURS: calling(ops.RandomErasing(1.0), planes),
            "MindSpore": calling(vision.RandomErasing(1.0), planes),
            "Albumentations": on_image(albumentations.Erasing(p=1)),
            "torchvision": calling(v2.RandomErasing(1.0), tensor),
        },
    )
    yield (
        "RandomErasing with noise, uint8",
        {
            OURS: calling(ops.RandomErasing(1.0, value="random", is_hwc=True), PHOTO),
            "Albumentations": on_image(albumentations.Erasing(fill="random", p=1)),
        },
    )
    yield (
        "RandomErasing with noise, float32",
        {
            OURS: calling(ops.RandomErasing(1.0, value="random"), floats),
            "MindSpore": calling(vision.RandomErasing(1.0, value="random"), floats),
            "torchvision": calling(v2.RandomErasing(1.0, value="random"), torch.from_numpy(floats)),
        },
    )


def mixing_rows():
    labels = np.eye(BATCH, 100, dtype=np.float32)
    for dtype in ("uint8", "float32"):
        images = np.stack([np.roll(PHOTO, i, 0) for i in range(BATCH)]).astype(dtype)
        tensors = torch.from_numpy(images).permute(0, 3, 1, 2).contiguous(), torch.from_numpy(labels)
        mixing = {OURS: ops.MixUpBatch(), "MindSpore": vision.MixUpBatch()}
        each = {OURS: ops.MixUp(BATCH, 1.0), "MindSpore": vision.MixUp(BATCH, 1.0)}
        cutting = {
            OURS: ops.CutMixBatch(ImageBatchFormat.NHWC),
            "MindSpore": vision.CutMixBatch(vision.ImageBatchFormat.NHWC),
        }
        blending = v2.MixUp() if dtype == "float32" else None  # torchvision cannot blend bytes.
        for name, row, torchvision in [
            ("MixUpBatch", mixing, blending),
            ("MixUp", each, blending),
            ("CutMixBatch", cutting, v2.CutMix()),
        ]:
            contenders = {library: calling(op, images, labels, calls=1) for library, op in row.items()}
            if torchvision:
                contenders["torchvision"] = calling(torchvision, *tensors, calls=1)
            yield f"{name}, {dtype}", contenders


def report_memory():
    print("\nPeak memory on 4000 by 3000 photos, over input plus output; the target is under 3")
    photo = cv2.resize(PHOTO, (4000, 3000))
    pair = np.stack([photo, photo]), np.eye(2)
    for op, inputs in [
        (ops.Erase(0, 0, 999, 999), [photo]),
        (ops.CutOut(999, 4), [photo]),
        (ops.RandomErasing(1.0, value="random", is_hwc=True), [photo]),
        (ops.MixUpBatch(), pair),
        (ops.MixUp(2, 1.0, is_single=False), pair),
        (ops.CutMixBatch(ImageBatchFormat.NHWC), pair),
    ]:
        op(*inputs)
        _, peak = peak_bytes(partial(op, *inputs))
        print(f"  {type(op).__name__:<44}{peak / (2 * inputs[0].nbytes):9.2f}")


def is_selected(title):
    return any(word in title for word in sys.argv[1:] or [""])


def main():
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    for rows, items, rounds in [
        (erasing_rows, CALLS, 21),
        (mixing_rows, BATCH, 5),
    ]:
        for title, contenders in rows():
            if is_selected(title):
                compare(title, contenders, items=items, target=0.9, rounds=rounds)
    if is_selected("memory"):
        report_memory()


if __name__ == "__main__":
    main()
