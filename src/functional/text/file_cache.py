"""Let a function take the path of a model without reading the file again at each call."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


def read_once(read: Callable[[Path], T], path: Path) -> T:
    """`read(path)`, remembered until the file changes."""
    status = path.stat()
    result: T = _remembered(read, path, status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)
    return result


@lru_cache(maxsize=4)
def _remembered(read: Callable[[Path], Any], path: Path, *version: int) -> Any:
    return read(path)
