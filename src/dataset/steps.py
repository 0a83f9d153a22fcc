"""The steps of a pipeline. Each wraps the jobs of the node before it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from .._core.arrays import Array, as_array, namespace
from .._core.dtypes import TEXT, name_of
from .._core.keys import DATASET_STEP, Key
from ..functional.stages import Stage
from .rows import Epoch, Job, Node, failure


class MapStep:
    """Runs `stage` on some columns. Its keys depend on seed, epoch, `number` and sample, and no more."""

    def __init__(
        self,
        parent: Node,
        stage: Stage,
        inputs: Sequence[str],
        outputs: Sequence[str],
        number: int,
        seed: Key | None,
    ) -> None:
        self._parent, self._stage, self._number, self._seed = parent, stage, number, seed
        self._inputs = [parent.columns.index(name) for name in inputs]
        self._outputs = outputs
        self._name = f"map {number} (on {', '.join(inputs)})"
        self.columns: tuple[str, ...] = self._arrange(parent.columns, outputs)
        if len(set(self.columns)) < len(self.columns):
            raise ValueError(f"output_columns {list(outputs)} would overwrite a column that is not an input")

    def __len__(self) -> int:
        return len(self._parent)

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        key = self._seed.fold_in(epoch.number) if self._seed else epoch.key
        key = key.derive(DATASET_STEP, self._number)
        return (job._replace(run=partial(self._run, job, key)) for job in self._parent.jobs(epoch))

    def _run(self, job: Job, key: Key) -> tuple[Any, ...]:
        row = job.run()
        try:
            own_key = key.nth(job.identity) if self._stage.random else None
            results = self._stage.one(tuple(row[i] for i in self._inputs), own_key)
            if len(results) != len(self._outputs):
                raise ValueError(
                    f"there are {len(results)} results for the output_columns {list(self._outputs)}"
                )
        except Exception as error:
            raise failure(self._name, job.origin, error) from error
        return self._arrange(row, results)

    def _arrange(self, row: Sequence[Any], results: Sequence[Any]) -> tuple[Any, ...]:
        """Each result takes its input's place; if their numbers differ, the results come first."""
        if len(results) != len(self._inputs):
            return (*results, *(value for i, value in enumerate(row) if i not in self._inputs))
        replaced = dict(zip(self._inputs, results, strict=True))
        return tuple(replaced.get(i, value) for i, value in enumerate(row))


class BatchStep:
    """Stacks consecutive rows. A whole batch is one job, so threads meet once per batch."""

    def __init__(self, parent: Node, size: int, drop_remainder: bool) -> None:
        self._parent, self._size, self._drop_remainder = parent, size, drop_remainder
        self.columns = parent.columns

    def __len__(self) -> int:
        whole, rest = divmod(len(self._parent), self._size)
        return whole + bool(rest and not self._drop_remainder)

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        jobs = self._parent.jobs(epoch)
        for number in range(len(self)):
            members = list(islice(jobs, self._size))
            origin = f"batch {number}, which starts with {members[0].origin}"
            yield Job(partial(self._run, members, epoch), members[0].identity, origin)

    def _run(self, members: list[Job], epoch: Epoch) -> tuple[Any, ...]:
        stacks = [_Stack(name, len(members)) for name in self.columns]
        for job in members:
            if epoch.abandoned.is_set():
                raise CancelledError
            row = job.run()
            try:
                for stack, value in zip(stacks, row, strict=True):
                    stack.append(as_array(value))
            except (TypeError, ValueError) as error:
                raise failure("batch", job.origin, error) from error
        return tuple(stack.result() for stack in stacks)


class _Stack:
    """One column of a batch. NumPy rows are copied in at once, while they are still in the cache."""

    def __init__(self, name: str, count: int) -> None:
        self._name, self._count, self._filled = name, count, 0
        self._kind: tuple[Any, ...] = ()
        self._rows: Any = []

    def append(self, x: Array) -> None:
        kind = name_of(x.dtype), tuple(x.shape)
        if not self._kind:
            self._kind = kind
            if isinstance(x, np.ndarray) and kind[0] not in (*TEXT, "object"):
                self._rows = np.empty((self._count, *x.shape), x.dtype)
            else:
                self._rows = [None] * self._count
        elif kind != self._kind:
            raise ValueError(
                f"column {self._name!r} holds {kind[0]} of shape {kind[1]}, but earlier in the batch "
                f"{self._kind[0]} of shape {self._kind[1]}. Decode and resize it before batching"
            )
        self._rows[self._filled] = x
        self._filled += 1

    def result(self) -> Array:
        return namespace(self._rows[0]).stack(self._rows) if isinstance(self._rows, list) else self._rows
