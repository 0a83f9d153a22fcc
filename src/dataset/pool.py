"""Run jobs on threads, a bounded number ahead, and yield their rows in order."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import islice
from threading import current_thread
from typing import Any

from .rows import Epoch, Node


def run_in_order(node: Node, epoch: Epoch, workers: int) -> Generator[tuple[Any, ...], None, None]:
    jobs = node.jobs(epoch)
    pending: deque[Future[tuple[Any, ...]]] = deque()
    pool = ThreadPoolExecutor(workers, thread_name_prefix="arrayprep")
    try:
        while True:
            # One job more than there are workers, so that none idles while a row is being used.
            for job in islice(jobs, workers + 1 - len(pending)):
                pending.append(pool.submit(copy_context().run, job.run))
            if not pending:
                return
            yield pending.popleft().result()
    finally:
        epoch.abandoned.set()
        # The garbage collector may close an abandoned iterator on a worker, which cannot wait for itself.
        pool.shutdown(wait=not current_thread().name.startswith("arrayprep"), cancel_futures=True)
