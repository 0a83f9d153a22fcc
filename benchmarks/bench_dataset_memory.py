"""The memory of datasets: over epochs, with more files, and for a large COCO file. It needs Linux."""

import ctypes
import json
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import chain
from PIL import Image

import arrayprep as ap

FILES, IMAGES, BOXES = 1_000, 120_000, 900_000


def megabytes(field="VmRSS"):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def run_epochs(root, epochs):
    data = ap.dataset.ImageFolderDataset(root, num_parallel_workers=2)
    data = data.map([ap.ops.Decode(), *chain.ours()]).batch(64)
    return [max(megabytes() for _ in data) for _ in range(epochs)]


def open_coco(root):
    source, before, start = ap.dataset.CocoDataset, megabytes(), time.perf_counter()
    data = source(root, Path(root, "coco.json"))
    seconds = time.perf_counter() - start
    ctypes.CDLL(None).malloc_trim(0)  # What the parser freed may not have gone back to the system.
    assert len(data) == IMAGES
    return megabytes() - before, megabytes("VmHWM") - before, seconds


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def folders(root):
    print("\nFolder to batches of 64, two workers: the most resident memory seen in each epoch")
    with Image.open(chain.PHOTOS[0]) as photo:
        photo.resize((96, 64)).save(root / "small.jpg")  # The batches are as large as ever.
    for files, epochs in (FILES, 10), (10 * FILES, 1):
        for i in range(files):
            path = root / str(files) / str(i % 10) / f"{i:08}.jpg"
            os.makedirs(path.parent, exist_ok=True)
            shutil.copy(root / "small.jpg", path)
        peaks = in_new_process(run_epochs, root / str(files), epochs)
        print(f"  {files:>6} files: {' '.join(f'{peak:.0f}' for peak in peaks)} MiB", flush=True)


def coco(root):
    images = [{"id": i, "file_name": f"{i:012}.jpg", "width": 640, "height": 480} for i in range(IMAGES)]
    box = '{"id": %d, "image_id": %d, "bbox": [1.5, 2.5, 30.25, 40.75], "category_id": 1, "iscrowd": 0}'
    boxes = ", ".join(box % (i, i * 7919 % IMAGES) for i in range(BOXES))
    size = (root / "coco.json").write_text(f'{{"images": {json.dumps(images)}, "annotations": [{boxes}]}}')
    held, peak, seconds = in_new_process(open_coco, root)
    print(f"\nA COCO file of {IMAGES:,} images and {BOXES:,} boxes ({size / 2**20:.0f} MiB)")
    print(f"  held in {held:.0f} MiB, after a peak of {peak:.0f} MiB; opened in {seconds:.1f} s")


if __name__ == "__main__":
    for part in folders, coco:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))
