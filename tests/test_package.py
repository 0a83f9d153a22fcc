"""The package as a whole: its layers, its imports, plug-ins, and the demo."""

import ast
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from harness.images import PHOTOS
from PIL import Image

import arrayprep as ap
from arrayprep._core.dispatch import Kernel
from arrayprep.functional.primitives.resample import resample

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "_core": set(),
    "random": {"_core"},
    "functional": {"_core"},
    "backends": {"_core", "functional"},
    "extend": {"_core", "functional"},
    "ops": {"_core", "functional"},
    "nn": {"_core", "ops"},
    "dataset": {"_core", "functional", "ops"},
    "saving": {"_core", "functional", "ops", "random", "targets"},
    "previewing": {"_core", "functional", "ops"},
    "converting": {"_core", "ops", "random", "targets"},
    "rehearsal": {"_core", "functional", "ops", "random"},
    "compat": {"_core", "ops", "dataset"},
}


def python(*arguments, path=""):
    environment = os.environ | {"PYTHONPATH": str(path)}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    source, imported = ROOT / "src", set()
    for path in [*source.glob(f"{layer}/**/*.py"), *source.glob(f"{layer}.py")]:
        package = ".".join(["arrayprep", *path.parent.relative_to(source).parts])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                target = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                imported |= {f"{target}.{name.name}".split(".")[1] for name in node.names}
    assert imported - {layer} == MAY_IMPORT[layer]


def test_no_optional_package_is_imported_until_it_is_needed():
    code = """
import sys
from arrayprep import Relational, backends, compat, dataset, functional, load, ops
ops.Mask(Relational.EQ, 2)([1, 2])
optional = {"jax", "cupy", "torch", "cv2", "numba", "scipy", "simplejpeg", "imagecodecs", "PIL"}
optional |= {"pyarrow", "ray"}
print(*optional & set(sys.modules), end="none")
"""
    assert python("-c", code).stdout == "none"


def test_without_the_cpu_extra_the_main_job_runs_with_one_warning():
    code = f"""
import sys
sys.modules.update(cv2=None, numba=None, simplejpeg=None, imagecodecs=None)
from arrayprep import dataset, ops
steps = [ops.Decode(), ops.RandomResizedCrop(8), ops.ToTensor()]
data = dataset.ImageFolderDataset({str(PHOTOS)!r}).map(steps)
print(*[images.shape for images, _ in data.batch(5)])
"""
    result = python("-W", "always", "-c", code)
    assert result.stdout == "(5, 3, 8, 8)\n"
    assert result.stderr.count("Warning:") == result.stderr.count("pip install '.[cpu]'") == 1


def test_a_package_adds_a_kernel_through_an_entry_point(tmp_path):
    (tmp_path / "plug-1.dist-info").mkdir()
    (tmp_path / "plug-1.dist-info" / "METADATA").write_text("Name: plug\nVersion: 1\n")
    (tmp_path / "plug-1.dist-info" / "entry_points.txt").write_text(
        "[arrayprep.backends]\narray_api_strict = plug\n"
    )
    (tmp_path / "plug.py").write_text("""
from arrayprep import backends

@backends.register("resample", "array_api_strict")
def announce(images, window, finish, out):
    print("asked for", window.size)
    return NotImplemented
""")
    code = """
import sys, array_api_strict as xp, arrayprep as ap
print("plug" in sys.modules, flush=True)
print(ap.functional.resize(xp.ones((4, 4)), 2).shape)
with ap.backends.portable():
    ap.functional.resize(xp.ones((4, 4)), 3)
"""
    assert python("-c", code, path=tmp_path).stdout == "False\nasked for (2, 2)\n(2, 2)\n"
    assert "plug.announce" in python("-m", "arrayprep", path=tmp_path).stdout


def test_the_report_lists_versions_and_kernels():
    report = python("-m", "arrayprep").stdout
    assert f"arrayprep {ap.__version__}" in report
    assert "arrayprep.backends.numpy.geometry.resample.resample" in report
    assert "arrayprep.backends.jax.resample.resample" in report


@pytest.mark.parametrize("folder", [PHOTOS, PHOTOS / "space"], ids=["classes", "flat"])
def test_the_demo_reports_its_speed_and_draws_a_batch(tmp_path, folder):
    result = python(
        ROOT / "examples" / "demo.py", folder, "--images", "40", "--picture", tmp_path / "batch.png"
    )
    assert "images per second" in result.stdout
    with Image.open(tmp_path / "batch.png") as picture:
        assert picture.size == (8 * 224, 4 * 224)


def test_compiled_loops_are_kept_for_an_install_that_cannot_be_written_to(tmp_path):
    package = shutil.copytree(
        Path(ap.__file__).parent, tmp_path / "arrayprep", ignore=shutil.ignore_patterns("__pycache__")
    )
    for folder in {path.parent for path in package.rglob("*.py")}:
        (folder / "__pycache__").touch()  # Unlike a lack of permission, this stops root too.
    program = """
from arrayprep import functional as F
from arrayprep.backends.numpy.loops import mix_one
print(F.random_vertical_flip([[1], [2]], 0.99, key=0).tolist(), len(mix_one.stats.cache_hits))
"""

    def run_at_home(home):
        environment = {k: v for k, v in os.environ.items() if k not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
        environment |= {"HOME": str(home), "PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)

    assert [run_at_home(tmp_path / "home") for _ in range(2)] == ["[[2], [1]] 0\n", "[[2], [1]] 1\n"]
    assert run_at_home(package / "__pycache__") == "[[2], [1]] 0\n"


def test_a_kernel_is_given_the_arguments_that_its_caller_left_out():
    def kernel(images, window, finish, out):
        return out

    resample.add("numpy", Kernel(kernel))
    try:
        assert resample(np.zeros((2, 2, 3)), None, None) is None
    finally:
        resample.remove("numpy", kernel)
