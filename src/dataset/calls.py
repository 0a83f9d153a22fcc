"""Call a step's function for one sample: on this thread, under a lock, or in a process."""

import random
import threading
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from .._core import checks
from .._core.forks import Lock
from .._core.keys import Key
from .._core.streams import SAMPLE_KEYS
from .caching.fingerprints import checksum
from .nodes import Epoch
from .processes import check_picklable
from .seeds import Identity, RandomBeforeCacheError, SampleKeys

_CHECKED_CALLS, _RETRIES = 4, 8


class Caller:
    """With `workers=1`, the function need not be thread-safe, even if other steps have more."""

    def __init__(
        self,
        function: Callable[..., Any],
        step: int,
        seed: Key | None,
        workers: int | None = None,
        processes: bool = False,
    ) -> None:
        self.function, self._step, self._seed = function, step, seed
        self._processes = checks.flag("python_multiprocessing", processes)
        self._lock = Lock() if workers == 1 else None
        self._unchecked = _CHECKED_CALLS
        if processes:
            check_picklable("a function or source", function)

    def __call__(self, epoch: Epoch, identity: Identity, *arguments: Any) -> Any:
        keys = SampleKeys(epoch.draws, self._seed, self._step, identity, epoch.cached is not None)
        call = self._call
        if epoch.cached and self._unchecked > 0:
            self._unchecked -= 1
            call = self._checked_call
        if self._lock is None:
            return call(epoch, keys, arguments)
        with self._lock.lock:
            epoch.pool.check()
            return call(epoch, keys, arguments)

    def _checked_call(self, epoch: Epoch, keys: SampleKeys, arguments: tuple[Any, ...]) -> Any:
        """Before a cache, refuse a function whose result follows `random` or `numpy.random`."""
        spare, before = deepcopy(arguments), _global_state()
        result = self._call(epoch, keys, arguments)
        if _global_state() != before:  # Another thread may have drawn, so only a changed result is proof.
            first = checksum(result)
            if any(checksum(self._call(epoch, keys, deepcopy(spare))) != first for _ in range(_RETRIES)):
                raise RandomBeforeCacheError("this function draws random numbers")
        return result

    def _call(self, epoch: Epoch, keys: SampleKeys, arguments: tuple[Any, ...]) -> Any:
        if self._processes:
            owner = id(self._lock) if self._lock else threading.get_ident()
            return epoch.pool.processes.call(owner, self.function, keys, arguments)
        token = SAMPLE_KEYS.set(keys)
        try:
            return self.function(*arguments)
        finally:
            SAMPLE_KEYS.reset(token)


def _global_state() -> tuple[Any, int]:
    return random.getstate(), checksum(np.random.get_state())
