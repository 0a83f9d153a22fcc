"""Route a primitive to the kernels of the library that its first argument belongs to."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, update_wrapper
from importlib import import_module
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

from .extras import install_hint
from .forks import LOADING
from .late_imports import when_imported

P = ParamSpec("P")
R = TypeVar("R")

ENTRY_POINT_GROUP = "arrayprep.backends"
BUILT_IN_BACKENDS = ("numpy", "jax", "cupy", "torch")
_PACKAGE = __name__.partition(".")[0]
# Python's own numbers live on the host, so NumPy's kernels serve them.
_ALIASES = {"jaxlib": "jax", "builtins": "numpy"}

_portable = ContextVar("portable", default=False)
is_portable: Callable[[], bool] = _portable.get
_loaded: set[str] = set()
_warned_of_missing_packages: set[str] = set()
_libraries: dict[type, str] = {}

PRIMITIVES: dict[str, "Primitive[..., Any]"] = {}

# JAX's kernels need this module, which adds to the settings that `jit` keys its cache on. Imported during
# the first trace, it would make the second call trace again.
when_imported("jax", lambda _: import_module("jax.extend.random"))


class Kernel(NamedTuple):
    function: Callable[..., Any]
    requires: tuple[str, ...] = ()
    extra: str | None = None

    def missing_packages(self) -> list[str]:
        return [name for name in self.requires if not _imports(name)]


class Primitive(Generic[P, R]):
    """A function whose body is its specification, and which a backend's kernels may stand in for."""

    def __init__(self, body: Callable[P, R], *, optional: bool = True) -> None:
        update_wrapper(self, body)
        self.body = body
        self.optional = optional
        self._defaults = body.__defaults__ or ()
        self._arity = body.__code__.co_argcount
        self.kernels: dict[str, list[Kernel]] = {}
        self._usable: dict[type, list[Callable[..., Any]]] = {}
        if PRIMITIVES.setdefault(body.__name__, self).body.__module__ != body.__module__:
            raise ValueError(f"there is already a primitive named {body.__name__}")
        PRIMITIVES[body.__name__] = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if not (self.optional and _portable.get()):
            if self._defaults and not kwargs and len(args) < self._arity:  # Kernels need not repeat them.
                args += self._defaults[len(args) - self._arity :]  # type: ignore[assignment]
            kernels = self._usable.get(type(args[0]))
            for kernel in self._find_kernels(args[0]) if kernels is None else kernels:
                result: R = kernel(*args, **kwargs) if kwargs else kernel(*args)
                if result is not NotImplemented:
                    return result
        return self.body(*args, **kwargs)

    def add(self, backend: str, kernel: Kernel) -> None:
        """Put `kernel` ahead of those that `backend` already has."""
        load_backend(backend)
        with LOADING:
            self.kernels.setdefault(backend, []).insert(0, kernel)
            self._usable.clear()

    def remove(self, backend: str, function: Callable[..., Any]) -> None:
        with LOADING:
            self.kernels[backend] = [k for k in self.kernels[backend] if k.function is not function]
            self._usable.clear()

    def _find_kernels(self, array: Any) -> list[Callable[..., Any]]:
        backend = library_of(array)
        load_backend(backend)
        with LOADING:
            usable = []
            for kernel in self.kernels.get(backend, ()):
                if missing := kernel.missing_packages():
                    _warn_once(kernel.extra, missing)
                else:
                    usable.append(kernel.function)
            self._usable[type(array)] = usable
        return usable


def primitive(body: Callable[P, R]) -> Primitive[P, R]:
    """Declare a function that backends may speed up."""
    return Primitive(body)


def trait(default: Callable[P, R]) -> Primitive[P, R]:
    """Declare a question that libraries answer differently. `portable()` does not bypass the answers."""
    return Primitive(default, optional=False)


@contextmanager
def portable() -> Iterator[None]:
    """Within the block, bypass every kernel and run the portable array API code.

    It holds for the current thread and for the workers of a dataset iterated in the block. A function
    that `jax.jit` has already compiled is not traced again.

    >>> with ap.backends.portable():
    ...     F.resize(np.zeros((4, 4), np.uint8), 2).shape
    (2, 2)
    """
    token = _portable.set(True)
    try:
        yield
    finally:
        _portable.reset(token)


def library_of(value: Any) -> str:
    """The top-level package that defines the type of `value` or, for a subclass, its first base."""
    kind = type(value)
    if kind not in _libraries:
        packages = [base.__module__.partition(".")[0] for base in kind.__mro__]
        package = next((p for p in reversed(packages) if p not in ("builtins", "abc", "typing")), "builtins")
        _libraries[kind] = _ALIASES.get(package, package)
    return _libraries[kind]


def load_backend(name: str) -> None:
    """Import the modules that register kernels for the library `name`: ours first, then plug-ins."""
    with LOADING:
        if name in _loaded:
            return
        _loaded.add(name)
        try:
            if name in BUILT_IN_BACKENDS:
                import_module(f"{_PACKAGE}.backends.{name}")
            for entry in plug_ins():
                if entry.name == name:
                    entry.load()
        except BaseException:
            _loaded.discard(name)
            raise


@cache
def plug_ins() -> tuple[Any, ...]:
    from importlib.metadata import entry_points

    return tuple(entry_points(group=ENTRY_POINT_GROUP))


@cache
def _imports(module: str) -> bool:
    try:
        import_module(module)
    except ImportError:
        return False
    return True


def _warn_once(extra: str | None, missing: list[str]) -> None:
    if extra and extra not in _warned_of_missing_packages:
        _warned_of_missing_packages.add(extra)
        warnings.warn(
            f"arrayprep cannot import {' or '.join(missing)}, so it runs code that is correct but several "
            f"times slower. {install_hint(extra)}",
            RuntimeWarning,
            stacklevel=2,
        )
