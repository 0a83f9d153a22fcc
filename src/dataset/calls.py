"""Call a step's function for one sample: on this thread, under a lock, or in a process."""

import threading
from collections.abc import Callable
from typing import Any

from .._core import checks
from .._core.forks import Lock
from .._core.keys import Key
from .._core.streams import SAMPLE_KEYS
from .nodes import Epoch
from .processes import check_picklable
from .seeds import Identity, SampleKeys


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
        self._function, self._step, self._seed = function, step, seed
        self._processes = checks.flag("python_multiprocessing", processes)
        self._lock = Lock() if workers == 1 else None
        if processes:
            check_picklable("a function or source", function)

    def __call__(self, epoch: Epoch, identity: Identity, *arguments: Any) -> Any:
        keys = SampleKeys(epoch.draws, self._seed, self._step, identity)
        if self._lock is None:
            return self._call(epoch, keys, arguments)
        with self._lock.lock:
            epoch.pool.check()
            return self._call(epoch, keys, arguments)

    def _call(self, epoch: Epoch, keys: SampleKeys, arguments: tuple[Any, ...]) -> Any:
        if self._processes:
            owner = id(self._lock) if self._lock else threading.get_ident()
            return epoch.pool.processes.call(owner, self._function, keys, arguments)
        token = SAMPLE_KEYS.set(keys)
        try:
            return self._function(*arguments)
        finally:
            SAMPLE_KEYS.reset(token)
