"""A fork copies no other thread, so a lock that one held would never be released in the child."""

# These two take locks of their own before a fork, which a compilation needs. Hooks run last to first, so
# theirs must be registered before ours.
import concurrent.futures.thread  # noqa: F401
import logging  # noqa: F401
import os
import sys
import threading
from importlib import import_module
from typing import Any
from weakref import WeakSet

_PACKAGE = __name__.partition(".")[0]
# Held while kernels and their packages are imported.
LOADING = threading.RLock()
_held: list[Any] = []
_locks: WeakSet["Lock"] = WeakSet()


class Lock:
    """`lock` is free in a forked child, and in a pickled copy."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        _locks.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lock, ()


def _load_for_workers() -> None:
    """torch's `DataLoader` forks anew in each epoch, and each worker would load Numba and OpenCV itself."""
    if "torch.utils.data" in sys.modules and f"{_PACKAGE}.functional" in sys.modules:
        import_module(f"{_PACKAGE}.backends.numpy.deferred").load_packages()


def _wait_for_kernels() -> None:
    """Half an import or half a compilation cannot be taken over, so the fork waits for their end."""
    LOADING.acquire()
    _held.append(LOADING)
    if compiling := getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None):
        compiling.acquire()
        _held.append(compiling)


def _release() -> None:
    for _ in range(len(_held)):
        _held.pop().release()


def _start_child() -> None:
    _release()
    for lock in list(_locks):
        lock.lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_wait_for_kernels, after_in_parent=_release, after_in_child=_start_child)
    os.register_at_fork(before=_load_for_workers)  # The later that one is registered, the sooner it runs.
