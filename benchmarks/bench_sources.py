"""A cache of decoded images, tar shards, and a large table, on two workers."""

import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import chain
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from bench_dataset_memory import in_new_process
from timing import OURS, compare

from arrayprep import dataset, ops

FILES, BATCH, WORKERS, SHARDS = 1280, 64, 2, 4
TABLE_ROWS, TABLE_SECONDS = 1_000_000, 2


def drain(batches):
    assert sum(len(images) for images, _ in batches) == FILES


def write_folder(root):
    for i in range(FILES):
        photo = chain.PHOTOS[i % len(chain.PHOTOS)]
        (root / photo.stem).mkdir(parents=True, exist_ok=True)
        (root / photo.stem / f"{i}.jpg").write_bytes(photo.read_bytes())
    return root


def cache(root):
    photos = write_folder(root / "photos")
    uncached = chain.our_batches(photos, BATCH, WORKERS)
    decoded = dataset.ImageFolderDataset(photos, num_parallel_workers=WORKERS).map(ops.Decode())
    for place, folder in ("in memory", None), ("in a folder", root / "cache"):
        cached = decoded.cache(folder).map(chain.ours()).batch(BATCH)
        # The call that warms a contender up is the first epoch.
        contenders = {OURS: lambda cached=cached: drain(cached), "without a cache": lambda: drain(uncached)}
        compare(
            f"Decoded images cached {place}, {WORKERS} workers", contenders, items=FILES, target=5, rounds=7
        )


def decoded_by_torchvision(data):
    import torch
    from torchvision.io import decode_image

    return decode_image(torch.frombuffer(bytearray(data), dtype=torch.uint8), "RGB")


def tar(root):
    import torch
    import webdataset

    with webdataset.ShardWriter(str(root / "%d.tar"), maxcount=FILES // SHARDS, verbose=0) as writer:
        for i in range(FILES):
            label = i % len(chain.PHOTOS)
            writer.write({"__key__": f"{i:06}", "jpg": chain.PHOTOS[label].read_bytes(), "cls": label})
    shards = str(root / f"{{0..{SHARDS - 1}}}.tar")
    theirs = webdataset.WebDataset(shards, shardshuffle=SHARDS).shuffle(200).to_tuple("jpg", "cls")
    theirs = theirs.map_tuple(decoded_by_torchvision, int).map_tuple(chain.torchvision(), None)
    loader = torch.utils.data.DataLoader(theirs, BATCH, num_workers=WORKERS, persistent_workers=True)
    drain(loader)  # Its workers are forked before ours start.
    start = time.perf_counter()
    source = dataset.TarDataset(shards, ["jpg", "cls"], num_parallel_workers=WORKERS)
    indexing = time.perf_counter() - start
    ours = source.map([ops.Decode(), *chain.ours()]).batch(BATCH)
    contenders = {OURS: lambda: drain(ours), "webdataset with torchvision": lambda: drain(loader)}
    compare(
        f"Tar shards to batches of {BATCH}, {WORKERS} workers", contenders, items=FILES, target=1.5, rounds=7
    )
    print(f"  indexing, once: {indexing / FILES * 1e6:.0f} us a sample")


def open_table(path):
    """Seconds to the first row; then the bytes that Python and NumPy hold, and those that Arrow holds."""
    start = time.perf_counter()
    dataset.TableDataset(path)[0]
    seconds = time.perf_counter() - start
    tracemalloc.start()
    data = dataset.TableDataset(path)
    assert len(data) == TABLE_ROWS
    assert data[-1][1] == (TABLE_ROWS - 1) % 1000
    return seconds, tracemalloc.get_traced_memory()[0], pa.total_allocated_bytes()


def table(root):
    numbers = np.arange(TABLE_ROWS)
    columns = {
        "path": [f"train/{n % 1000:04}/{n:08}.jpg" for n in range(TABLE_ROWS)],
        "label": numbers % 1000,
        "score": np.random.default_rng(0).random(TABLE_ROWS).round(4),
    }
    pyarrow.csv.write_csv(pa.table(columns), root / "table.csv")
    pyarrow.parquet.write_table(pa.table(columns), root / "table.parquet")
    line = '{"path": "%s", "label": %d, "score": %s}\n'
    (root / "table.jsonl").write_text("".join(line % row for row in zip(*columns.values(), strict=True)))
    print(f"\nA table of {TABLE_ROWS:,} rows, to its first row in a new process")
    for path in sorted(root.glob("table.*")):
        seconds, python, arrow = in_new_process(open_table, path)
        verdict = f"target {TABLE_SECONDS} s {'met' if seconds < TABLE_SECONDS else 'MISSED'}"
        held = f"{python / TABLE_ROWS:.0f} bytes a row in Python and NumPy, {arrow / TABLE_ROWS:.0f} in Arrow"
        print(f"  {path.suffix[1:]:<8}{seconds:5.2f} s, {verdict}; {held}", flush=True)


if __name__ == "__main__":
    for part in tar, cache, table:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))
