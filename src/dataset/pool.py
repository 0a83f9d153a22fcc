"""Run jobs on threads, a bounded number ahead, and yield their rows in order."""

import atexit
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any

from .processes import Processes
from .rows import Job, Row

# Quick jobs travel in chunks of about this much work, since waking a thread costs more than one of them.
_CHUNK_SECONDS = 0.002
_MOST_JOBS_IN_CHUNK = 256
# A thread cannot be interrupted. One that is stuck in a user's function is given up after this long.
_GRACE_SECONDS = 5.0

_open_pools: set["Pool"] = set()


class Stopped(BaseException):
    """Unwinds a thread whose results nobody wants any more."""


class _Chunk:
    """Consecutive jobs, and the error, if any, that comes after their rows."""

    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self.rows: list[Row] = []
        self.error: BaseException | None = None
        self.seconds = 0.0
        self.done = threading.Event()


class Pool:
    """The workers of one epoch. They never wait for one another, so any number of steps can share them."""

    def __init__(self, workers: int) -> None:
        self.stopped = False
        self.processes = Processes()
        self._workers = workers
        self._context = copy_context()
        self._threads: list[threading.Thread] = []
        self._waiting: SimpleQueue[_Chunk | None] = SimpleQueue()
        # One chunk more than there are workers, so that none idles while a row is being used.
        self._room = threading.Semaphore(workers + 1)

    def __enter__(self) -> "Pool":
        _open_pools.add(self)
        try:
            for _ in range(self._workers):
                self._start(self._work)
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prefetch(self, jobs: Iterator[Job]) -> Iterator[Row]:
        """The rows, with the jobs listed on a thread too, so that filters and generators also work ahead."""
        chunks: SimpleQueue[_Chunk | None] = SimpleQueue()

        def feed() -> None:
            submitted = self._submit(jobs)
            while self._room.acquire() and not self.stopped and (chunk := next(submitted, None)):
                chunks.put(chunk)
            chunks.put(None)

        self._start(feed)
        while chunk := chunks.get():
            yield from self._rows_of(chunk)
            self._room.release()

    def run(self, jobs: Iterator[Job]) -> Iterator[Row]:
        """The rows, for a step that needs them in order to list its own jobs."""
        pending: deque[_Chunk] = deque()
        for chunk in self._submit(jobs):
            pending.append(chunk)
            if len(pending) > 2 * self._workers:
                yield from self._rows_of(pending.popleft())
        while pending:
            yield from self._rows_of(pending.popleft())

    def check(self) -> None:
        if self.stopped:
            raise Stopped

    def close(self) -> None:
        if self.stopped:
            return
        self.stopped = True
        _open_pools.discard(self)
        self._room.release()
        self._waiting.put(None)
        self.processes.close()
        # The garbage collector may close an abandoned iterator on a worker, which the others may wait for.
        if threading.current_thread() not in self._threads:
            deadline = time.monotonic() + _GRACE_SECONDS
            for thread in self._threads:
                thread.join(max(0, deadline - time.monotonic()))

    def _submit(self, jobs: Iterator[Job]) -> Iterator[_Chunk]:
        size, more = 1, True
        earlier: deque[_Chunk] = deque()
        while more:
            chunk = _Chunk()
            more = self._fill(chunk, jobs, size)
            self._waiting.put(chunk)
            earlier.append(chunk)
            yield chunk
            while earlier and earlier[0].done.is_set():
                timed = earlier.popleft()
                fitting = int(len(timed.jobs) * _CHUNK_SECONDS / (timed.seconds + 1e-9))
                size = max(1, min(fitting, 2 * len(timed.jobs), _MOST_JOBS_IN_CHUNK))

    def _fill(self, chunk: _Chunk, jobs: Iterator[Job], size: int) -> bool:
        """Take up to `size` jobs, and say whether more may follow."""
        deadline = time.perf_counter() + _CHUNK_SECONDS
        try:
            self.check()
            for job in jobs:
                chunk.jobs.append(job)
                if len(chunk.jobs) == size or time.perf_counter() > deadline:
                    return True
        except BaseException as error:
            chunk.error = error
        return False

    def _work(self) -> None:
        while chunk := self._waiting.get():
            start = time.perf_counter()
            try:
                for job in chunk.jobs:
                    self.check()
                    chunk.rows.append(job.run())
            except BaseException as error:
                chunk.error = error
            chunk.seconds = time.perf_counter() - start
            chunk.done.set()
            del chunk  # An idle worker should keep no rows alive.
        self._waiting.put(None)

    def _rows_of(self, chunk: _Chunk) -> Iterator[Row]:
        # A chunk that was queued as the pool closed is never run.
        while not chunk.done.wait(0.1):
            self.check()
        chunk.rows.reverse()
        while chunk.rows:
            yield chunk.rows.pop()
        if chunk.error:
            raise chunk.error

    def _start(self, target: Callable[[], Any]) -> None:
        thread = threading.Thread(
            target=self._context.copy().run, args=[target], name="arrayprep", daemon=True
        )
        thread.start()
        self._threads.append(thread)


@atexit.register
def _close_all() -> None:
    """A thread that is still in native code when the interpreter ends may abort the process."""
    for pool in list(_open_pools):
        pool.close()
