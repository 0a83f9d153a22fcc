"""Whatever happens to the cache of compiled loops, or to a process that compiles, results stay right."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arrayprep

PROGRAM = """
from arrayprep.backends.numpy.probe import scaled
print(scaled(5), scaled(0.25), sum(scaled.stats.cache_hits.values()))
"""
COMPILED, LOADED = "10 0.5 0", "10 0.5 2"


@pytest.fixture
def package(tmp_path):
    """A copy of the package, with a loop whose constant lies two imports away."""
    source = Path(arrayprep.__file__).parent
    copy = shutil.copytree(source, tmp_path / "arrayprep", ignore=shutil.ignore_patterns("*.nb?"))
    (copy / "_core/far.py").write_text("FACTOR = 2\n")
    (copy / "_core/near.py").write_text("from . import (\n    far as other,\n)\nFACTOR = other.FACTOR\n")
    (copy / "backends/numpy/probe.py").write_text(
        "from ..._core.near import FACTOR\nfrom .loops import compiled\n"
        "@compiled\ndef scaled(x):\n    return FACTOR * x\n"
    )
    return copy


def run(package, program=PROGRAM):
    paths = {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": str(package.parent / "cache")}
    command = [sys.executable, "-B", "-c", program]
    result = subprocess.run(command, env=os.environ | paths, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_a_change_in_any_module_that_a_loop_imports_takes_effect(package):
    assert run(package) == COMPILED
    (package / "previewing/grid.py").write_text("")
    assert run(package) == LOADED
    (package / "_core/far.py").write_text("FACTOR = 4\n")
    assert run(package) == "20 1.0 0"


def test_a_damaged_or_misplaced_entry_is_compiled_again(package):
    run(package)
    first, second = sorted(package.parent.glob("cache/*/*.nbc"))
    [index] = package.parent.glob("cache/*/*.nbi")
    one, other = first.read_bytes(), second.read_bytes()
    for damage in (
        {index: b""},
        {index: index.read_bytes()[:-9]},
        {first: b"", second: pickle.dumps(None)},
        {first: one[:999] + bytes([one[999] ^ 1]) + one[1000:], second: other[:-99]},
        {first: other, second: one},  # As when two processes save at once.
    ):
        for path, contents in damage.items():
            path.write_bytes(contents)
        assert run(package) == COMPILED
    assert run(package) == LOADED


def test_a_full_disk_costs_only_time(package):
    no_room = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"
    assert [run(package, no_room + PROGRAM), run(package), run(package)] == [COMPILED, COMPILED, LOADED]


def test_a_child_that_is_forked_at_any_moment_of_the_first_call_runs(package):
    program = """
import os, signal, threading, numpy as np
from arrayprep import functional as F

def work():
    return F.one_hot(0, 2).sum() + F.random_crop(np.ones((4, 4), np.uint8), 2, key=0).sum()

(thread := threading.Thread(target=work)).start()
codes = []
while thread.join(0.1) or thread.is_alive():
    if not (child := os.fork()):
        signal.alarm(30)
        os._exit(int(work()))
    codes.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
print(set(codes))
"""
    assert run(package, program) == "{5}"


def test_a_fork_does_not_hold_a_lock_that_the_compilation_needs(package):
    program = """
import os, signal, threading, time
import arrayprep
import logging
from numba.core.compiler_lock import global_compiler_lock

def compile_and_log():
    with global_compiler_lock:
        started.set()
        time.sleep(0.3)
        logging.getLogger("as Numba does")

signal.alarm(60)
started = threading.Event()
threading.Thread(target=compile_and_log).start()
started.wait()
if not os.fork():
    os._exit(0)
print("forked")
"""
    assert run(package, program) == "forked"


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_long_compilation_says_so_once_on_a_terminal(package, is_terminal):
    program = f"""
import io, sys
from arrayprep.backends.numpy import compiling
from arrayprep.backends.numpy.probe import scaled

compiling._QUIET_SECONDS = 0
sys.stderr = type("Stream", (io.StringIO,), {{"isatty": lambda self: {is_terminal}}})()
scaled(5), scaled(0.25), scaled(1j)
print(sys.stderr.getvalue().count("python -m arrayprep compile"))
"""
    assert [run(package, program), run(package, program)] == [str(int(is_terminal)), "0"]


@pytest.mark.parametrize("has_loader", [False, True])
def test_only_the_workers_of_a_torch_loader_start_with_the_packages_loaded(package, has_loader):
    program = f"""
import os, sys
from arrayprep import ops

if {has_loader}:
    sys.modules["torch.utils.data"] = os
if not os.fork():
    print({{"numba", "cv2"}} <= set(sys.modules), flush=True)
    os._exit(0)
os.wait()
"""
    assert run(package, program) == str(has_loader)


def test_after_the_command_that_compiles_a_recipe_compiles_nothing(package):
    without_other_extras = "import sys\nsys.modules.update(regex=None, soundfile=None)\n"
    command = "import runpy\nsys.argv[1:] = ['compile']\nrunpy.run_module('arrayprep', run_name='__main__')"
    run(package, without_other_extras + command)
    program = """
import numpy as np
from arrayprep import functional as F, ops
from arrayprep.backends.numpy.compiling import LoopCompiler

crop = ops.RandomResizedCrop(32, antialias=True)
recipe = ops.Compose([ops.Decode(), crop, ops.RandomHorizontalFlip(), ops.RandAugment(), ops.ToTensor()])
print(recipe.batch([F.encode_jpeg(np.ones((60, 80, 3), np.uint8))] * 99).shape, LoopCompiler._seconds)
"""
    assert run(package, program) == "(99, 3, 32, 32) 0.0"
