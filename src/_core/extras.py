"""Import an optional package, or say how to install it."""

from functools import cache
from importlib import import_module
from typing import Any

from .forks import LOADING


def install_hint(extra: str) -> str:
    return f"Install its `{extra}` extra: pip install '.[{extra}]' in a checkout of arrayprep"


@cache
def require(module: str, extra: str) -> Any:
    try:
        with LOADING:
            return import_module(module)
    except ImportError as error:
        raise ImportError(f"arrayprep needs {module} for this. {install_hint(extra)}") from error
