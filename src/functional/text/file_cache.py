"""Let a function take the path of a model without reading the file again at each call."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


def read_once(read: Callable[..., T], path: Path, *options: Any) -> T:
    """`read(path, *options)`, remembered until the file changes."""
    status = path.stat()
    version = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
    result: T = _remembered(read, path, options, version)
    return result


@lru_cache(maxsize=4)
def _remembered(
    read: Callable[..., Any], path: Path, options: tuple[Any, ...], version: tuple[int, ...]
) -> Any:
    return read(path, *options)
