"""Run the named benchmarks, or all, each in its own process on a fixed number of cores."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import summary

# Every script here that starts with `bench_` is a benchmark. It gets one core unless it is listed.
NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
CORES = {"dataset_memory": 2, "engine": 2, "folder": 2, "startup": 2, "sources": 2}
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "JAX_PLATFORMS": "cpu",
    "NO_ALBUMENTATIONS_UPDATE": "1",
    "GLOG_v": "3",
}


def main():
    can_pin = hasattr(os, "sched_setaffinity")
    if not can_pin:
        print("This system cannot pin a process to cores, so a library may use more threads than stated.")
    summary.RESULTS.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or NAMES:
        pin = (
            partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[-CORES.get(name, 1) :])
            if can_pin
            else None
        )
        script = Path(__file__).with_name(f"bench_{name}.py")
        (results := summary.RESULTS / f"{name}.csv").unlink(missing_ok=True)
        environment = os.environ | ENVIRONMENT | {"BENCHMARK_RESULTS": str(results)}
        subprocess.run([sys.executable, script], env=environment, preexec_fn=pin, check=True)
    summary.main()


if __name__ == "__main__":
    main()
