"""What the benchmarks of single image ops share."""

import sys
import tracemalloc
from contextlib import contextmanager
from functools import partial

import chain
import cv2
import numpy as np
import torch
from PIL import Image
from timing import OURS, compare, take_turns

import arrayprep as ap

PHOTOS = [x for x in (np.array(Image.open(path)) for path in chain.PHOTOS) if x.shape == (375, 500, 3)]
PLANES = [np.ascontiguousarray(x.transpose(2, 0, 1)) for x in PHOTOS]
TENFOLD = cv2.resize(PHOTOS[0], (1581, 1186))
SECONDS_PER_TURN = 0.004


def over(samples, transform, repeats=1):
    def run():
        for sample in samples * repeats:
            transform(sample)

    return run


def compare_on_photos(title, contenders, target, least_repeats=1):
    """Time (samples, transform) pairs, with enough repeats that a turn of ours is long enough to measure."""
    once = min(take_turns({OURS: over(*contenders[OURS])}, 3)[OURS])
    repeats = max(min(round(SECONDS_PER_TURN / once), 8), least_repeats)
    runs = {name: over(*pair, repeats) for name, pair in contenders.items()}
    compare(title, runs, items=len(PHOTOS) * repeats, target=target, rounds=7)


@contextmanager
def no_spare_memory():
    """As in a program that keeps every result, so that each needs new memory."""
    before = ap.set_limits(max_spare_bytes=0)
    try:
        yield
    finally:
        ap.set_limits(**before)


def compare_large_results(title, contenders, *, target, **options):
    """`compare`, and again without our reuse of dropped results."""
    compare(title, contenders, target=target, **options)
    with no_spare_memory():
        compare(f"{title}, with no spare memory", contenders, **options)


def peak_bytes(run):
    """The result of `run`, and the most memory that Python, NumPy and Numba held for it."""
    ap.set_limits(**ap.set_limits(max_spare_bytes=0))  # Blocks kept from earlier would go uncounted.
    tracemalloc.start()
    result = run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, peak


def on_a_large_photo(transforms):
    print("\n4000x3000: time per pixel over that at 500x375, and peak memory over input + output")
    photo = cv2.resize(PHOTOS[0], (4000, 3000))
    for op in transforms:
        keyed = partial(op, key=0)
        seconds = take_turns({"big": partial(keyed, photo), "usual": over(PHOTOS[:1], keyed, 64)}, 3)
        result, peak = peak_bytes(partial(keyed, photo))
        both = photo.nbytes + np.asarray(result).nbytes
        print(f"  {op!r:<60.60}{min(seconds['big']) / min(seconds['usual']):6.2f}{peak / both:6.2f}")


def run_selected(jobs):
    """Run, on one thread, the jobs whose titles contain one of the command's arguments."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    for title, job in jobs.items():
        if any(word in title for word in sys.argv[1:] or [""]):
            job()
