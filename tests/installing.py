"""Each way to install the last commit works outside the checkout. `make test-install` runs this."""

import os
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAIN_JOB = f"""
from arrayprep import dataset, ops
steps = [ops.Decode(), ops.RandomResizedCrop(224), ops.RandomHorizontalFlip(), ops.ToTensor()]
data = dataset.ImageFolderDataset({str(ROOT / "examples" / "photos")!r}).map(steps).batch(5)
print(*[images.shape for images, _ in data])
"""
WITH_EXTRAS = """
import jax, numpy as np
from arrayprep import functional as F, ops
F.write_audio("silence.flac", np.zeros(80), 8000)
sound = jax.jit(ops.Gain())(F.read_audio("silence.flac")[0])
print(sound.shape, len(F.jieba_tokenizer("今天天气太好了")) > 1)
"""
PUBLIC_MODULES = [
    *["", ".random", ".backends", ".functional", ".ops", ".dataset", ".compat"],
    *(f".{home}.{part}" for home in ("ops", "compat") for part in ("transforms", "vision", "audio", "text")),
]


def run(*command, cwd, status=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("outside")


@pytest.fixture(scope="module")
def sources(folder):
    run("git", "clone", ROOT, "clone", cwd=folder)
    run(sys.executable, "-m", "build", "--outdir", "dist", "clone", cwd=folder)  # The wheel, from the sdist.
    [wheel], [sdist] = folder.glob("dist/*.whl"), folder.glob("dist/*.tar.gz")
    return {"wheel": wheel.as_uri(), "sdist": sdist.as_uri(), "git": f"git+file://localhost{folder}/clone"}


@pytest.fixture(scope="module")
def install(folder, sources):
    """Installs from a source into the environment for that extra, and gives its Python."""

    def install(source, extra):
        python = folder / f"env-{extra}" / "bin" / "python"
        if not python.exists():
            run(sys.executable, "-m", "venv", python.parents[1], cwd=folder)
        run(python, "-m", "pip", "uninstall", "--yes", "arrayprep", cwd=folder)
        name = f"arrayprep[{extra}]" if extra else "arrayprep"
        run(python, "-m", "pip", "install", "--no-compile", f"{name} @ {sources[source]}", cwd=folder)
        return python

    return install


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
@pytest.mark.parametrize("extra", ["", "all"])
def test_the_main_job_runs(folder, install, source, extra):
    python = install(source, extra)
    result = run(python, "-W", "always", "-c", MAIN_JOB, cwd=folder)
    assert result.stdout == "(5, 3, 224, 224)\n"
    assert result.stderr.count("Warning:") == (0 if extra else 1), result.stderr
    if extra:
        assert run(python, "-c", WITH_EXTRAS, cwd=folder).stdout == "(1, 80) True\n"


@pytest.mark.usefixtures("sources")
def test_the_wheel_holds_every_file_of_the_package(folder):
    tracked = run("git", "ls-files", cwd=folder / "clone" / "src").stdout.split()
    with zipfile.ZipFile(*folder.glob("dist/*.whl")) as wheel:
        packed = {name.removeprefix("arrayprep/") for name in wheel.namelist()}
    assert set(tracked) - packed <= {"compat/ruff.toml"}


def test_a_users_mypy_knows_every_name_and_finds_a_wrong_argument(folder, install):
    lines = ["from arrayprep import ops", "ops.AdjustHue('red')"]
    for module in (import_module(f"arrayprep{name}") for name in PUBLIC_MODULES):
        lines += [f"import {module.__name__}", *(f"{module.__name__}.{name}" for name in module.__all__)]
    (folder / "user.py").write_text("\n".join(lines))
    options = ["--strict", "--no-error-summary", "--python-executable", install("wheel", "")]
    report = run(sys.executable, "-m", "mypy", *options, "user.py", cwd=folder, status=1).stdout
    assert report.startswith('user.py:2: error: Argument 1 to "AdjustHue" has incompatible type "str"')
    assert report.count("error:") == 1, report
