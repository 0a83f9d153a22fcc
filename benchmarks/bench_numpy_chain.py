"""The ImageNet chain on NumPy, one call for each image, and the cost of a call."""

import chain
import cv2
import numpy as np
import simplejpeg
import torch
from mindspore.dataset import transforms
from nvidia.dali import fn, pipeline_def, types
from timing import OURS, compare
from torchvision.io import decode_jpeg

from arrayprep import Relational, ops

REPEATS = 40
CALLS = 5000
ON_DEMAND = {"exec_async": False, "exec_pipelined": False, "exec_dynamic": False, "prefetch_queue_depth": 1}


def over(samples, transform):
    result = np.asarray(transform(samples[0]))
    assert (result.shape, result.dtype) == ((3, chain.SIZE, chain.SIZE), np.float32)
    assert result.flags.c_contiguous

    def run():
        for sample in samples * REPEATS:
            transform(sample)

    return run


def dali(files):
    """It cannot be called on one image, so it gets them all as a batch. Its decoder crops too."""

    @pipeline_def(batch_size=len(files) * REPEATS, num_threads=1, device_id=None, seed=0, **ON_DEMAND)
    def steps():
        encoded = fn.external_source(lambda: files * REPEATS, dtype=types.UINT8, no_copy=True)
        images = fn.decoders.image_random_crop(encoded, random_area=(0.08, 1.0))
        images = fn.resize(images, size=(chain.SIZE, chain.SIZE), antialias=False)
        return fn.crop_mirror_normalize(images, mean=chain.MEAN, std=chain.STD, mirror=fn.random.coin_flip())

    pipeline = steps()
    pipeline.build()
    return pipeline.run


def repeatedly(op, x):
    def run():
        for _ in range(CALLS):
            op(x)

    return run


def main():
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    files = [np.fromfile(path, np.uint8) for path in chain.PHOTOS]
    images = [simplejpeg.decode_jpeg(data) for data in files]
    albumentations, torchvision = chain.albumentations(), chain.torchvision()
    decoded = {
        OURS: over(images, ops.Compose(chain.ours())),
        "Albumentations": over(images, albumentations),
        "MindSpore": over(images, transforms.Compose(chain.mindspore(decode=False))),
        "torchvision": over([torch.from_numpy(image).permute(2, 0, 1) for image in images], torchvision),
    }
    compare("NumPy, decoded images, one call each", decoded, items=len(images) * REPEATS, target=2)

    encoded = {
        OURS: over(files, ops.Compose([ops.Decode(), *chain.ours()])),
        "Albumentations after OpenCV": over(
            files, lambda x: albumentations(cv2.imdecode(x, cv2.IMREAD_COLOR_RGB))
        ),
        "Albumentations after simplejpeg": over(files, lambda x: albumentations(simplejpeg.decode_jpeg(x))),
        f"{OURS}'s yardstick, a bare full decode": lambda: [
            simplejpeg.decode_jpeg(x).shape for x in files * REPEATS
        ],
        "DALI": dali(files),
        "MindSpore": over(files, transforms.Compose(chain.mindspore(decode=True))),
        "torchvision": over([torch.from_numpy(x) for x in files], lambda x: torchvision(decode_jpeg(x))),
    }
    compare("NumPy, from JPEG bytes", encoded, items=len(files) * REPEATS, target=1.4)

    labels = np.array([1, 2, 3])
    masks = {
        OURS: repeatedly(ops.Mask(Relational.EQ, 2), labels),
        "MindSpore": repeatedly(transforms.Mask(transforms.Relational.EQ, 2), labels),
    }
    compare("Mask on three elements", masks, items=CALLS, target=5)


if __name__ == "__main__":
    main()
