"""The ImageNet chain on NumPy, from decoded images and from JPEG bytes."""

from functools import partial

import chain
import cv2
import numpy as np
import simplejpeg
import torch
from end_to_end import report
from mindspore.dataset import transforms
from nvidia.dali import fn, pipeline_def, types
from op_by_op import PHOTOS, TENFOLD, compare_large_results, over as call_on_each, run_selected
from timing import OURS, compare
from torchvision.io import decode_jpeg
from torchvision.transforms import v2

from arrayprep import Inter, ops

REPEATS = 40
BATCH = 64
FILES = [np.fromfile(path, np.uint8) for path in chain.PHOTOS]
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


def from_decoded():
    images = [simplejpeg.decode_jpeg(data) for data in FILES]
    tensors = [torch.from_numpy(image).permute(2, 0, 1) for image in images]
    ours = ops.Compose(chain.ours())
    peers = {
        "Albumentations": (images, chain.albumentations()),
        "kornia-rs": (images, chain.kornia_rs()),
        "MindSpore": (images, transforms.Compose(chain.mindspore(decode=False))),
        "torchvision": (tensors, chain.torchvision()),
    }
    singly = {OURS: over(images, ours)} | {name: over(*peer) for name, peer in peers.items()}
    compare("Decoded images, one call each", singly, items=len(images) * REPEATS, target=4)
    report(partial(ours, PHOTOS[0]), reads=PHOTOS[:1], tenfold=partial(ours, TENFOLD))

    many = (images * BATCH)[:BATCH]
    batched = {name: partial(stack, *peer) for name, peer in peers.items()}
    compare_large_results(
        "A list of images to a batch", {OURS: partial(ours.batch, many)} | batched, items=BATCH, target=3
    )
    report(partial(ours.batch, many), reads=many, tenfold=partial(ours.batch, many * 10), items=BATCH)

    alike = np.stack((PHOTOS * BATCH)[:BATCH])
    forms = {"torchvision": list(torch.from_numpy(alike).permute(0, 3, 1, 2))}
    batched = {name: partial(stack, forms.get(name, list(alike)), run) for name, (_, run) in peers.items()}
    compare_large_results(
        "An array of images to a batch", {OURS: partial(ours.batch, alike)} | batched, items=BATCH, target=3
    )
    report(
        partial(ours.batch, alike),
        reads=[alike],
        tenfold=partial(ours.batch, np.tile(alike, (10, 1, 1, 1))),
        items=BATCH,
    )


def stack(samples, transform):
    """None of the peers has a batch with a draw for each image."""
    return np.stack([transform(sample) for sample in (samples * BATCH)[:BATCH]])


def from_jpeg():
    ours = ops.Compose([ops.Decode(), *chain.ours()])
    albumentations, torchvision = chain.albumentations(), chain.torchvision()
    contenders = {
        OURS: over(FILES, ours),
        "Albumentations after OpenCV": over(
            FILES, lambda x: albumentations(cv2.imdecode(x, cv2.IMREAD_COLOR_RGB))
        ),
        "Albumentations after simplejpeg": over(FILES, lambda x: albumentations(simplejpeg.decode_jpeg(x))),
        "DALI": dali(FILES),
        "MindSpore": over(FILES, transforms.Compose(chain.mindspore(decode=True))),
        "torchvision": over([torch.from_numpy(x) for x in FILES], lambda x: torchvision(decode_jpeg(x))),
    }
    compare("From JPEG bytes", contenders, items=len(FILES) * REPEATS, target=1.4)
    usual, large = (
        simplejpeg.encode_jpeg(image, 90, colorsubsampling="420") for image in (PHOTOS[0], TENFOLD)
    )
    report(partial(ours, usual), floor=partial(simplejpeg.decode_jpeg, usual), tenfold=partial(ours, large))


def from_a_large_jpeg():
    """The photo is tiled: enlarged, it would have little to decode."""
    photo = np.tile(PHOTOS[0], (8, 8, 1))
    data = simplejpeg.encode_jpeg(photo, 90, colorsubsampling="420")
    steps = [ops.Resize(256, antialias=True), ops.CenterCrop(chain.SIZE)]
    contenders = {
        name: partial(ops.Compose([ops.Decode(draft=draft), *steps]), data)
        for name, draft in [(OURS, True), ("without draft", False)]
    }
    compare("A 12-megapixel JPEG to a centre crop, as a draft", contenders, items=1, target=1.8, rounds=9)


def antialiased():
    images = [simplejpeg.decode_jpeg(data) for data in FILES] * REPEATS
    tensors = [torch.from_numpy(image).permute(2, 0, 1) for image in images]
    for name in ("BILINEAR", "BICUBIC"):
        ours = ops.RandomResizedCrop(chain.SIZE, interpolation=Inter[name], antialias=True)
        theirs = v2.RandomResizedCrop(chain.SIZE, interpolation=v2.InterpolationMode[name])
        contenders = {OURS: call_on_each(images, ours), "torchvision": call_on_each(tensors, theirs)}
        compare(f"RandomResizedCrop, antialiased {name}", contenders, items=len(images), target=3)


if __name__ == "__main__":
    run_selected(
        {"decoded": from_decoded, "JPEG": from_jpeg, "large": from_a_large_jpeg, "antialiased": antialiased}
    )
