"""A folder of JPEGs to shuffled, augmented batches, on two workers."""

import shutil
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import chain
import mindspore.dataset
import numpy as np
import simplejpeg
import torch
import torchvision
from end_to_end import first_calls
from nvidia.dali import fn, pipeline_def
from op_by_op import compare_large_results, peak_bytes
from timing import OURS, take_turns

FILES, BATCH, WORKERS = 1280, 64, 2
ON_DEMAND = {"exec_async": False, "exec_pipelined": False, "prefetch_queue_depth": 1}


def drain(batches, count=FILES):
    assert sum(len(images) for images, _ in batches) == count


def dali(root):
    """Its decoder crops as it decodes. It runs only when asked, or it would work during the others' turns."""

    @pipeline_def(batch_size=BATCH, num_threads=WORKERS, device_id=None, seed=0, **ON_DEMAND)
    def steps():
        files, labels = fn.readers.file(file_root=root, shuffle_after_epoch=True)
        images = fn.decoders.image_random_crop(files, random_area=(0.08, 1.0))
        images = fn.resize(images, size=(chain.SIZE, chain.SIZE), antialias=False)
        images = fn.crop_mirror_normalize(
            images, mean=chain.MEAN, std=chain.STD, mirror=fn.random.coin_flip()
        )
        return images, labels

    pipeline = steps()
    pipeline.build()
    return lambda: ([np.asarray(x.as_tensor()) for x in pipeline.run()] for _ in range(FILES // BATCH))


def filled(root, count):
    """A dataset of ours, on `count` new files in `root`."""
    for i in range(count):
        photo = chain.PHOTOS[i % len(chain.PHOTOS)]
        Path(root, photo.stem).mkdir(exist_ok=True)
        shutil.copy(photo, Path(root, photo.stem, f"{i}.jpg"))
    return chain.our_batches(root, BATCH, WORKERS)


def only_decode(root):
    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(lambda path: simplejpeg.decode_jpeg(path.read_bytes()).size, Path(root).glob("*/*")))


def report(ours, root):
    with tempfile.TemporaryDirectory() as larger:
        tenfold = filled(larger, 10 * FILES)
        runs = {
            "ours": lambda: drain(ours),
            "floor": lambda: only_decode(root),
            "tenfold": lambda: drain(tenfold, 10 * FILES),
        }
        usual, least, large = map(statistics.median, take_turns(runs, 3).values())
    print(f"  floor: {least / FILES * 1e6:.1f} us, and ours takes {usual / least:.2f} times as long")
    ever, in_a_process = first_calls(partial(chain.first_batch, root, BATCH, WORKERS))
    print(f"  first batch: {in_a_process:.2f} s in each process, {ever:.1f} s with nothing compiled yet")
    print(f"  peak memory: {peak_bytes(lambda: drain(ours))[1] / 2**20:.0f} MiB")
    print(f"  ten times the files: {large / usual:.1f} times as long")


def main():
    with tempfile.TemporaryDirectory() as root:
        ours = filled(root, FILES)
        theirs = mindspore.dataset.ImageFolderDataset(root, num_parallel_workers=WORKERS)
        theirs = theirs.map(chain.mindspore(decode=True), "image", num_parallel_workers=WORKERS).batch(BATCH)
        folder = torchvision.datasets.ImageFolder(
            root, chain.torchvision(), loader=torchvision.io.decode_image
        )
        loader = torch.utils.data.DataLoader(
            folder, BATCH, shuffle=True, num_workers=WORKERS, persistent_workers=True
        )
        drain(loader)  # Its workers are forked before MindSpore starts threads.
        dali_epoch = dali(root)
        contenders = {
            OURS: lambda: drain(ours),
            # One epoch at a time, or it would work ahead during the others' turns.
            "MindSpore's pipeline": lambda: drain(
                theirs.create_tuple_iterator(num_epochs=1, output_numpy=True, do_copy=False)
            ),
            "torch's DataLoader with torchvision": lambda: drain(loader),
            "NVIDIA DALI on the CPU": lambda: drain(dali_epoch()),
        }
        compare_large_results(
            f"Folder to batches of {BATCH}, {WORKERS} workers", contenders, items=FILES, target=1.4, rounds=7
        )
        report(ours, root)


if __name__ == "__main__":
    main()
