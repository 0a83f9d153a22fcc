"""Steps that must run a row to know whether to keep it."""

import logging
import math
from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from .calls import Caller
from .nodes import Epoch, Node, RowNode
from .processes import WorkerError
from .rows import DatasetError, Job, Names, Row, failure
from .seeds import RandomBeforeCacheError
from .verdicts import Verdicts

_log = logging.getLogger("arrayprep")

_NO_FAULT_OF_THE_SAMPLE = (WorkerError, MemoryError, ImportError, RandomBeforeCacheError)
_TRIES_WITHOUT_END = 1000  # An endless dataset whose first so many samples all fail is given up.


class _Sieve(RowNode):
    def __init__(self, parent: Node) -> None:
        super().__init__(parent)
        self.size = math.inf if parent.size == math.inf else None

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        verdicts = epoch.verdicts.setdefault(self.name_in(epoch), Verdicts())
        position, unjudged = verdicts.after_kept(start)
        return islice(self._kept(epoch, verdicts, position), unjudged, None)

    def count(self, epoch: Epoch) -> float | None:
        rows, verdicts = self.parent.count(epoch), epoch.verdicts.get(self.name_in(epoch))
        if verdicts and verdicts.count == rows:
            return verdicts.count - verdicts.total_dropped()
        return rows if rows == math.inf else None

    def _kept(self, epoch: Epoch, verdicts: Verdicts, first: int) -> Iterator[Job]:
        jobs = self.parent.jobs(epoch, first)
        for position, job in enumerate(islice(jobs, verdicts.count - first), first):
            if not verdicts.is_dropped(position):
                yield self._again(epoch, job)
        attempt, error = partial(self._unless_cached if epoch.cached else self._try, epoch), None
        for job, error in epoch.pool.run(job.then(attempt) for job in jobs):
            if error:
                self._note(error, verdicts, epoch)  # First, so that no state holds a skip beyond the limit.
            verdicts.append(job is None)
            if job is not None:
                yield job
        self._end(error, verdicts, epoch)

    def _unless_cached(self, epoch: Epoch, job: Job) -> tuple[Job | None, DatasetError | None]:
        """A row that a later cache holds has passed this step before."""
        return (job, None) if epoch.cached and epoch.cached(epoch, job) else self._try(epoch, job)

    @abstractmethod
    def _try(self, epoch: Epoch, job: Job) -> tuple[Job | None, DatasetError | None]:
        """The job to pass on, if any, and the error if that is why there is none."""

    def _again(self, epoch: Epoch, job: Job) -> Job:
        """The job to pass on for a row that was kept before the epoch was resumed."""
        return job

    def _note(self, error: DatasetError, verdicts: Verdicts, epoch: Epoch) -> None:
        raise error

    def _end(self, error: DatasetError | None, verdicts: Verdicts, epoch: Epoch) -> None:
        """The parent has no more rows. `error` is that of the last."""


class Filter(_Sieve):
    label = "filter"

    def __init__(self, parent: Node, predicate: Caller, inputs: Names) -> None:
        super().__init__(parent)
        self._predicate, self._inputs = predicate, [parent.columns.index(name) for name in inputs]

    def recipe(self) -> Any:
        return self._predicate.function, self._inputs

    def _try(self, epoch: Epoch, job: Job) -> tuple[Job | None, None]:
        try:
            row, keep = self._judged(epoch, job)
        except DatasetError as error:
            if not epoch.skipping:
                raise
            return job.failed(error), None
        return _passed_on(epoch, job, row) if keep else None, None

    def _again(self, epoch: Epoch, job: Job) -> Job:
        # It may have been kept only so that the predicate's error reaches skip_errors.
        return job.then(lambda job: self._judged(epoch, job)[0]) if epoch.skipping else job

    def _judged(self, epoch: Epoch, job: Job) -> tuple[Row, bool]:
        row = job.run()
        try:
            keep = self._predicate(epoch, job.identity, *[row[i] for i in self._inputs])
            if keep is None:
                raise TypeError("the predicate returned None; it must return True or False")
            return row, bool(keep)
        except Exception as error:
            raise failure("filter", job.origin(), error) from error


class SkipErrors(_Sieve):
    label = "skip_errors"

    def __init__(self, parent: Node, limit: int | None) -> None:
        super().__init__(parent)
        self._limit = limit

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        return super().jobs(epoch._replace(skipping=True), start)

    def _try(self, epoch: Epoch, job: Job) -> tuple[Job | None, DatasetError | None]:
        try:
            return _passed_on(epoch, job, job.run()), None
        except DatasetError as error:
            if isinstance(error.__cause__, _NO_FAULT_OF_THE_SAMPLE):
                raise
            return None, error

    def _note(self, error: DatasetError, verdicts: Verdicts, epoch: Epoch) -> None:
        if self._limit is not None and verdicts.total_dropped() >= self._limit:
            raise DatasetError(
                f"more than {self._limit} samples failed. The last: {error}"
            ) from error.__cause__
        if self.size == math.inf and verdicts.count == _TRIES_WITHOUT_END:
            self._end(error, verdicts, epoch)
        if not epoch.quiet:
            _log.warning("Skipped a sample: %s", error)

    def _end(self, error: DatasetError | None, verdicts: Verdicts, epoch: Epoch) -> None:
        # Given samples are only a few of the epoch's, which may well all be bad.
        if epoch.samples is None and 0 < verdicts.count == verdicts.total_dropped():
            problem = f"all {verdicts.count} samples failed, so skip_errors has none to give"
            raise DatasetError(f"{problem}. The last: {error}" if error else problem) from (
                error and error.__cause__
            )


def _passed_on(epoch: Epoch, job: Job, row: Row) -> Job:
    return job if epoch.rerunning else job.done(row)


def total_skipped(verdicts: dict[str, Verdicts]) -> int:
    return sum(v.total_dropped() for name, v in list(verdicts.items()) if name.startswith(SkipErrors.label))
