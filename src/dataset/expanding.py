"""Make any number of rows of each row."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..functional.stages.base import wrap
from .calls import Caller
from .mapping import Layout
from .nodes import DerivedNode, Epoch, Node
from .rows import DatasetError, Job, Row, failure, own_cell, own_row
from .running import Pipeline
from .verdicts import Verdicts


class FlatMap(DerivedNode):
    """It notes how many rows each has become, so that a resumed epoch need not run the earlier ones."""

    label = spreads = "flat_map"

    def __init__(self, parent: Node, parts: Caller, layout: Layout) -> None:
        super().__init__(parent)
        self._parts, self._layout, self.columns = parts, layout, layout.columns
        self.size, self.row_by_row = math.inf if parent.size == math.inf else None, parent.row_by_row

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        noted = epoch.verdicts.setdefault(self.name_in(epoch), Verdicts())
        counts = noted.numbers()
        first = int(np.searchsorted(np.cumsum(counts), start, "right"))
        jobs = self._jobs(epoch, noted, counts[first:].tolist(), self.parent.jobs(epoch, first))
        if epoch.rerunning:
            jobs = (job.then(_copied) for job in jobs)
        return islice(jobs, start - int(counts[:first].sum()), None)

    def count(self, epoch: Epoch) -> float | None:
        rows, noted = self.parent.count(epoch), epoch.verdicts.get(self.name_in(epoch))
        if noted and len(counts := noted.numbers()) == rows:
            return int(counts.sum())
        return rows if rows == math.inf else None

    def _jobs(self, epoch: Epoch, noted: Verdicts, counts: list[int], jobs: Iterator[Job]) -> Iterator[Job]:
        for count, job in zip(counts, jobs, strict=False):
            yield from _Parts(partial(self._rows, epoch), job, count).jobs()
        for [parts] in epoch.pool.run(job.then(partial(self._ready, epoch)) for job in jobs):
            noted.append_number(len(parts))
            yield from parts

    def _ready(self, epoch: Epoch, job: Job) -> tuple[list[Job]]:
        try:
            return ([_part(job, number).done(row) for number, row in enumerate(self._rows(epoch, job))],)
        except DatasetError as error:
            if not epoch.skipping:
                raise
            return ([_part(job, 0).failed(error)],)

    def _rows(self, epoch: Epoch, job: Job) -> list[Row]:
        row, layout = job.run(), self._layout
        try:
            parts = self._parts(epoch, job.identity, *layout.inputs_of(row))
            others = [
                (x, name not in layout.inputs) for x, name in zip(row, self.parent.columns, strict=True)
            ]
            # A later step may write to its row, so the parts share nothing.
            return [
                layout.arrange([own_cell(x) if kept else None for x, kept in others], part) for part in parts
            ]
        except Exception as error:
            raise failure(self.label, job.origin(), error) from error


class _Parts:
    """The rows of a job that ran before the epoch was resumed. It runs again only if one is needed."""

    def __init__(self, compute: Callable[[Job], list[Row]], job: Job, count: int) -> None:
        self._compute, self._job, self._count, self._lock = compute, job, count, threading.Lock()
        self._rows: list[Row] | None = None

    def jobs(self) -> Iterator[Job]:
        return (_part(self._job, n)._replace(function=self._row, argument=n) for n in range(self._count))

    def _row(self, number: int) -> Row:
        with self._lock:
            if self._rows is None:
                self._rows = self._compute(self._job)
        if len(self._rows) != self._count:
            raise DatasetError(
                f"flat_map made {len(self._rows)} rows of {self._job.origin()}, but {self._count} before the "
                "epoch was resumed"
            )
        return self._rows[number]


def _copied(job: Job) -> Row:
    return own_row(job.run())


def _part(job: Job, number: int) -> Job:
    return job._replace(identity=(*job.identity, number))


def listed_parts(function: Callable[..., Any], *inputs: Any) -> list[Any]:
    parts = function(*inputs)
    if isinstance(parts, Pipeline):
        return list(parts._look())
    if isinstance(parts, tuple | str | bytes | dict) or not isinstance(parts, Iterable):
        raise TypeError(f"the function must yield its rows or return a list of them, got {parts!r:.80}")
    # At once, since a generator may reuse its buffer.
    return [own_row(wrap(part)) for part in parts]
