"""Importing Numba takes a third of a second, which a program that only compares labels should not pay."""

from functools import cache
from importlib import import_module
from typing import Any

from ..._core.forks import LOADING


@cache
def compiled_module(name: str) -> Any:
    """The module of compiled loops with that name in this package."""
    with LOADING:
        return import_module(f".{name}", __package__)
