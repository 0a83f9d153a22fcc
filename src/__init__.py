"""Data preparation for machine learning that runs unchanged on NumPy, JAX and CuPy."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import random
from ._core import enums as _enums
from ._core.enums import *
from ._core.errors import DecodeError
from ._core.exports import pickle_as as _pickle_as
from ._core.limits import set_limits
from ._core.streams import set_seed

__version__ = "0.1.0"

__all__ = [
    "DecodeError",
    "backends",
    "compat",
    "dataset",
    "extend",
    "functional",
    "load",
    "ops",
    "preview",
    "random",
    "save",
    "saveable",
    "set_limits",
    "set_seed",
    "targets",
]
__all__ += _enums.__all__
_pickle_as(__name__, *(getattr(_enums, _name) for _name in _enums.__all__))

if _TYPE_CHECKING:
    from . import backends, compat, dataset, extend, functional, nn, ops, targets
    from .previewing import preview
    from .saving import load, save, saveable
else:

    def __getattr__(name: str) -> object:
        # The large subpackages load on first use, which keeps `import arrayprep` quick.
        if name in ("load", "save", "saveable"):
            return getattr(_import_module(".saving", __name__), name)
        if name == "preview":
            return _import_module(".previewing", __name__).preview
        if name in __all__ or name == "nn":  # That one imports torch, so `import *` leaves it out.
            return _import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
