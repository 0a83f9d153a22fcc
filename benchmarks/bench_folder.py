"""A folder of JPEGs to shuffled, augmented batches, on two workers."""

import shutil
import tempfile
from pathlib import Path

import chain
import mindspore.dataset
import torch
import torchvision
from timing import OURS, compare

import arrayprep as ap

FILES, BATCH, WORKERS = 1920, 64, 2


def drain(batches):
    assert sum(len(images) for images, _ in batches) == FILES


def main():
    with tempfile.TemporaryDirectory() as root:
        for i in range(FILES):
            photo = chain.PHOTOS[i % len(chain.PHOTOS)]
            Path(root, photo.stem).mkdir(exist_ok=True)
            shutil.copy(photo, Path(root, photo.stem, f"{i}.jpg"))
        ours = ap.dataset.ImageFolderDataset(root, num_parallel_workers=WORKERS)
        ours = ours.map([ap.ops.Decode(), *chain.ours()], "image").batch(BATCH)
        theirs = mindspore.dataset.ImageFolderDataset(root, num_parallel_workers=WORKERS)
        theirs = theirs.map(chain.mindspore(decode=True), "image", num_parallel_workers=WORKERS).batch(BATCH)
        folder = torchvision.datasets.ImageFolder(
            root, chain.torchvision(), loader=torchvision.io.decode_image
        )
        loader = torch.utils.data.DataLoader(
            folder, BATCH, shuffle=True, num_workers=WORKERS, persistent_workers=True
        )
        drain(loader)  # Its workers are forked before MindSpore starts threads.
        contenders = {
            OURS: lambda: drain(ours),
            # One epoch at a time, or it would work ahead during the others' turns.
            "MindSpore's pipeline": lambda: drain(
                theirs.create_tuple_iterator(num_epochs=1, output_numpy=True, do_copy=False)
            ),
            "torch's DataLoader with torchvision": lambda: drain(loader),
        }
        compare(f"Folder to batches of {BATCH}, {WORKERS} workers", contenders, items=FILES, rounds=7)


if __name__ == "__main__":
    main()
