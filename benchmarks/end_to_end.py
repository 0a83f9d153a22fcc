"""The figures that stand beside an end-to-end time."""

import statistics
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from op_by_op import peak_bytes
from timing import take_turns


class Job(NamedTuple):
    """`run` turns the array `given` into an array, and that is `items` samples."""

    run: Callable
    given: np.ndarray
    items: int = 1


def report(job, *, tenfold, floor=None):
    """Print the floor, the peak memory, and the time of `tenfold`, which takes ten times the input.

    The default floor reads the input and writes a new array of the result's size, and does no more.
    """
    result, peak = peak_bytes(job.run)

    def copy():
        job.given.max()
        np.empty_like(result).fill(1)

    seconds = take_turns({"job": job.run, "floor": floor or copy, "tenfold": tenfold}, 11)
    ours, least, large = map(statistics.median, seconds.values())
    print(
        f"  floor {least / job.items * 1e6:.1f} us, of which ours is {ours / least:.1f} times; "
        f"peak memory {peak / 2**20:.1f} MiB for a result of {result.nbytes / 2**20:.1f}; "
        f"ten times the input takes {large / ours:.1f} times as long"
    )
