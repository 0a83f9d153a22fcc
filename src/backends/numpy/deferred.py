"""Importing Numba takes a third of a second, which a program that only compares labels should not pay."""

from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from ..._core.forks import LOADING


@cache
def compiled_module(name: str) -> Any:
    """The module of compiled loops with that name in this package."""
    with LOADING:
        return import_module(f".{name}", __package__)


@cache
def load_packages() -> None:
    """Do now what the first kernel of any kind would: most of the time of a process's first call."""
    with LOADING, suppress(ImportError):
        compiled_module("loops").mix_one(0, 0, 0, 0, 0)
        for package in ("cv2", "simplejpeg", "PIL.Image"):
            import_module(package)
