"""Group consecutive rows."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._core import checks
from .._core.arrays import as_array
from ..functional.stages.base import wrap
from .calls import Caller
from .mapping import Layout
from .nodes import DerivedNode, Epoch, Node, RowNode
from .rows import Job, Row, failure
from .stacking import ColumnPadding, PaddedStack, Stack


class BatchInfo(NamedTuple):
    """What a `batch_size` function and `per_batch_map` are told."""

    batch: int
    epoch: int

    def get_batch_num(self) -> int:
        """The batch's number in its epoch, from 0."""
        return self.batch

    def get_epoch_num(self) -> int:
        """The epoch's number, from 0."""
        return self.epoch


BatchSize: TypeAlias = int | Callable[[BatchInfo], int]


class Measured(RowNode):
    """Adds the column `lengths`: the size of a column's last axis, or what its padding will leave of that."""

    label = "lengths"

    def __init__(self, parent: Node, name: str, padding: ColumnPadding) -> None:
        super().__init__(parent)
        if "lengths" in parent.columns:
            raise ValueError("there is already a column named 'lengths'; rename it, or leave out lengths=")
        self.columns, self._place = (*parent.columns, "lengths"), parent.columns.index(name)
        self._most = (padding.shape and padding.shape[-1]) or math.inf

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        return self.each(epoch, start, self._run)

    def _run(self, job: Job) -> Row:
        row = job.run()
        if not (shape := as_array(row[self._place]).shape):
            error = ValueError(f"column {self.columns[self._place]!r} has no axis whose length could be told")
            raise failure("padded_batch", job.origin(), error)
        return (*row, np.array(min(shape[-1], self._most), np.int32))


class Batch(DerivedNode):
    """A whole batch is one job, so threads meet once per batch."""

    def __init__(
        self,
        parent: Node,
        batch_size: BatchSize,
        drop_remainder: bool,
        paddings: dict[str, ColumnPadding],
        per_batch: tuple[Caller, Layout] | None = None,
    ) -> None:
        super().__init__(parent)
        self._batch_size = batch_size if callable(batch_size) else checks.count("batch_size", batch_size)
        self._drop_remainder = checks.flag("drop_remainder", drop_remainder)
        self._paddings, self._per_batch = paddings, per_batch
        self.label = f"batch {'varying' if callable(batch_size) else batch_size}"
        self.label += ", drop_remainder" if drop_remainder else ""
        if per_batch:
            self.columns = per_batch[1].columns
        self.size = self._batches_of(self.size)

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        if callable(self._batch_size):
            return islice(self._batches(epoch, self.parent.jobs(epoch), 0), start, None)
        return self._batches(epoch, self.parent.jobs(epoch, start * self._batch_size), start)

    def count(self, epoch: Epoch) -> float | None:
        return self._batches_of(self.parent.count(epoch))

    def _batches_of(self, rows: float | None) -> float | None:
        if rows is None or rows == math.inf:
            return rows
        if callable(self._batch_size):
            return None
        whole, rest = divmod(rows, self._batch_size)
        return whole + bool(rest and not self._drop_remainder)

    def _batches(self, epoch: Epoch, jobs: Iterator[Job], first: int) -> Iterator[Job]:
        for number in count(first):
            size = self._batch_size
            if callable(size):
                size = checks.count("the result of batch_size", size(BatchInfo(number, epoch.order.epoch)))
            members = list(islice(jobs, size))
            if not members or (self._drop_remainder and len(members) < size):
                return
            yield self.job(epoch, number, members)

    def job(self, epoch: Epoch, number: int, members: list[Job]) -> Job:
        run = partial(self._run_mapped if self._per_batch else self._run, epoch)
        info = BatchInfo(number, epoch.order.epoch)
        return Job(partial(run, info), members, members[0].identity, partial(_origin, number), members)

    def _run(self, epoch: Epoch, info: BatchInfo, members: list[Job]) -> Row:
        stacks = [self._stack(name, len(members)) for name in self.columns]
        for job in members:
            epoch.pool.check()
            row = job.run()
            try:
                for stack, value in zip(stacks, row, strict=True):
                    stack.append(value)
            except (TypeError, ValueError) as error:
                raise failure("batch", job.origin(), error) from error
        try:
            return tuple(stack.result() for stack in stacks)
        except (TypeError, ValueError) as error:
            raise failure("batch", _origin(info.batch, members), error) from error

    def _run_mapped(self, epoch: Epoch, info: BatchInfo, members: list[Job]) -> Row:
        assert self._per_batch
        call, layout = self._per_batch
        rows = []
        for job in members:
            epoch.pool.check()
            rows.append(job.run())
        columns = tuple(list(column) for column in zip(*rows, strict=True))
        try:
            results = wrap(call(epoch, members[0].identity, *layout.inputs_of(columns), info))
            return tuple(map(self._stacked, self.columns, layout.arrange(columns, results)))
        except Exception as error:
            raise failure("per_batch_map", _origin(info.batch, members), error) from error

    def _stacked(self, name: str, values: Any) -> Any:
        if len(values) == 0:
            raise ValueError(f"column {name!r} has no rows")
        stack = self._stack(name, len(values))
        for value in values:
            stack.append(value)
        return stack.result()

    def _stack(self, name: str, rows: int) -> Stack | PaddedStack:
        return PaddedStack(name, self._paddings[name]) if name in self._paddings else Stack(name, rows)


def _origin(number: int, members: list[Job]) -> str:
    return f"batch {number}, which starts with {members[0].origin()}"
