"""A digest of any value that is the same in every process, and changes with the value or with its code.

A pickle would not do: it names a function without its body, and its bytes depend on which objects are shared.
"""

import copyreg
import hashlib
import os
import site
import sys
import sysconfig
import threading
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ...ops.base import Transform

_PACKAGE = __name__.partition(".")[0]
_ATOMS = (type(None), type(...), type(NotImplemented), bool, int, float, complex, str)
_STATELESS = (type(threading.Lock()), type(threading.RLock()))
_MADE_BY_PYTHON = {"_abc_impl", "_value2member_map_"}
_BYTES_AT_ONCE = 2**24


class NamingFiles(NamedTuple):
    """A value that changes with the files which the paths among its data name, as an op does."""

    value: Any


def fingerprint(value: Any, lenient: bool = False) -> str:
    """If `lenient`, an object that cannot be looked into counts by its type alone."""
    digest = hashlib.sha256()
    _Walk(digest.update, lenient).add((_version(_PACKAGE), value))
    return digest.hexdigest()[:32]


def checksum(value: Any) -> int:
    """Quicker and weaker, to tell whether one row has changed."""
    total = 0

    def update(data: Any) -> None:
        nonlocal total
        total = zlib.crc32(data, total)

    _Walk(update, True).add(value)
    return total


def file_stamp(path: str | os.PathLike[str]) -> list[int] | None:
    """It ends with the time of the last change, which, unlike that of modification, cannot be set back."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


class _Walk:
    def __init__(self, update: Callable[[Any], None], lenient: bool) -> None:
        self._update, self._lenient = update, lenient
        self._follows_paths = False
        self._open: dict[int, int] = {}
        self._code_seen: dict[int, tuple[int, Any]] = {}

    def add(self, value: Any) -> None:
        kind = type(value)
        if self._follows_paths and isinstance(value, str | PurePath) and os.path.isfile(value):
            self.add(file_stamp(value))
        if kind in _ATOMS:
            self._update(ascii(value).encode() + b",")
        elif kind in (bytes, bytearray):
            self.add(len(value))
            self._update(value)
        elif kind in (np.ndarray, np.memmap) and not value.dtype.hasobject and value.dtype.kind != "T":
            self._update(f"{value.dtype.descr}{value.shape}".encode())
            rows = np.atleast_1d(value)
            step = max(1, _BYTES_AT_ONCE // (rows[:1].nbytes or 1))
            for start in range(0, len(rows) if rows.nbytes else 0, step):
                self._update(np.ascontiguousarray(rows[start : start + step]).reshape(-1).view(np.uint8).data)
        elif id(value) in self._open:  # It holds itself.
            self.add(("loop", self._open[id(value)]))
        elif id(value) in self._code_seen:
            self.add(("again", self._code_seen[id(value)][0]))
        else:
            followed = self._follows_paths
            if isinstance(value, FunctionType | type):
                self._code_seen[id(value)], self._follows_paths = (len(self._code_seen), value), False
            elif isinstance(value, NamingFiles | Transform):
                self._follows_paths = True
            self._open[id(value)] = len(self._open)
            self._update(f"{kind.__qualname__}(".encode())
            for part in self._parts(value):
                self.add(part)
            self._update(b")")
            del self._open[id(value)]
            self._follows_paths = followed

    def _parts(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple):
            return value
        if kind in (dict, MappingProxyType):
            return list(value.items())
        if kind in (set, frozenset):
            return sorted(fingerprint(item, self._lenient) for item in value)
        if kind is CodeType:
            return value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable
        if isinstance(value, ModuleType):
            return value.__name__, _version(value.__name__)
        if isinstance(value, FunctionType | type):
            if _is_installed(value.__module__) and "<" not in value.__qualname__:
                return value.__module__, value.__qualname__, _version(value.__module__), _wrapped(value)
            return _class_parts(value) if isinstance(value, type) else _function_parts(value)
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, _STATELESS):
            return []
        return self._object_parts(value)

    def _object_parts(self, value: Any) -> Iterator[Any]:
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception as error:
            if self._lenient:
                return
            raise TypeError(
                f"cache cannot tell whether a {type(value).__qualname__} that the source or a step uses has "
                f"changed ({error}). Pass version=, and change that whenever it does"
            ) from None
        if isinstance(reduced, str):  # The name of a global, such as a ufunc or a function under a decorator.
            module = getattr(value, "__module__", None) or type(value).__module__
            yield from (module, reduced, _version(module), _wrapped(value))
            return
        yield from (list(part) if isinstance(part, Iterator) else part for part in reduced)


def _function_parts(function: FunctionType) -> Iterator[Any]:
    """Its code, and the values that this reaches: defaults, closure and globals."""
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
    used = []
    for cell in function.__closure__ or ():
        try:
            used.append(cell.cell_contents)
        except ValueError:  # Not yet assigned.
            used.append(None)
    if _is_installed(function.__globals__.get("__name__")):
        yield from (used, _version(function.__globals__["__name__"]))
        return
    names = sorted(_names(function.__code__))
    used += [function.__globals__[name] for name in names if name in function.__globals__]
    used += [sys.modules[name] for name in names if name in sys.modules and not _is_installed(name)]
    modules = set()
    for value in used:  # It grows with what the code may take from the user's own modules.
        if isinstance(value, ModuleType) and value not in modules and not _is_installed(value.__name__):
            modules.add(value)
            used += [vars(value)[name] for name in names if name in vars(value)]
    yield used


def _class_parts(kind: type) -> Iterator[Any]:
    yield from (kind.__qualname__, kind.__bases__)
    for name, member in vars(kind).items():
        is_slot = type(member).__name__ in ("member_descriptor", "getset_descriptor")
        is_special = name.startswith("__") and not callable(member)
        if not (is_slot or is_special or name in _MADE_BY_PYTHON):
            yield name, member


def _wrapped(value: Any) -> Any:
    return getattr(value, "__wrapped__", None)


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _version(module: str) -> str | None:
    version = vars(sys.modules.get(module.partition(".")[0], sys)).get("__version__")
    return version if isinstance(version, str) else None


def _is_installed(module: str | None) -> bool:
    """Installed code counts by its name and version, and the user's own by what it does."""
    top = (module or "").partition(".")[0]
    if top == _PACKAGE or top in sys.builtin_module_names:
        return True
    path = getattr(sys.modules.get(module or ""), "__file__", None) or getattr(
        sys.modules.get(top), "__file__", None
    )
    return isinstance(path, str) and top != "__main__" and path.startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return tuple(os.path.join(folder, "") for folder in folders if folder != sys.prefix)
