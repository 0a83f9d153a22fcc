"""Spawned processes, to which the pool's threads hand calls of functions that would hold the GIL."""

import ctypes
import os
import pickle
import random
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from .._core import dispatch, limits
from .._core.streams import SAMPLE_KEYS
from .seeds import SampleKeys

_PR_SET_PDEATHSIG = 1


class WorkerError(RuntimeError):
    """A process could not do its work, through no fault of the sample."""


class Processes:
    """Processes that start at their first call."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._children: dict[int, _Child] = {}
        self._closed = False

    def call(self, owner: int, function: Callable[..., Any], keys: SampleKeys, arguments: Any) -> Any:
        """Call it in the process of `owner`, who must make one call at a time."""
        with self._lock:
            if self._closed:
                raise WorkerError("the epoch has ended")
            if owner not in self._children:
                self._children[owner] = _Child()
        return self._children[owner].call(function, keys, arguments)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for child in self._children.values():
            child.process.kill()
            child.process.join()


class _Child:
    def __init__(self) -> None:
        import multiprocessing

        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._sent: set[int] = set()
        settings = limits.set_limits(), dispatch.is_portable()
        self.process = context.Process(
            target=_serve, args=(far_end, *settings), name="arrayprep", daemon=True
        )
        with far_end:
            self.process.start()

    def call(self, function: Callable[..., Any], keys: SampleKeys, arguments: tuple[Any, ...]) -> Any:
        # A function travels once, and by this pipe: `start` hangs on a large one if the child dies early.
        name = id(function)
        message = pickle.dumps(
            (name, None if name in self._sent else pickle.dumps(function), keys, arguments)
        )
        self._sent.add(name)
        try:
            self._pipe.send_bytes(message)
            answer = self._pipe.recv_bytes()
        except (EOFError, OSError):
            self.process.join(1)
            raise WorkerError(
                f"a worker process ended with exit code {self.process.exitcode}. If it did so at once, put "
                'the script\'s work under `if __name__ == "__main__":`'
            ) from None
        result, error, trace = pickle.loads(answer)
        if error is not None:
            raise error from RuntimeError(f"in a worker process:\n{trace}")
        return result


def check_picklable(argument: str, function: Any) -> None:
    try:
        pickle.dumps(function)
    except Exception as error:
        raise TypeError(
            f"python_multiprocessing needs {argument} that can be pickled, such as a function defined at "
            f"the top level of a module: {error}"
        ) from error


def _serve(pipe: Any, given_limits: dict[str, int], portable: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    _end_with_parent()
    limits.set_limits(**given_limits)
    dispatch._portable.set(portable)
    functions: dict[int, Callable[..., Any]] = {}
    with suppress(EOFError, OSError):
        while True:
            message = pipe.recv_bytes()
            try:
                answer = pickle.dumps((_answer(functions, *pickle.loads(message)), None, None))
            except Exception as error:
                answer = pickle.dumps((None, _sendable(error), traceback.format_exc()))
            pipe.send_bytes(answer)


def _end_with_parent() -> None:
    """A parent that is killed cannot end its workers, and one in a long call does not see its pipe close."""
    parent = sys.modules["multiprocessing"].parent_process()

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":  # This also ends a call that holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _answer(
    functions: dict[int, Callable[..., Any]],
    name: int,
    pickled: bytes | None,
    keys: SampleKeys,
    arguments: Any,
) -> Any:
    if name not in functions:
        try:
            functions[name] = pickle.loads(pickled or b"")
        except Exception as error:
            raise WorkerError(
                f"a worker process cannot import the function; move it to a module: {error}"
            ) from error
    # The process works on one sample at a time, so the global generators can follow the sample too.
    high, low = keys.nth(0)
    random.seed(high << 32 | low)
    np.random.seed([low, high])
    SAMPLE_KEYS.set(keys)
    try:
        return functions[name](*arguments)
    finally:
        SAMPLE_KEYS.set(None)


def _sendable(error: Exception) -> Exception:
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")
    return error
