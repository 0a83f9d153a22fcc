"""The only random state in the library: sources of keys for calls that pass none."""

import itertools
import os
import sys
import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeAlias
from weakref import WeakSet

from . import checks
from .keys import CHILD_PROCESS, GLOBAL_SEED, Key

_State: TypeAlias = tuple[Key, int, int]  # The key, and how many calls and children it has served.
_streams: WeakSet["Stream"] = WeakSet()
_given_seed: int | None = None

# A dataset sets this while it works on a sample. Ops that a user's function calls then draw for that
# sample, and not in the order in which the threads arrive.
SAMPLE_KEYS: ContextVar[Callable[["Stream"], Key] | None] = ContextVar("sample_keys", default=None)


class Stream:
    """Hands out `fold_in(key, 0)`, `fold_in(key, 1)`, ... to any number of threads.

    A child process gets a branch of its own. Otherwise every worker of a data loader would repeat the
    draws of the others, in every epoch.
    """

    _state: _State
    _made_again_by_child: bool

    def __init__(self, key: Key) -> None:
        self._lock = threading.Lock()
        self.restart(key)
        _streams.add(self)

    @property
    def key(self) -> Key:
        return self._state[0]

    def next_key(self) -> Key:
        sample_keys = SAMPLE_KEYS.get()
        if sample_keys is not None and sample_keys is not self._seeded_for:
            return sample_keys(self)
        key, position = self.advance()
        return key.nth(position)

    def advance(self) -> tuple[Key, int]:
        """The key, and the position that this call takes."""
        with self._lock:
            key, position, children = self._state
            if self._made_again_by_child and not _is_child_starting():
                for number in sys.modules["multiprocessing"].current_process()._identity:
                    key = key.derive(CHILD_PROCESS, number)
                self._made_again_by_child = False
            self._state = key, position + 1, children
        return key, position

    def restart(self, key: Key) -> None:
        with self._lock:
            self._state = key, 0, 0
            self._seeded_for = SAMPLE_KEYS.get()  # A seed given for one sample is taken at its word.
            # A spawned child runs its parent's module-level code again, seeds and all.
            self._made_again_by_child = _is_child_starting()

    def branch(self) -> _State:
        """The state for a child process."""
        with self._lock:
            key, position, children = self._state
            self._state = key, position, children + 1
        return key.derive(CHILD_PROCESS, children), position, 0

    def __reduce__(self) -> tuple[Any, ...]:
        key, position, children = self.branch() if is_spawning() else self._state
        return Stream, ((0, 0),), (tuple(key), position, children)

    def __setstate__(self, state: _State) -> None:
        self._state, self._made_again_by_child = (Key(*state[0]), *state[1:]), False


def is_spawning() -> bool:
    """Whether objects are being pickled in order to start a new process."""
    context = sys.modules.get("multiprocessing.context")
    return context is not None and context.get_spawning_popen() is not None


def _is_child_starting() -> bool:
    module = sys.modules.get("multiprocessing.process")
    return module is not None and getattr(module.current_process(), "_inheriting", False)


def _after_fork_in_parent() -> None:
    for stream in list(_streams):
        stream.branch()


def _after_fork_in_child() -> None:
    for stream in list(_streams):
        stream._lock = threading.Lock()  # A thread that was not copied may have held the old one.
        stream._state = stream.branch()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child)

GLOBAL_STREAM = Stream(Key.from_seed(int.from_bytes(os.urandom(8))))


def set_seed(seed: int) -> None:
    """Restart the random state shared by all ops and datasets that have no seed of their own.

    >>> flip = ops.RandomHorizontalFlip()
    >>> image = np.arange(6).reshape(2, 3)
    >>> runs = []
    >>> for _ in range(2):
    ...     ap.set_seed(3)
    ...     runs.append([flip(image).tolist() for _ in range(8)])
    >>> runs[0] == runs[1]
    True
    """
    global _given_seed
    _given_seed = checks.seed("seed", seed)
    # Its own domain keeps this stream apart from that of an op given the same number as `seed=`.
    GLOBAL_STREAM.restart(Key.from_seed(_given_seed).derive(GLOBAL_SEED, 0))
    _Bequest().leave()


class _Bequest:
    """Carries the seed to spawned children, which do not run what is under `if __name__ == "__main__":`."""

    _FIRST_CHILD = 2**31  # Far from the numbers of `Stream.branch`.

    def __init__(self) -> None:
        self._children = itertools.count(self._FIRST_CHILD)

    def leave(self) -> None:
        from multiprocessing import current_process

        # A process copies this dict to each that it makes, and spawning pickles it.
        vars(current_process())["_config"][__name__] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _inherit, (GLOBAL_STREAM.key.derive(CHILD_PROCESS, next(self._children)),)


def _inherit(key: Key) -> _Bequest:
    if _given_seed is None:  # Otherwise the child has run `set_seed` itself, at the top of a module.
        GLOBAL_STREAM.restart(key)
        GLOBAL_STREAM._made_again_by_child = False
    return _Bequest()


def given_seed() -> int | None:
    """What `set_seed` was last given."""
    return _given_seed
