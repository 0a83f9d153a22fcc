"""Numba's disk cache, made safe to trust: a stale, damaged or unwritable entry only costs a compilation."""

import hashlib
import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile

_RELATIVE_IMPORT = re.compile(r"^ *from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


class CheckedCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _stamp(function.__code__.co_filename)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Two processes may give one name to different entries, so each says what it is, under a checksum."""

    def save(self, key: Any, data: Any) -> None:
        entry = self._dump((self._source_stamp, self._version, key, data))
        super().save(key, (hashlib.sha256(entry).digest(), entry))

    def load(self, key: Any) -> Any:
        checksum, entry = super().load(key) or (None, b"")
        if checksum != hashlib.sha256(entry).digest():
            return None
        *label, data = pickle.loads(entry)
        return data if label == [self._source_stamp, self._version, key] else None

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):
            index = super()._load_index()
            return {key: name for key, name in index.items() if re.fullmatch(r"[\w.-]+\.nbc", name)}
        return {}


@cache
def _stamp(file: str) -> str:
    """A digest of a module and of all that it imports from the package. Numba watches only the module."""
    sources = [Path(file), Path(__file__).with_name("loops.py")]
    for path in sources:
        sources += [imported for imported in _source(path)[1] if imported not in sources]
    digests = [_source(path)[0] for path in sources]
    return hashlib.sha256(repr([np.__version__, llvmlite.__version__, *digests]).encode()).hexdigest()


@cache
def _source(path: Path) -> tuple[bytes, list[Path]]:
    text = path.read_bytes()
    return hashlib.sha256(text).digest(), list(dict.fromkeys(_imports(path, text.decode())))


def _imports(path: Path, text: str) -> Iterator[Path]:
    for dots, module, names in _RELATIVE_IMPORT.findall(text):
        base = path.parents[len(dots) - 1].joinpath(*module.split("."))
        if not base.is_dir():
            yield base.with_suffix(".py")
            continue
        for name in re.findall(r"(\w+)(?: as \w+)?", re.sub("#.*", "", names)) or ["*"]:
            places = base / f"{name}.py", base / name / "__init__.py", base / "__init__.py"
            yield next(place for place in places if place.is_file())
