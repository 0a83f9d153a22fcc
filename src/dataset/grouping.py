"""Run an op that takes several samples, such as a mosaic, on each row and some others."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, groupby, islice
from typing import Any

import numpy as np

from .._core import checks, draws
from .._core.keys import Key
from ..ops import RandomApply
from .mapping import Layout, Map, Operations
from .nodes import Epoch, Node
from .rows import Job, Row
from .seeds import COMPANIONS, long_words, subkey

_ROWS_IN_BLOCK = 512


class GroupMap(Map):
    """A row's companions come from its own block of the parent's rows, and are computed again for it.

    So they have passed the same `split`, filters and sampler, and are a fair draw if the source is shuffled.
    """

    spreads = "an op that takes several samples"

    def __init__(
        self, parent: Node, op: Any, layout: Layout, number: int, seed: Key | None, *options: Any
    ) -> None:
        self._prob = 1.0
        if isinstance(op, RandomApply):
            [op], self._prob, seed = (
                op.transforms,
                checks.probability("prob", op.prob),
                Operations([op]).seed or seed,
            )
        super().__init__(parent, Operations([op]), layout, number, seed, *options)
        self._alone = Map(parent, Operations([_unchanged]), layout, number, seed)
        self._size, self._grouped = op.group_size, [name in layout.inputs for name in parent.columns]
        self.label, self.random, self.row_by_row = f"map in groups of {self._size}", True, False

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        first, skipped = divmod(start, _ROWS_IN_BLOCK)
        jobs = self.parent.jobs(epoch._replace(rerunning=True), first * _ROWS_IN_BLOCK)
        return islice(self._jobs(epoch, jobs, first), skipped, None)

    def _jobs(self, epoch: Epoch, jobs: Iterator[Job], first: int) -> Iterator[Job]:
        key = subkey(epoch.draws.key_for(self._seed), COMPANIONS).fold_in(self._number)
        together, alone = self.runner(epoch), self._alone.runner(epoch)
        for number in count(first):
            if not (block := list(islice(jobs, _ROWS_IN_BLOCK))):
                return
            words = long_words(key.nth(number), len(block) * self._size).reshape(len(block), -1)
            coins = draws.happens((words[:, 0] >> 32).astype(np.uint32), self._prob)
            offsets = 1 + words[:, 1:] % max(1, len(block) - 1)  # Any row but its own.
            for place, job in enumerate(block):
                if coins[place]:
                    others = [block[(place + offset) % len(block)] for offset in offsets[place].tolist()]
                    yield job.then(partial(self._gathered, others)).then(together)
                else:
                    yield job.then(alone)

    def _gathered(self, others: list[Job], job: Job) -> Row:
        columns = zip(job.run(), *(other.run() for other in others), strict=True)
        return tuple(
            [list(c) if is_input else c[0] for c, is_input in zip(columns, self._grouped, strict=True)]
        )


def takes_group(op: Any) -> bool:
    if isinstance(op, RandomApply):
        return len(op.transforms) == 1 and hasattr(op.transforms[0], "group_size")
    return hasattr(op, "group_size")


def segments(operations: Sequence[Callable[..., Any]]) -> list[list[Callable[..., Any]]]:
    """Each op that takes a group by itself, and the runs of others between them."""
    runs = [(is_group, list(run)) for is_group, run in groupby(operations, takes_group)]
    return [part for is_group, run in runs for part in ([[op] for op in run] if is_group else [run])]


def _unchanged(*values: Any, **targets: Any) -> Any:
    return targets or values
