"""Every example in a docstring or a manual page runs."""

import doctest
import importlib
import pkgutil
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import arrayprep as ap

ROOT = Path(__file__).parents[1]
NAMES = {"ap": ap, "np": np, "F": ap.functional, "ops": ap.ops, "Path": Path, "Relational": ap.Relational}
MODULES = [importlib.import_module(found.name) for found in pkgutil.walk_packages(ap.__path__, "arrayprep.")]
# The classes in `ops` repeat the docstrings of the functions.
EXAMPLES = [
    test
    for module in MODULES
    if not module.__name__.startswith("arrayprep.ops")
    for test in doctest.DocTestFinder().find(module, extraglobs=NAMES)
    if test.examples
]
PAGES = [
    page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_docstring(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed == 0


@pytest.mark.parametrize("name", ap.functional.__all__)
def test_every_function_has_an_example(name):
    assert ">>>" in getattr(ap.functional, name).__doc__


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    exec(compile("\n".join(blocks), page.name, "exec"), {})


def test_the_detection_example_pads_its_batches(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["coco_detection.py", "--picture", str(tmp_path / "draws.png")])
    runpy.run_path(ROOT / "examples" / "coco_detection.py", run_name="__main__")
    assert capsys.readouterr().out.count("images (2, 3, 320, 320), boxes (2, 100, 4)") == 2
    assert (tmp_path / "draws.png").exists()
