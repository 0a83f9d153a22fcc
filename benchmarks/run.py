"""Run the named benchmarks, or all, each in its own process on a fixed number of cores."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

CORES = {"numpy_chain": 1, "jax_chain": 1, "folder": 2, "import_time": 1}
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "JAX_PLATFORMS": "cpu",
    "NO_ALBUMENTATIONS_UPDATE": "1",
    "GLOG_v": "3",
}


def main():
    can_pin = hasattr(os, "sched_setaffinity")
    if not can_pin:
        print("This system cannot pin a process to cores, so a library may use more threads than stated.")
    for name in sys.argv[1:] or CORES:
        pin = (
            partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[-CORES[name] :])
            if can_pin
            else None
        )
        script = Path(__file__).with_name(f"{name}.py")
        subprocess.run([sys.executable, script], env=os.environ | ENVIRONMENT, preexec_fn=pin, check=True)


if __name__ == "__main__":
    main()
