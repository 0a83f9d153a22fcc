"""The main job: a folder of photos in, augmented and normalised NCHW batches out."""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

import arrayprep as ap
from arrayprep import ops

MEAN, STD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)
ROWS, COLUMNS, SIZE = 4, 8, 224


def open_folder(folder, count):
    """`count` samples, spread over the folder. Photos that lie directly in it make it a single class."""
    source = {"dataset_dir": folder}
    try:
        size = len(ap.dataset.ImageFolderDataset(**source))
    except ValueError:
        source = {"dataset_dir": folder.parent, "class_indexing": {folder.name: 0}}
        try:
            size = len(ap.dataset.ImageFolderDataset(**source))
        except ValueError:
            sys.exit(f"Found no photos in {folder}")
    print(f"{size} photos in {folder}")
    samples = np.resize(np.random.default_rng(0).permutation(size), count)
    return ap.dataset.ImageFolderDataset(**source, sampler=samples, seed=0)


def save_picture(images, path):
    pixels = np.rint(images.transpose(0, 2, 3, 1) * STD + MEAN).astype(np.uint8)
    sheet = Image.new("RGB", (COLUMNS * SIZE, ROWS * SIZE))
    for i, tile in enumerate(pixels):
        sheet.paste(Image.fromarray(tile), (i % COLUMNS * SIZE, i // COLUMNS * SIZE))
    sheet.save(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).with_name("photos"))
    parser.add_argument("--images", type=int, default=3200, help="how many to prepare; photos are reused")
    parser.add_argument("--picture", type=Path, default=Path("demo-batch.png"))
    options = parser.parse_args()

    steps = [
        ops.Decode(exif_transpose=True),
        ops.RandomResizedCrop(SIZE),
        ops.RandomHorizontalFlip(),
        ops.Normalize(MEAN, STD),
        ops.HWC2CHW(),
    ]
    data = (
        open_folder(options.folder.expanduser().resolve(), options.images)
        .map(steps, "image")
        .batch(ROWS * COLUMNS)
    )

    print("Preparing the first batch (the very first run also compiles the kernels)", flush=True)
    first, _ = next(iter(data))
    save_picture(first, options.picture)

    done, start = 0, time.perf_counter()
    for number, (images, _) in enumerate(data, start=1):
        done += len(images)
        rate = done / (time.perf_counter() - start)
        if sys.stdout.isatty() or number % 20 == 0 or number == len(data):
            bar = "#" * (30 * number // len(data))
            print(
                f"[{bar:<30}] {done}/{options.images}  {rate:,.0f}/s ",
                end="\r" if sys.stdout.isatty() else "\n",
                flush=True,
            )
    print(f"\n{rate:,.0f} images per second, as {first.dtype} batches of shape {first.shape}")
    print(f"One batch is drawn in {options.picture}")


if __name__ == "__main__":
    try:
        main()
    except ap.dataset.DatasetError as error:
        sys.exit(f"\n{error}")
