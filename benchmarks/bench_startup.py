"""How long torch's `DataLoader` takes to give the first batch of a later epoch, with workers forked anew."""

import statistics
import time

import chain
import torch
from torchvision.io import decode_jpeg, read_file

from arrayprep import ops


class Photos(torch.utils.data.Dataset):
    def __init__(self, load):
        self.load = load

    def __len__(self):
        return 16

    def __getitem__(self, index):
        return self.load(chain.PHOTOS[index % len(chain.PHOTOS)])


def first_batch(loader):
    start = time.perf_counter()
    batches = iter(loader)
    next(batches)
    seconds = time.perf_counter() - start
    list(batches)
    return seconds


def main():
    ours, theirs = ops.Compose([ops.Decode(), *chain.ours()]), chain.torchvision()
    loads = {
        "arrayprep": lambda path: ours(path.read_bytes()),
        "torchvision": lambda path: theirs(decode_jpeg(read_file(path))),
    }
    loaders = {
        name: torch.utils.data.DataLoader(Photos(load), 8, num_workers=2, multiprocessing_context="fork")
        for name, load in loads.items()
    }
    epochs = [{name: first_batch(loader) for name, loader in loaders.items()} for _ in range(8)]
    print("\nThe first batch of a later epoch, from two forked workers; target: within 0.2 s of torchvision")
    for name in loaders:
        print(f"  {name:<44}{statistics.median(epoch[name] for epoch in epochs[1:]):9.2f} s")


if __name__ == "__main__":
    main()
