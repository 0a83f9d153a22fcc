"""Augment in a Grain pipeline, with keys from the generator that Grain gives each sample."""

from pathlib import Path

import grain

from arrayprep import dataset, ops

TRAIN = ops.Compose([ops.Decode(), ops.RandomResizedCrop(64), ops.RandomHorizontalFlip(), ops.ToTensor()])


def augment(row, rng):
    image, label = row
    return {"image": TRAIN(image, key=rng.integers(2**63)), "label": label}


def batches(seed, threads):
    files = dataset.ImageFolderDataset(Path(__file__).with_name("photos"))
    rows = grain.MapDataset.source(files).seed(seed).shuffle().repeat(2).random_map(augment)
    return rows.batch(5).to_iter_dataset(grain.ReadOptions(num_threads=threads))


if __name__ == "__main__":
    for batch in batches(seed=0, threads=2):
        print(batch["image"].shape, sorted(batch["label"].tolist()))
