"""Every example in a docstring or a manual page runs."""

import doctest
import importlib
import pkgutil
import re
import runpy
import shutil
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
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def code_in(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_docstring(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed == 0


@pytest.mark.parametrize("name", ap.functional.__all__)
def test_every_function_has_an_example(name):
    assert ">>>" in getattr(ap.functional, name).__doc__


@pytest.mark.parametrize("page", [page for page in PAGES if code_in(page)], ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "photos", tmp_path / "examples" / "photos")
    monkeypatch.chdir(tmp_path)
    exec(compile(code_in(page), page.name, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_work_in_the_plain_files(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_table_of_backends_follows_the_cases():
    written = runpy.run_path(ROOT / "scripts" / "manual" / "support.py")["text"]()
    assert (ROOT / "docs" / "support.md").read_text("utf-8") == written, "run: make docs"


def test_the_table_of_conversions_follows_the_rules():
    written = runpy.run_path(ROOT / "scripts" / "manual" / "conversions.py")["text"]()
    assert (ROOT / "docs" / "conversions.md").read_text("utf-8") == written, "run: make docs"


def test_the_detection_example_pads_its_batches(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["coco_detection.py", "--picture", str(tmp_path / "draws.png")])
    runpy.run_path(ROOT / "examples" / "coco_detection.py", run_name="__main__")
    assert capsys.readouterr().out.count("images (2, 3, 320, 320), boxes (2, 100, 4)") == 2
    assert (tmp_path / "draws.png").exists()
