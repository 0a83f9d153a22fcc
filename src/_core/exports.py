"""A name is listed in the `__all__` of the file that defines it. Packages gather those lists."""

import sys
from functools import partial
from types import FunctionType, ModuleType
from typing import NoReturn

from .spelling import missing_op

_HOMES = ("arrayprep.functional", "arrayprep.ops")
# Files inside both homes that stored pickles name, and that no longer exist. The home holds what they did.
_MOVED = (
    "audio.equalizing",
    "audio.filtering",
    "audio.passing",
    "audio.sweeping",
    "vision.color.filtering",
    "vision.color.stretching",
    "vision.shearing",
)


def export_imports(package: str, *subpackages: str) -> None:
    """Set the `__all__` of `package` to what it has imported. Type checkers follow the imports themselves."""
    names = vars(sys.modules[package])
    del names["export_imports"]
    imported = [
        name for name, value in names.items() if not (name.startswith("_") or isinstance(value, ModuleType))
    ]
    names["__all__"] = sorted([*imported, *subpackages])
    names["__getattr__"] = partial(_refuse, package)
    if package in _HOMES:
        values = map(names.__getitem__, imported)
        pickle_as(package, *(value for value in values if value.__module__.startswith(f"{package}.")))
        sys.modules.update({f"{package}.{old}": sys.modules[package] for old in _MOVED})


def _refuse(package: str, name: str) -> NoReturn:
    if name.startswith("_"):
        raise AttributeError(f"module {package!r} has no attribute {name!r}", name=name)
    raise missing_op(package, name, sys.modules[package].__all__)


def pickle_as(package: str, *values: object) -> None:
    """Have pickles name classes and functions by their public home, so that files are free to move."""
    for value in values:
        if isinstance(value, type | FunctionType):
            value.__module__ = package
