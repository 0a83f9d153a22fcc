"""Erasing and mixing. What their draws must be like is in test_occlusion.py."""

import numpy as np
from harness.case import RECORDED, Case
from harness.images import CLIP, FLOATS, PHOTO

from arrayprep import ImageBatchFormat, ops
from arrayprep.random import Integers

PLANES = FLOATS.transpose(2, 0, 1).copy()
IMAGES = PHOTO[:16, :12].reshape(4, 4, 12, 3)
LABELS = np.eye(5, dtype=np.int32)[[0, 2, 2, 4]]
FILL, MIX = ["fill_boxes"], ["mix_samples"]

CASES = [
    Case(ops.Erase(3, 20, 5, 15, (250, 20, 100)), PHOTO, gives=RECORDED, inert=["inplace"]),
    Case(ops.Erase(0, 2, 4, 3, 0.25), FLOATS[:6], gives=RECORDED),
    Case(ops.Erase(1, 0, 1, 1, 60_000), np.uint16([[1, 2], [3, 4]]), gives=np.uint16([[1, 2], [60_000, 4]])),
    Case(ops.CutOut(9, 3), CLIP, kernels=FILL),
    Case(ops.CutOut(12, is_hwc=False), PLANES[:, :15], kernels=FILL),
    Case(
        ops.RandomErasing(0.8, (0.3, 0.9), (1, 2), (4, 5, 6), False, 1),
        PLANES,
        inert=["inplace"],
    ),
    Case(ops.RandomErasing(1.0, value="random"), PLANES, kernels=["fill_boxes_with_noise"]),
    Case(ops.RandomErasing(1.0, value="random", is_hwc=True), PHOTO[:15], kernels=["fill_boxes_with_noise"]),
    Case(
        ops.RandomErasing(0.9, value="random_color", log_ratio=True, count=Integers(1, 4)),
        PLANES,
        skip=["jax", "jit"],
    ),
    Case(
        ops.CoarseDropout(Integers(1, 4), (0.2, 0.6), (0.1, 0.5), (4, 5, 6)),
        CLIP,
        inert=["mask_fill"],
    ),
    Case(ops.CoarseDropout(9, (1, 1), (1, 1), in_pixels=True), FLOATS, skip=["jax", "jit"]),
    Case(
        ops.CoarseDropout(2, (3, 50), (4, 4), "random_color", in_pixels=True, max_value=2),
        FLOATS,
        skip=["jax", "jit"],
    ),
    Case(ops.GridDropout(0.75, cell_size=Integers(4, 9), fill_value=9), PHOTO, inert=["mask_fill"]),
    Case(ops.GridDropout(0.5, (2, 3), None, (1, 2), "random", max_value=99), CLIP, skip=["jax", "jit"]),
    Case(ops.MixUpBatch(2.0), IMAGES, LABELS, atol=1, kernels=MIX),
    Case(ops.MixUp(4, 0.4), IMAGES / np.float32(255), LABELS, atol=2e-7, kernels=MIX, inert=["is_single"]),
    Case(ops.CutMixBatch(ImageBatchFormat.NHWC, 3.0, 0.7), IMAGES, LABELS, atol=2e-7, kernels=FILL + MIX),
]
