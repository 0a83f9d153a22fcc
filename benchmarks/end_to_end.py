"""The figures that stand beside an end-to-end time."""

import os
import pickle
import statistics
import subprocess
import sys
import tempfile

from op_by_op import no_spare_memory, peak_bytes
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

    Unless another is given, the floor is to read the arrays `reads` and fill one like the result.
    """
    result, peak = peak_bytes(call)
    result = result["image"] if isinstance(result, dict) else result

    def plain_copy():
        for x in reads:
            x.max()
        result.fill(1)

    ours, least = median_seconds({"ours": call, "floor": floor or plain_copy})
    with no_spare_memory():  # Or only the smaller result might be reused.
        usual, large = median_seconds({"ours": call, "tenfold": tenfold})
    ever, in_a_process = first_calls(call)
    print(f"  floor: {least / items * 1e6:.1f} us, and ours takes {ours / least:.2f} times as long")
    print(f"  first call: {in_a_process:.2f} s in each process, {ever:.1f} s with nothing compiled yet")
    print(f"  peak memory: {peak / 2**20:.1f} MiB for a result of {result.nbytes / 2**20:.1f} MiB")
    print(f"  ten times the input: {large / usual:.1f} times as long", flush=True)


def median_seconds(runs):
    fivefold = {name: lambda run=run: [run() is None for _ in range(5)] for name, run in runs.items()}
    return [statistics.median(times) / 5 for times in take_turns(fivefold, 11).values()]


def first_calls(call):
    """Seconds for `call` in a new process with an empty cache of compiled loops, and then in a second one."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        options = {"input": pickle.dumps(call), "env": environment, "cwd": os.path.dirname(__file__)}
        return [
            float(subprocess.check_output([sys.executable, "-c", FIRST_CALL], **options)) for _ in range(2)
        ]
