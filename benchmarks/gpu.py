"""Check and time arrayprep on a CUDA GPU, within eight minutes: the tests, then two benchmarks.

It needs CuPy, JAX for CUDA, torch, torchvision, torchaudio, Kornia and the `dev` extra, from `make gpu`.
The exit status is 0 if all ran and passed, 1 if not, and 2 without a GPU. A missed target is only reported.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SECONDS = {"tests": 240, "benchmark": 120, "files": 95}
NEEDS = {
    "tests": ["array_api_compat", "array_api_strict", "jax", "pytest", "torch", "xdist"],
    "benchmark": ["array_api_compat", "jax", "kornia", "numba", "torch", "torchaudio", "torchvision"],
    "files": ["numba", "torch", "torchvision"],
}
SCRIPTS = {"benchmark": "gpu_speed.py", "files": "gpu_files.py"}
MOST_WORKERS = 12  # Each holds a context of CuPy's and one each of JAX's and torch's on the GPU.
# It compiles and runs a kernel, so that missing headers or an old driver give one error and not thousands.
TRY_THE_GPU = """
import cupy
name = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
cupy.arange(3).get()
print(f"{name}, with CuPy {cupy.__version__}")
"""


def require_gpu():
    found = subprocess.run([sys.executable, "-c", TRY_THE_GPU], capture_output=True, text=True, check=False)
    if found.returncode:
        reason = (found.stderr.strip().splitlines() or ["it crashed"])[-1]
        print(f"No CUDA GPU that CuPy can use, so nothing was run ({reason}).", file=sys.stderr)
        print("Pass --rehearse to try this script on the CPU.", file=sys.stderr)
        sys.exit(2)
    print(f"GPU: {found.stdout.strip()}")


def usable_cores():
    """In a container, `cpu_count` gives those of the whole machine."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def command_for(part, rehearse, keywords):
    if part in SCRIPTS:
        return [ROOT / "benchmarks" / SCRIPTS[part], *(["--rehearse"] if rehearse else [])]
    chosen = "cuda-on-host or on_host" if rehearse else "cupy or on_gpu"
    files = [
        ROOT / "tests" / name
        for name in ("cuda_kernels.py", "test_cuda.py", "test_streams_on_gpu.py", "test_table.py")
    ]
    selection = f"({chosen} or jax or jit)" + (f" and ({keywords})" if keywords else "")
    workers = min(usable_cores(), MOST_WORKERS)
    return ["-m", "pytest", *files, "-k", selection, "-n", str(workers), "--dist=worksteal", "--tb=short"]


def run(arguments, environment, seconds):
    """How it went, in a word or two."""
    with subprocess.Popen([sys.executable, *arguments], cwd=ROOT, env=environment, process_group=0) as child:
        try:
            return "FAILED" if child.wait(seconds) else "passed"
        except subprocess.TimeoutExpired:
            child.send_signal(signal.SIGINT)  # pytest then reports on what it has run.
            time.sleep(5)
            return "RAN OUT OF TIME"
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SECONDS)
    parser.add_argument("-k", help="run only the tests that also match this, as for pytest")
    parser.add_argument(
        "--rehearse", action="store_true", help="use the CPU and the tests' stand-in for CuPy"
    )
    options = parser.parse_args()
    parts = [options.only] if options.only else list(SECONDS)
    if not options.rehearse:
        require_gpu()
    if missing := sorted({name for part in parts for name in NEEDS[part] if not find_spec(name)}):
        sys.exit(f"Cannot import {', '.join(missing)}. `make gpu` installs what is needed.")
    environment = os.environ | {
        # This checkout is what gets checked, whether or not it is installed.
        "PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT / "typings"), os.environ.get("PYTHONPATH")])),
        # Named outright, a GPU that JAX cannot use is an error and not a quiet run on the CPU.
        "JAX_PLATFORMS": "cpu" if options.rehearse else "cuda,cpu",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
        "OMP_NUM_THREADS": "1",
        "PYTHONUNBUFFERED": "1",
    }
    outcomes = {}
    for part in parts:
        start = time.monotonic()
        outcome = run(command_for(part, options.rehearse, options.k), environment, SECONDS[part])
        outcomes[part] = outcome, time.monotonic() - start
    print("\nA rehearsal on the CPU: this says nothing of any GPU." if options.rehearse else "")
    for part, (outcome, seconds) in outcomes.items():
        print(f"{part}: {outcome} after {seconds:.0f} s")
    sys.exit(any(outcome != "passed" for outcome, _ in outcomes.values()))


if __name__ == "__main__":
    main()
