"""What the dataset engine itself costs for each sample, on rows and functions that cost nothing."""

import statistics
from collections import deque
from functools import partial

import numpy as np
from timing import take_turns

import arrayprep as ap

ROWS, TARGET = 20_000, 30


def same(x):
    return x


def keyed(x, *, key):
    return x


def main():
    columns = np.zeros((ROWS, 4), np.float32), np.arange(ROWS)
    source = ap.dataset.NumpySlicesDataset(columns, num_parallel_workers=2, seed=0)
    pipelines = {
        "shuffled source, row by row": source,
        "map, row by row": source.map(same),
        "map, batch": source.map(same).batch(64),
        "map with a key, batch": source.map(keyed).batch(64),
        "map, skip_errors, shuffle, batch": source.map(same).skip_errors().shuffle(1000).batch(64),
        "generator, map, batch": (
            ap.dataset.GeneratorDataset(
                lambda: zip(*columns, strict=True), ["x", "y"], num_parallel_workers=2
            )
            .map(same)
            .batch(64)
        ),
    }
    seconds = take_turns({name: partial(deque, data, 0) for name, data in pipelines.items()}, rounds=5)
    print(f"\nThe engine, for each sample, with two workers; the target is under {TARGET} us")
    for name, times in seconds.items():
        cost = statistics.median(times) / ROWS * 1e6
        print(f"  {name:<44}{cost:9.1f} us  {'met' if cost < TARGET else 'MISSED'}")


if __name__ == "__main__":
    main()
