"""Load a GloVe file of 300 dimensions, each in a new process. An argument sets the number of lines."""

import resource
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import numpy as np
from timing import OURS

MODULES = {OURS: "arrayprep.ops.text", "MindSpore": "mindspore.dataset.text"}


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def load(module, path):
    glove = import_module(module).GloVe
    before, start = peak_bytes(), time.perf_counter()
    glove.from_file(path)
    print(time.perf_counter() - start, peak_bytes() - before)


def main(lines=400_000):
    rows = [" ".join(f"{x:.5g}" for x in row) for row in np.random.default_rng(0).normal(0, 0.4, (200, 300))]
    print(f"\nGloVe, {int(lines):,} by 300")
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "glove.6B.300d.txt"
        with path.open("w") as file:
            file.writelines(f"word{i} {rows[i % len(rows)]}\n" for i in range(int(lines)))
        for name, module in MODULES.items():
            output = subprocess.check_output([sys.executable, __file__, module, path], text=True)
            seconds[name], grown = map(float, output.split()[-2:])
            print(f"  {name:<12}{seconds[name]:6.1f} s, memory {grown / (int(lines) * 1200):.2f}x the array")
    print(f"  => {seconds['MindSpore'] / seconds[OURS]:.2f}x MindSpore; targets: 1x, and memory under 1.5x")


if __name__ == "__main__":
    (load if len(sys.argv) == 3 else main)(*sys.argv[1:])
