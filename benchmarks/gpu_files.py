"""From JPEG files to augmented batches on a GPU, beside torch's `DataLoader`. gpu.py runs this."""

import os
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import chain
import torch
import torchvision
from torchvision.transforms import v2

from arrayprep import dataset, functional as F, ops

REHEARSAL = "--rehearse" in sys.argv
BATCH, WORKERS, DEVICE = (2, (1, 2), "cpu") if REHEARSAL else (64, (1, 2, 4, 8, 16), "cuda")
# For each worker: the batches that fill its queue and are not timed, and those that are.
WARMING, TIMED = (1, 2) if REHEARSAL else (3, 12)


def make_folder(root):
    """Photos of ImageNet's usual size. Each is linked many times, so they are read from the page cache."""
    (folder := root / "files" / "class").mkdir(parents=True)
    for i, path in enumerate(chain.PHOTOS):
        (root / f"{i}.jpg").write_bytes(F.encode_jpeg(F.resize(F.decode(path.read_bytes()), (375, 500)), 90))
    for i in range(BATCH * max(WORKERS) * (WARMING + TIMED)):
        os.link(root / f"{i % len(chain.PHOTOS)}.jpg", folder / f"{i}.jpg")
    return folder.parent


def ours(root, workers):
    """Bytes cross to the GPU, which normalises them."""
    crop, flip, *ending = chain.ours()
    images = dataset.ImageFolderDataset(root, num_parallel_workers=workers).map(
        [ops.Decode(), crop, flip], "image"
    )
    batches = images.batch(BATCH).to_device("torch", DEVICE).map(ops.Compose(ending).batch, "image")
    return (images for images, _ in batches)


def theirs(root, workers):
    """Likewise, as torchvision's manual advises."""
    steps = v2.Compose([v2.RandomResizedCrop(chain.SIZE, antialias=False), v2.RandomHorizontalFlip()])
    images = torchvision.datasets.ImageFolder(root, steps, loader=torchvision.io.decode_image)
    loader = torch.utils.data.DataLoader(
        images, BATCH, shuffle=True, num_workers=workers, pin_memory=not REHEARSAL
    )
    normalize = v2.Normalize(chain.MEAN, chain.STD, inplace=True)
    return (normalize(images.to(DEVICE, non_blocking=True).float()) for images, _ in loader)


def rate(batches, workers):
    for _ in islice(batches, WARMING * workers):
        pass
    start = time.perf_counter()
    count = sum(len(images) for images in islice(batches, TIMED * workers))
    if not REHEARSAL:
        torch.cuda.synchronize()
    seconds = time.perf_counter() - start
    batches.close()
    return count / seconds


def main():
    print(f"\nFiles to batches of {BATCH} on {DEVICE}, in images/s\n  workers   arrayprep  DataLoader")
    with tempfile.TemporaryDirectory() as folder:
        root = make_folder(Path(folder))
        for workers in WORKERS:
            mine, peer = (rate(loader(root, workers), workers) for loader in (ours, theirs))
            print(f"  {workers:7}{mine:12,.0f}{peer:12,.0f}{mine / peer:8.2f}x")


if __name__ == "__main__":
    main()
