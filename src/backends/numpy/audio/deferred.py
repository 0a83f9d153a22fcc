"""Numba and SciPy are slow to import, so each waits for the first kernel that needs it."""

from functools import cache
from importlib import import_module
from typing import Any


@cache
def spectral_loops() -> Any:
    return import_module(".spectral_loops", __package__)


@cache
def sample_loops() -> Any:
    return import_module(".sample_loops", __package__)


@cache
def fft() -> Any:
    return import_module("scipy.fft")


@cache
def unmixing_loops() -> Any:
    return import_module(".unmixing_loops", __package__)
