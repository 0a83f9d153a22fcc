"""The figures that stand beside an end-to-end time."""

import os
import pickle
import statistics
import subprocess
import sys
import tempfile

import numpy as np
from op_by_op import peak_bytes
from timing import take_turns

FIRST_CALL = """
import pickle, sys, time
call = pickle.load(sys.stdin.buffer)
start = time.perf_counter()
call()
print(time.perf_counter() - start)
"""


def report(call, *, tenfold, reads=None, floor=None, items=1):
    """Print the floor, first calls and peak memory of `call`, and the time of `tenfold`, with 10x the input.

    Unless another is given, the floor is to read the array `reads` and fill a new one like the result.
    """
    result, peak = peak_bytes(call)
    result = result["image"] if isinstance(result, dict) else result

    def plain_copy():
        reads.max()
        np.empty_like(result).fill(1)

    runs = {"ours": call, "floor": floor or plain_copy, "tenfold": tenfold}
    seconds = take_turns(
        {name: lambda run=run: [run() is None for _ in range(5)] for name, run in runs.items()}, 11
    )
    ours, least, large = (statistics.median(times) / 5 for times in seconds.values())
    ever, in_a_process = first_calls(call)
    print(f"  floor: {least / items * 1e6:.1f} us, and ours takes {ours / least:.2f} times as long")
    print(f"  first call: {in_a_process:.2f} s in each process, {ever:.1f} s with nothing compiled yet")
    print(f"  peak memory: {peak / 2**20:.1f} MiB for a result of {result.nbytes / 2**20:.1f} MiB")
    print(f"  ten times the input: {large / ours:.1f} times as long", flush=True)


def first_calls(call):
    """Seconds for `call` in a new process with an empty cache of compiled loops, and then in a second one."""
    with tempfile.TemporaryDirectory() as cache:
        options = {"input": pickle.dumps(call), "env": os.environ | {"NUMBA_CACHE_DIR": cache}}
        return [
            float(subprocess.check_output([sys.executable, "-c", FIRST_CALL], **options)) for _ in range(2)
        ]
