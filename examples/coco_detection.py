"""From a COCO file to augmented, padded batches of one shape. The bundled boxes are model-labelled."""

import argparse
from pathlib import Path

import arrayprep as ap
from arrayprep import ops

PHOTOS = Path(__file__).with_name("photos")
MEAN, STD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)

train = ops.Compose(
    [
        ops.Decode(),
        ops.RandomResizedCrop(320, scale=(0.3, 1.0)),
        ops.RandomHorizontalFlip(),
        ops.DropInvalidBoxes(min_size=4),
        ops.RandomColorAdjust(0.3, 0.3, 0.3),
        ops.Normalize(MEAN, STD),
        ops.HWC2CHW(),
    ]
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default=PHOTOS)
    parser.add_argument("annotations", nargs="?", default=PHOTOS / "boxes.json")
    parser.add_argument("--max-boxes", type=int, default=100, help="the most boxes that any image has")
    parser.add_argument("--picture", help="a PNG file in which to show draws for one image")
    options = parser.parse_args()

    coco = ap.dataset.CocoDataset(options.folder, options.annotations, targets=True, seed=0)
    # A fixed number of rows lets a jitted step compile once. The added rows are not `valid`.
    rows = options.max_boxes
    padding = {
        "boxes": ([rows, 4], 0),
        "labels": ([rows], -1),
        "iscrowd": ([rows], 0),
        "valid": ([rows], False),
    }
    data = coco.map(train, named=True).padded_batch(2, pad_info=padding)

    for batch in data.take(10).create_dict_iterator():
        labels = [row[valid].tolist() for row, valid in zip(batch["labels"], batch["valid"], strict=True)]
        print(f"images {batch['image'].shape}, boxes {batch['boxes'].shape}, labels {labels}")

    if options.picture:
        sample = next(coco.create_dict_iterator())
        ap.preview(train, sample.pop("image"), **sample).save(options.picture)


if __name__ == "__main__":
    main()
