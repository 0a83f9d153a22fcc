"""Write a file whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np

PathLike: TypeAlias = str | os.PathLike[str]


def as_path(name: str, value: Any) -> Path:
    if isinstance(value, np.ndarray) and value.ndim == 0:  # As in a dataset's row.
        value = value.item()
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be a path, got {value!r:.80}")
    return Path(value)


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path`, and its permissions, if the block ends without an error.

    If `durable`, the data reaches the disk first, so that a power cut cannot leave the file empty.
    """
    target = os.fspath(path)
    if stat.S_ISLNK((mode := _mode(target)) or 0):  # A link stays a link.
        mode = _mode(target := os.path.realpath(target))
    folder = os.path.dirname(target) or os.curdir
    if mode is None and not os.path.isdir(folder):
        raise FileNotFoundError(f"cannot write {path}: there is no folder {folder}")
    if mode is not None and not stat.S_ISREG(mode):
        raise OSError(f"cannot write {path}: it exists and is not a regular file")
    draft = os.path.join(folder, f".{os.urandom(8).hex()}.part")
    try:
        with open(draft, "x+b") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if mode is not None:
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, target)
    except BaseException:
        with suppress(FileNotFoundError):
            os.unlink(draft)
        raise


def _mode(path: str) -> int | None:
    try:
        return os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
